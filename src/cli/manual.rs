//! `heapflame completions` and `heapflame man`, from the same definitions as `--help`.

use clap::{Args, Command};
use clap_complete::Shell;

use super::{
    console::{Failure, Outcome},
    output::print,
};

#[derive(Args)]
pub struct Completions {
    /// The shell to complete for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut definitions: Command) -> Outcome {
        // The generator panics if it cannot write.
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut definitions, "heapflame", &mut script);
        print(|out| out.write_all(&script))
    }
}

#[derive(Args)]
pub struct Man {
    /// The command whose page to print, instead of the main one
    command: Option<String>,
}

impl Man {
    pub fn run(self, mut definitions: Command) -> Outcome {
        definitions.build();
        let subject = match &self.command {
            Some(name) => definitions
                .find_subcommand(name)
                .ok_or_else(|| Failure::usage(format!("there is no command `{name}`")))?,
            None => &definitions,
        };
        print(|out| {
            clap_mangen::Man::new(subject.clone())
                .source(concat!("heapflame ", env!("CARGO_PKG_VERSION")))
                .render(out)
        })
    }
}
