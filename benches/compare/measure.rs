//! Timing whole processes.

use std::{
    io,
    process::{Command, Stdio},
    time::Instant,
};

pub const HEAPFLAME: &str = env!("CARGO_BIN_EXE_heapflame");

pub struct Job {
    words: Vec<String>,
    /// A file that `cat` feeds to it.
    piped: Option<String>,
    /// The status that it has to end with.
    status: i32,
}

impl Job {
    pub fn new(program: &str, arguments: &str) -> Self {
        Self {
            words: [program]
                .into_iter()
                .chain(arguments.split_whitespace())
                .map(str::to_owned)
                .collect(),
            piped: None,
            status: 0,
        }
    }

    pub fn piped(self, file: &str) -> Self {
        Self { piped: Some(file.to_owned()), ..self }
    }

    /// Expects it to refuse its input.
    pub fn failing(self) -> Self {
        Self { status: 1, ..self }
    }

    pub fn name(&self) -> String {
        // What follows `./program` is that program's.
        let own = self.words[1..].iter().take_while(|word| !word.starts_with("./"));
        let flags = own.filter(|word| word.starts_with('-') && !word.contains('='));
        flags.fold(self.words[0].rsplit('/').next().unwrap_or_default().to_owned(), |name, flag| {
            format!("{name} {flag}")
        })
    }

    pub fn seconds(&self) -> io::Result<f64> {
        let start = Instant::now();
        let cat = self
            .piped
            .as_ref()
            .map(|file| Command::new("cat").arg(file).stdout(Stdio::piped()).spawn());
        let mut cat = cat.transpose()?;
        let input =
            cat.as_mut().and_then(|cat| cat.stdout.take()).map_or_else(Stdio::null, Stdio::from);
        let status = Command::new(&self.words[0])
            .args(&self.words[1..])
            .stdin(input)
            .stdout(Stdio::null())
            .stderr(if self.status == 0 { Stdio::inherit() } else { Stdio::null() })
            .status();
        let failure = |cause: &dyn std::fmt::Display| {
            io::Error::other(format!("{}: {cause}", self.words.join(" ")))
        };
        let status = status.map_err(|error| failure(&error))?;
        cat.map(|mut cat| cat.wait()).transpose()?;
        if status.code() == Some(self.status) {
            Ok(start.elapsed().as_secs_f64())
        } else {
            Err(failure(&status))
        }
    }

    /// The largest resident size, by GNU time.
    pub fn peak_bytes(&self) -> io::Result<f64> {
        let mut timed = Self::new("time", "-q -f %M -o memory");
        timed.status = self.status;
        timed.words.extend(self.words.clone());
        timed.piped.clone_from(&self.piped);
        timed.seconds()?;
        Ok(std::fs::read_to_string("memory")?.trim().parse::<f64>().map_err(io::Error::other)?
            * 1024.0)
    }
}

/// Median seconds. The jobs take turns, after a run of the first that fills the page cache.
pub fn side_by_side(jobs: [&Job; 2], runs: usize) -> io::Result<[f64; 2]> {
    jobs[0].seconds()?;
    let mut times = [vec![], vec![]];
    for _ in 0..runs {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(job.seconds()?);
        }
    }
    Ok(times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }))
}
