//! Noticing that a profile is of the shell or the launcher, and not of the program that it started.

use crate::{
    Stacks, Warning,
    message::{Advice, Topic},
    profile::FrameKind,
    text::base_name,
};

const SHELLS: &[&str] = &["sh", "bash", "dash", "ash", "zsh", "ksh", "csh", "tcsh", "fish"];
const LAUNCHERS: &[&str] = &["make", "gmake", "timeout", "time", "xargs", "sudo", "ctest"];
/// `mpiexec.hydra` and `mpirun.openmpi` start with these too.
const MPI_LAUNCHERS: &[&str] = &["mpirun", "mpiexec", "orterun", "prterun", "srun"];

impl Stacks {
    pub(crate) fn launcher(&self) -> Option<Warning> {
        let (about, sites) = (&self.about, &self.tree.sites);
        // With several processes, the program is among them.
        let follows_children =
            about.recorded.as_ref().is_some_and(|run| run.options.contains("--trace-children=yes"));
        if follows_children || sites.iter().any(|site| site.frame.kind == FrameKind::Process) {
            return None;
        }
        let name = about.program()?;
        let stem = name.split('.').next().unwrap_or(name);
        let is_shell = SHELLS.contains(&name)
            || name.ends_with(".sh")
            || sites.iter().any(|site| SHELLS.contains(&base_name(site.object())));
        let launcher = match is_shell {
            true => "a shell".to_owned(),
            false if LAUNCHERS.contains(&name) || MPI_LAUNCHERS.contains(&stem) => {
                format!("the launcher {name}")
            }
            false => return None,
        };
        let warning = about.warning(Topic::Launcher(launcher), None);
        Some(match &warning.advice {
            _ if MPI_LAUNCHERS.contains(&stem) => warning.advise(Advice::from(
                "put the profiler after it, as in `mpirun -np 4 valgrind --tool=massif ./app`",
            )),
            None => warning.advise(Advice::from("run the profiler on the program itself")),
            Some(_) => warning,
        })
    }
}
