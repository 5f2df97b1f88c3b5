//! Having Cargo build a target, with what good names need.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    io::BufReader,
    path::PathBuf,
    process::{Command, Stdio},
};

use cargo_metadata::{Artifact, Message, Metadata, MetadataCommand, camino::Utf8PathBuf};
use clap::{Args, ValueHint};
use heapflame::record::Crate;

use super::target::{Chosen, Kind};
use crate::cli::{
    console::{Console, Failure, Outcome},
    record::Launch,
};

/// They go into a profile of our own, so that the user's builds are not made again after ours.
/// At level 1, inlined functions have their full names.
const PROFILE_SETTINGS: [&str; 5] = [
    "debug=1",
    "strip=false",
    "split-debuginfo='off'",
    "package.'*'.debug=1",
    "package.'*'.strip=false",
];

#[derive(Args)]
#[command(next_help_heading = "Build")]
pub struct BuildArgs {
    /// Features to turn on, with commas or blanks between them
    #[arg(short = 'F', long, value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn on every feature
    #[arg(long)]
    all_features: bool,
    /// Leave the default features off
    #[arg(long)]
    no_default_features: bool,
    /// Build with this Cargo profile [default: release, or bench for --bench]
    #[arg(long, value_name = "NAME", value_parser = profile_name, group = "base")]
    profile: Option<String>,
    /// Build without optimising
    #[arg(long, group = "base")]
    dev: bool,
    // It is the default, but people type it.
    #[arg(short, long, hide = true, group = "base")]
    release: bool,
    /// Fail if Cargo.lock would change
    #[arg(long, hide_short_help = true)]
    locked: bool,
    /// Build without the network
    #[arg(long, hide_short_help = true)]
    offline: bool,
    /// The Cargo.toml of the package or workspace
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    manifest_path: Option<PathBuf>,
}

fn profile_name(text: &str) -> Result<String, &'static str> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    let is_name = !text.is_empty() && text.chars().all(is_allowed);
    is_name.then(|| text.to_owned()).ok_or("expected letters, digits, - and _")
}

/// What Cargo has reported of a build.
#[derive(Default)]
struct Built {
    executable: Option<Utf8PathBuf>,
    crates: BTreeSet<Crate>,
    /// Where build scripts have put libraries.
    library_folders: Vec<PathBuf>,
}

impl BuildArgs {
    /// The members only, which takes no download.
    pub fn workspace(&self) -> Outcome<Metadata> {
        let mut command = MetadataCommand::new();
        if let Some(path) = &self.manifest_path {
            command.manifest_path(path);
        }
        // With `verbose`, Cargo prints its own errors.
        command.no_deps().verbose(true).exec().map_err(|error| match error {
            cargo_metadata::Error::CargoMetadata { .. } => {
                Failure::new("Cargo could not read the project; run this in a Rust project's folder, or pass --manifest-path")
            }
            error => Failure::new(error),
        })
    }

