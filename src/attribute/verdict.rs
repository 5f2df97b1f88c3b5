//! What the rules say of a frame, and why.

/// Whose code a frame is. `docs/holders.md` says how that is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Owner {
    /// The program that was profiled.
    Program,
    /// A dependency.
    Library,
    /// The language's runtime or standard library.
    Runtime,
    /// Not code, but a process, thread or probe.
    Group,
    /// Not code, but a system call, an event or a probe's value.
    Event,
    /// A marker such as `[below threshold]`, or code of which nothing is known.
    Unknown,
}

/// Whether a function allocates on its callers' behalf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrapping {
    No,
    Yes,
    /// It is the way in to an allocator, so all that it calls is that allocator's.
    Allocator,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Certainty {
    /// The frame's kind, module or path says so, or the user did.
    Certain,
    /// It follows from a name, or from the frames around it.
    Likely,
    /// Nothing says so, but it is the usual case.
    Guess,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict<T> {
    pub answer: T,
    /// The name of the rule that decided.
    pub rule: &'static str,
    pub certainty: Certainty,
}

impl<T> Verdict<T> {
    pub fn is_guess(&self) -> bool {
        self.certainty == Certainty::Guess
    }

    /// For a site that heapflame itself made, such as a marker.
    pub fn of_non_code(answer: T) -> Self {
        Self { answer, rule: "not code", certainty: Certainty::Certain }
    }
}
