//! The stacks that a command shows: of one profile, of a series of dumps, or of several processes.

use std::borrow::Cow;

use heapflame::{ErrorKind, Profile, Selection, Stacks, Transform, Tree};

use super::{
    console::{Console, Failure, Outcome},
    freeing::free_aside,
    input::Input,
    reading::{Kind, ReadArgs},
};

impl ReadArgs {
    /// The selected stacks of every input, with their warnings printed.
    pub fn stacks(
        &self,
        inputs: &[Input],
        selection: &Selection,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Selected> {
        let mut profile = match self.open_all(inputs, selection, selection, transform, console)? {
            Opened::One(profile) => profile,
            Opened::Several(selected) => return Ok(selected),
        };
        let all = profile.trees(selection).and_then(|trees| transform.apply_all(&trees));
        let all = all.map_err(|error| inputs[0].blame(error))?;
        free_aside(profile);
        console.warnings(&inputs[0].name(), all.iter().flat_map(Stacks::warnings));
        self.symbols.hint(&all, console);
        Ok(Selected { all, is_one_profile: true })
    }

    /// `keep` applies where the inputs make one profile.
    pub fn open_all(
        &self,
        inputs: &[Input],
        keep: &Selection,
        selection: &Selection,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Opened> {
        if let [_] = inputs {
            return self.open(inputs, keep, console).map(|profile| Opened::One(Box::new(profile)));
        }
        let (mut trees, mut sources): (Vec<Tree>, Vec<&Input>) = (vec![], vec![]);
        let mut add_trees = |input, profile: heapflame::Result<Profile>| {
            match profile.and_then(|mut profile| profile.trees(selection)) {
                Ok(found) => trees.extend(found),
                // Short-lived children often leave a file without a tree.
                Err(error) if error.kind() == ErrorKind::NoData && !self.strict => {
                    console.warn(format!("{} is left out: {error}", Input::name(input)));
                }
                Err(error) => return Err(input.blame(error)),
            }
            sources.resize(trees.len(), input);
            Ok(())
        };
        let (mut kinds, mut series, mut dump_count) = (vec![], vec![], 0);
        let inputs = self.without_empty_dumps(inputs, console);
        for &input in &inputs {
            let profile = self.open_or_error(input, selection, true, console);
            kinds.extend(profile.iter().map(Kind::of));
            match profile {
                Ok(dump) if dump.is_dump() => {
                    add_to_series(&mut series, input, dump).map_err(|error| input.blame(error))?;
                    dump_count += 1;
                }
                profile => add_trees(input, profile)?,
            }
        }
        if series.len() == 1 && dump_count == inputs.len() {
            self.refuse_unfit(&kinds)?;
            return Ok(Opened::One(Box::new(series.remove(0).1)));
        }
        series.into_iter().try_for_each(|(input, profile)| add_trees(input, Ok(profile)))?;
        let first = sources
            .first()
            .ok_or_else(|| Failure::new("none of the inputs has anything to show"))?;
        self.refuse_unfit(&kinds)?;
        let all = transform.apply_all(&trees).map_err(|error| first.blame(error))?;
        let mut stacks = all.iter();
        for same in sources.chunk_by(|a, b| std::ptr::eq(*a, *b)) {
            console.warnings(
                &same[0].name(),
                stacks.by_ref().take(same.len()).flat_map(Stacks::warnings),
            );
        }
        self.symbols.hint(&all, console);
        Ok(Opened::Several(Selected { all, is_one_profile: false }))
    }
}

/// Each series is known by the first of its inputs.
fn add_to_series<'a>(
    series: &mut Vec<(&'a Input, Profile)>,
    input: &'a Input,
    mut dump: Profile,
) -> heapflame::Result<()> {
    for (_, profile) in series.iter_mut().rev() {
        match profile.add_dump(dump)? {
            Some(other) => dump = other,
            None => return Ok(()),
        }
    }
    series.push((input, dump));
    Ok(())
}

pub enum Opened {
    One(Box<Profile>),
    Several(Selected),
}

pub struct Selected {
    pub all: Vec<Stacks>,
    pub is_one_profile: bool,
}

impl Selected {
    /// The one set of stacks that an output can hold: a snapshot's, or the processes' side by side.
    pub fn combined(&self, remedy: &str) -> Outcome<Cow<'_, Stacks>> {
        match (self.all.as_slice(), self.is_one_profile) {
            ([only], true) => Ok(Cow::Borrowed(only)),
            (all, true) => Err(Failure::usage(format!(
                "{} snapshots are selected, and this output holds one; {remedy}",
                all.len()
            ))),
            (all, false) => Ok(Cow::Owned(Stacks::side_by_side(all)?)),
        }
    }
}
