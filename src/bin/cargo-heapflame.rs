//! `cargo heapflame`. It hands over to the `heapflame` beside it, so that the work is built only once.

use std::{
    env, io,
    process::{Command, ExitCode},
};

/// As `heapflame record` gives for its own failures.
const FAILED: u8 = 125;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("cargo-heapflame: error: cannot run the heapflame beside it: {error}");
        FAILED.into()
    })
}

fn run() -> io::Result<ExitCode> {
    let name = format!("heapflame{}", env::consts::EXE_SUFFIX);
    let mut heapflame = Command::new(env::current_exe()?.with_file_name(name));
    // Cargo passes the subcommand's name first.
    let mut arguments = env::args_os().skip(1).peekable();
    arguments.next_if(|first| first == "heapflame");
    heapflame.arg("cargo").args(arguments);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut heapflame));
    #[cfg(not(unix))]
    Ok(heapflame.status()?.code().map_or(FAILED, |code| code as u8).into())
}
