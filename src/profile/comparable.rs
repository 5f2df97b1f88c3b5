//! Whether several inputs measure the same thing.

use super::{InputFormat, Metric};
use crate::{Error, Result, message::advice};

impl Metric {
    /// Fails if these metrics, each with its input's format, cannot be set side by side. Each pprof
    /// file names its own default, and Go's `allocs` differs from its `heap` in that alone.
    pub fn check_comparable(inputs: &[(InputFormat, &Self)]) -> Result<()> {
        let Some((_, pprof)) = inputs.iter().find(|(format, _)| *format == InputFormat::Pprof)
        else {
            return Ok(());
        };
        let differs = |&&(format, other): &&(InputFormat, &Self)| match format {
            InputFormat::Pprof => pprof.name != other.name,
            InputFormat::Folded => false,
            _ => {
                pprof.name.starts_with("alloc")
                    != (other.name.starts_with("alloc") || other.name.starts_with("tot"))
            }
        };
        inputs.iter().find(differs).map_or(Ok(()), |(_, other)| {
            let words = format!(
                "one input shows `{}` and another `{}`, which cannot be compared",
                pprof.name, other.name
            );
            Err(Error::no_data(words).advise(advice::COMMON_METRIC))
        })
    }
}
