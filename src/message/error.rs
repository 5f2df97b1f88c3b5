//! The one error type.

use std::{fmt, io, panic::AssertUnwindSafe, sync::Arc};

use super::{Advice, Audience};

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input could not be read.
    Io,
    /// The input is in no format that heapflame reads.
    UnknownFormat,
    /// The format is known, but the content contradicts itself.
    Malformed,
    /// The input or the picture is past one of the stated limits.
    TooLarge,
    /// The snapshot, metric or profile that was asked for is absent or empty.
    NoData,
    /// An option has a value that cannot be used.
    InvalidOption,
}

/// Why a profile could not be read or drawn. The message names the cause, and the fix where
/// there is one.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    line: Option<u64>,
    message: String,
    /// Nothing changes it, so a panic cannot leave it half changed.
    cause: Option<Arc<AssertUnwindSafe<io::Error>>>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        let message = crate::printable(message.as_ref()).into_owned();
        Self { kind, line: None, message, cause: None }
    }

    /// `message` has the cause in words too, for those who print only the error itself.
    pub(crate) fn io(message: String, cause: io::Error) -> Self {
        Self { cause: Some(Arc::new(AssertUnwindSafe(cause))), ..Self::new(ErrorKind::Io, message) }
    }

    pub(crate) fn malformed(line: u64, message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::Malformed, message).at(line)
    }

    pub(crate) fn no_data(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::NoData, message)
    }

    pub(crate) fn invalid_option(message: impl AsRef<str>) -> Self {
        Self::new(ErrorKind::InvalidOption, message)
    }

    pub(crate) fn overflow() -> Self {
        Self::new(ErrorKind::Malformed, "a number or a sum overflows 64 bits")
    }

    pub(crate) fn advise(mut self, advice: impl Into<Option<Advice>>) -> Self {
        if let Some(words) = advice.into().as_ref().and_then(|advice| advice.words(Audience::User))
        {
            self.message = format!("{}; {}", self.message, crate::printable(words));
        }
        self
    }

    /// Sets the line at fault, unless that is known.
    pub(crate) fn at(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The line of the input at fault, counted from 1, after decompression.
    pub fn line(&self) -> Option<u64> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {
    /// The [`io::Error`] behind a file that could not be read.
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.cause.as_ref()?.0)
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Decoders behind `Read` carry their own errors inside an `io::Error`.
        error.downcast().unwrap_or_else(|error| Self::io(error.to_string(), error))
    }
}
