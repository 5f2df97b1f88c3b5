//! Choosing the target to record, as Cargo would.

use cargo_metadata::{Metadata, Package, Target};
use clap::Args;

use crate::cli::console::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct TargetArgs {
    /// The package that has the target
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Record this binary (default)
    #[arg(long, value_name = "NAME", group = "kind")]
    bin: Option<Option<String>>,
    /// Record this example
    #[arg(long, value_name = "NAME", group = "kind")]
    example: Option<Option<String>>,
    /// Record this integration test
    #[arg(long, value_name = "NAME", group = "kind")]
    test: Option<Option<String>>,
    /// Record the unit tests of this library or binary
    #[arg(long, value_name = "NAME", group = "kind")]
    unit_test: Option<Option<String>>,
    /// Record this benchmark
    #[arg(long, value_name = "NAME", group = "kind")]
    bench: Option<Option<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bin,
    Example,
    Test,
    UnitTest,
    Bench,
}

impl Kind {
    const ALL: [Self; 5] = [Self::Bin, Self::Example, Self::Test, Self::UnitTest, Self::Bench];

    /// The flag without its dashes, and the word for messages.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Bin => ("bin", "binary"),
            Self::Example => ("example", "example"),
            Self::Test => ("test", "integration test"),
            Self::UnitTest => ("unit-test", "library or binary"),
            Self::Bench => ("bench", "benchmark"),
        }
    }

    fn fits(self, target: &Target) -> bool {
        match self {
            Self::Bin => target.is_bin(),
            Self::Example => target.is_example(),
            Self::Test => target.is_test(),
            Self::UnitTest => {
                !(target.is_example()
                    || target.is_test()
                    || target.is_bench()
                    || target.is_custom_build())
            }
            Self::Bench => target.is_bench(),
        }
    }
}

pub struct Chosen<'a> {
    pub kind: Kind,
    pub package: &'a Package,
    pub target: &'a Target,
}

impl Chosen<'_> {
    /// A binary, its unit tests and an example may all have one name.
    pub fn file_name(&self) -> String {
        match self.kind {
            Kind::Bin => self.target.name.clone(),
            kind => format!("{}-{}", kind.words().0, self.target.name),
        }
    }

    /// Whether Cargo builds it with `--test`, and runs it in its package's folder.
    pub fn is_harness(&self) -> bool {
        !matches!(self.kind, Kind::Bin | Kind::Example)
    }

    /// The flags that make Cargo build it.
    pub fn cargo_flags(&self) -> Vec<String> {
        let target = match self.kind {
            Kind::UnitTest if !self.target.is_bin() => "--lib".to_owned(),
            Kind::UnitTest => format!("--bin={}", self.target.name),
            kind => format!("--{}={}", kind.words().0, self.target.name),
        };
        vec![format!("--package={}", self.package.id), target]
    }

    fn is_default(&self) -> bool {
        match self.kind {
            Kind::Bin => self.package.default_run.as_ref() == Some(&self.target.name),
            Kind::UnitTest => !self.target.is_bin(),
            _ => false,
        }
    }
}

impl TargetArgs {
    pub fn choose<'a>(&self, workspace: &'a Metadata) -> Outcome<Chosen<'a>> {
        let flags = [&self.bin, &self.example, &self.test, &self.unit_test, &self.bench];
        let asked = Kind::ALL
            .into_iter()
            .zip(flags)
            .find_map(|(kind, flag)| Some((kind, flag.as_ref()?.as_deref())));
        let (kind, name) = asked.unwrap_or((Kind::Bin, None));
        let members = workspace.workspace_packages();
        let packages = self.packages(workspace)?;
        let named = |packages: &[&'a Package]| -> Vec<Chosen<'a>> {
            // A library's name has underscores where its package's has dashes.
            let is_named = |target: &Target, name: &str| {
                target.name == name
                    || (!target.is_bin()
                        && kind == Kind::UnitTest
                        && target.name == name.replace('-', "_"))
            };
            targets(packages, kind)
                .filter(|found| name.is_none_or(|name| is_named(found.target, name)))
                .collect()
        };
        let mut found = named(&packages);
        // A name that was given may be that of any member's target.
        let scope = if self.package.is_some() { &packages } else { &members };
        if found.is_empty() && name.is_some() {
            found = named(scope);
        }
        // Among one package's unit tests, the library's come first. `default-run` holds across packages.
        let is_one_package = found.iter().all(|other| other.package.id == found[0].package.id);
        let may_choose = if kind == Kind::Bin { name.is_none() } else { is_one_package };
        if may_choose && found.iter().any(Chosen::is_default) {
            found.retain(Chosen::is_default);
        }
        let (word, list) =
            (kind.words().1, |found: &[Chosen<'_>]| choices(found, members.len() > 1));
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => {
                let mut others: Vec<_> = targets(scope, kind).collect();
                if others.is_empty() {
                    others = Kind::ALL.into_iter().flat_map(|kind| targets(scope, kind)).collect();
                }
                let which = name.map_or(" here".to_owned(), |name| format!(" called `{name}`"));
                Err(Failure::usage(format!(
                    "there is no {word}{which}; choose one of {}",
                    list(&others)
                )))
            }
            _ => Err(Failure::usage(format!(
                "there is more than one {word}; choose one of {}",
                list(&found)
            ))),
        }
    }

    /// The one that was named, or those that Cargo builds in this folder.
    fn packages<'a>(&self, workspace: &'a Metadata) -> Outcome<Vec<&'a Package>> {
        let members = workspace.workspace_packages();
        let Some(name) = &self.package else {
            let has_defaults = workspace.workspace_default_members.is_available();
            return Ok(if has_defaults { workspace.workspace_default_packages() } else { members });
        };
        let package = members.iter().find(|package| package.name == *name).ok_or_else(|| {
            let names: Vec<&str> = members.iter().map(|package| package.name.as_str()).collect();
            Failure::usage(format!(
                "the workspace has no package `{name}`; it has {}",
                names.join(", ")
            ))
        })?;
        Ok(vec![package])
    }
}

fn targets<'a>(packages: &[&'a Package], kind: Kind) -> impl Iterator<Item = Chosen<'a>> {
    packages.iter().flat_map(move |&package| {
        let fitting = package.targets.iter().filter(move |target| kind.fits(target));
        fitting.map(move |target| Chosen { kind, package, target })
    })
}

/// The flags that would choose each.
fn choices(found: &[Chosen<'_>], with_packages: bool) -> String {
    let flags = |Chosen { kind, package, target }: &Chosen<'_>| {
        let package = if with_packages { format!("-p {} ", package.name) } else { String::new() };
        format!("`{package}--{} {}`", kind.words().0, target.name)
    };
    found.iter().map(flags).collect::<Vec<_>>().join(", ")
}
