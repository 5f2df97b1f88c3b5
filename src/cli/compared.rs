//! The two sides that `diff` and `report --base` compare.

use heapflame::{Diff, Stacks, Transform, Tree};

use super::{
    console::{Console, Outcome},
    symbols::SymbolArgs,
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
        transform: &Transform,
        console: Console,
    ) -> Outcome<Self> {
        let compared = Self { diff: Diff::new(&trees[0], &trees[1], transform)?, trees, names };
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
        let totals = |diff: &Diff| sides(diff).map(Stacks::total);
        // A filter may match one kind of name and not the other.
        let named = Diff::new(&trees[0], &trees[1], transform).ok();
        let Some(named) = named.filter(|named| totals(named) == totals(&self.diff)) else {
            console.warn("the holders have only the profile's own names, since the filters keep other stacks with those from the binaries; pass --symbolize for those");
            return None;
        };
        self.warn(&named, Some(&self.diff), console);
        Some(named)
    }

    fn warn(&self, diff: &Diff, told: Option<&Diff>, console: Console) {
        let untold = |side: usize| {
            let told = told.map_or(&[][..], |told| sides(told)[side].warnings());
            sides(diff)[side].warnings().iter().filter(move |warning| !told.contains(warning))
        };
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
