//! The two sides that `diff` and `report --base` compare.

use heapflame::{Diff, Stacks, Transform, Tree};

use super::{
    console::{Console, Outcome},
    symbols::{SymbolArgs, untold, warn_if_filtered_apart},
};

pub struct Compared {
    pub diff: Diff,
    trees: [Tree; 2],
    /// The input of each side, for messages.
    names: [String; 2],
}

impl Compared {
    /// Prints the warnings.
    pub fn new(
        trees: [Tree; 2],
        names: [String; 2],
        symbols: &SymbolArgs,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Self> {
        let compare = |trees: &[Tree]| Diff::new(&trees[0], &trees[1], transform);
        let diff =
            compare(&trees).map_err(|error| symbols.explain(error.into(), &trees, compare))?;
        let compared = Self { diff, trees, names };
        compared.warn(&compared.diff, None, console);
        Ok(compared)
    }

    /// The same diff with names from the binaries, if that differs, and with its new warnings printed.
    pub fn for_holders(
        &self,
        symbols: &SymbolArgs,
        transform: &Transform,
        console: Console,
    ) -> Option<Diff> {
        let trees = symbols.for_holders(&self.trees)?;
        let named = Diff::new(&trees[0], &trees[1], transform).ok()?;
        warn_if_filtered_apart(sides(&self.diff), sides(&named), console);
        self.warn(&named, Some(&self.diff), console);
        Some(named)
    }

    fn warn(&self, diff: &Diff, told: Option<&Diff>, console: Console) {
        let untold = |side: usize| untold(sides(diff)[side], told.map(|told| sides(told)[side]));
        if self.names[0] == self.names[1] {
            console.warnings(&self.names[0], untold(0).chain(untold(1)));
        } else {
            [0, 1].into_iter().for_each(|side| console.warnings(&self.names[side], untold(side)));
        }
    }
}

fn sides(diff: &Diff) -> [&Stacks; 2] {
    [diff.before(), diff.after()]
}