    pub fn build(
        &self,
        workspace: &Metadata,
        chosen: &Chosen<'_>,
        console: Console,
    ) -> Outcome<Launch> {
        let mut cargo = self
            .command(chosen, console)
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| Failure::new(error).about("cannot run cargo"))?;
        let mut built = Built::default();
        let messages =
            cargo.stdout.take().map(BufReader::new).into_iter().flat_map(Message::parse_stream);
        for message in messages {
            match message? {
                Message::CompilerArtifact(artifact) => built.add(artifact, workspace, chosen),
                Message::BuildScriptExecuted(script) => {
                    // A path may have its kind before it, as in `native=/opt/lib`.
                    let paths = script
                        .linked_paths
                        .iter()
                        .filter_map(|path| path.as_str().splitn(2, '=').last());
                    let own = paths
                        .map(PathBuf::from)
                        .filter(|path| path.starts_with(&workspace.target_directory));
                    built.library_folders.extend(own);
                }
                _ => {}
            }
        }
        if !cargo.wait()?.success() {
            return Err(Failure::new("the build failed, so nothing was recorded"));
        }
        built.into_launch(chosen)
    }

    fn command(&self, chosen: &Chosen<'_>, console: Console) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        let (action, base): (&[&str], &str) = match chosen.kind {
            Kind::Bin | Kind::Example => (&["build"], "release"),
            Kind::Test | Kind::UnitTest => (&["test", "--no-run"], "release"),
            Kind::Bench => (&["bench", "--no-run"], "bench"),
        };
        let base = self.profile.as_deref().unwrap_or(if self.dev { "dev" } else { base });
        let inherits = format!("inherits='{base}'");
        let settings = PROFILE_SETTINGS.into_iter().chain([&*inherits]);
        let switches = [
            (self.all_features, "--all-features"),
            (self.no_default_features, "--no-default-features"),
            (self.locked, "--locked"),
            (self.offline, "--offline"),
            (console.quiet, "--quiet"),
        ];
        cargo
            .args(action)
            .args(chosen.cargo_flags())
            .arg("--message-format=json-render-diagnostics")
            .arg(format!("--profile=heapflame-{base}"))
            .args(settings.map(|setting| format!("--config=profile.heapflame-{base}.{setting}")))
            .args(self.features.iter().map(|features| format!("--features={features}")))
            .args(switches.into_iter().filter(|&(is_set, _)| is_set).map(|(_, switch)| switch))
            // Standard input is the program's.
            .stdin(Stdio::null());
        if let Some(path) = &self.manifest_path {
            cargo.arg("--manifest-path").arg(path);
        }
        cargo
    }
}

impl Built {
    fn add(&mut self, artifact: Artifact, workspace: &Metadata, chosen: &Chosen<'_>) {
        let target = &artifact.target;
        // A test brings the package's binaries with it.
        if artifact.package_id == chosen.package.id
            && (&target.name, &target.kind) == (&chosen.target.name, &chosen.target.kind)
            && (artifact.profile.test || chosen.kind != Kind::UnitTest)
        {
            self.executable = artifact.executable;
        }
        if !target.is_custom_build() && !target.is_proc_macro() {
            self.crates.insert(Crate {
                name: target.name.replace('-', "_"),
                folder: artifact
                    .manifest_path
                    .parent()
                    .map(ToString::to_string)
                    .unwrap_or_default(),
                is_own: workspace.workspace_members.contains(&artifact.package_id),
            });
        }
    }

    /// The program starts as it would under `cargo run`, `cargo test` or `cargo bench`.
    fn into_launch(self, chosen: &Chosen<'_>) -> Outcome<Launch> {
        let executable = self.executable.ok_or_else(|| {
            Failure::usage(format!(
                "`{}` is a library, so there is nothing to run",
                chosen.target.name
            ))
        })?;
        let package = chosen.package;
        let folder = package.manifest_path.parent().map(PathBuf::from).unwrap_or_default();
        let mut environment = vec![
            ("CARGO_MANIFEST_DIR", folder.clone().into()),
            ("CARGO_MANIFEST_PATH", package.manifest_path.as_str().into()),
            ("CARGO_PKG_NAME", package.name.as_str().into()),
            ("CARGO_PKG_VERSION", package.version.to_string().into()),
        ];
        if !self.library_folders.is_empty() {
            let given = env::var_os("LD_LIBRARY_PATH").filter(|given| !given.is_empty());
            let folders =
                self.library_folders.into_iter().chain(given.iter().flat_map(env::split_paths));
            environment.push(("LD_LIBRARY_PATH", env::join_paths(folders).map_err(Failure::new)?));
        }
        let mut command: Vec<OsString> = vec![executable.into()];
        command.extend((chosen.kind == Kind::Bench).then(|| "--bench".into()));
        Ok(Launch {
            command,
            folder: chosen.is_harness().then_some(folder),
            environment,
            crates: self.crates.into_iter().collect(),
        })
    }
}
