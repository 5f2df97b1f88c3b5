//! The stacks that a command shows: of one profile, of a series of dumps, or of several processes.

use std::{borrow::Cow, collections::HashMap};

use heapflame::{ErrorKind, Profile, Selection, Stacks, Transform, Tree};

use super::{
    console::{Console, Failure, Outcome},
    freeing::free_aside,
    input::Input,
    reading::{Kind, ReadArgs},
    symbols::{untold, warn_if_filtered_apart},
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
        let trees = profile.trees(selection).map_err(|error| inputs[0].blame(error))?;
        free_aside(profile);
        let sources = vec![inputs[0].clone(); trees.len()];
        self.select(trees, sources, true, transform, console)
    }

    fn select(
        &self,
        trees: Vec<Tree>,
        sources: Vec<Input>,
        is_one_profile: bool,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Selected> {
        let apply = |trees: &[Tree]| transform.apply_all(trees);
        let all = apply(&trees)
            .map_err(|error| self.symbols.explain(sources[0].blame(error), &trees, apply))?;
        let selected = Selected { all, is_one_profile, trees, sources };
        selected.warn(None, console);
        self.symbols.hint(&selected.all, console);
        Ok(selected)
    }

    /// The same stacks with names from the binaries, if those differ, and with their new warnings printed.
    pub fn for_holders(
        &self,
        plain: &Selected,
        transform: &Transform,
        console: Console,
    ) -> Outcome<Option<Selected>> {
        let Some(trees) = self.symbols.for_holders(&plain.trees) else { return Ok(None) };
        let named = Selected::new(trees, plain.sources.clone(), plain.is_one_profile, transform)?;
        named.warn(Some(plain), console);
        warn_if_filtered_apart(&plain.all, &named.all, console);
        self.symbols.hint(&named.all, console);
        Ok(Some(named))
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
        let (mut trees, mut sources): (Vec<Tree>, Vec<Input>) = (vec![], vec![]);
        let mut add_trees = |input, profile: heapflame::Result<Profile>| {
            match profile.and_then(|mut profile| profile.trees(selection)) {
                Ok(found) => trees.extend(found),
                // Short-lived children often leave a file without a tree.
                Err(error) if error.kind() == ErrorKind::NoData && !self.strict => {
                    self.leave_out(input, error, console);
                }
                Err(error) => return Err(input.blame(error)),
            }
            sources.resize(trees.len(), input.clone());
            Ok(())
        };
        let (mut kinds, mut processes, mut dump_count) = (vec![], Processes::default(), 0);
        let inputs = self.without_empty_dumps(inputs, console);
        for &input in &inputs {
            let profile = self.open_or_error(input, selection, true, console);
            kinds.extend(profile.iter().map(Kind::of));
            match profile {
                Ok(dump) if dump.is_dump() => {
                    processes.add(input, dump).map_err(|error| input.blame(error))?;
                    dump_count += 1;
                }
                profile => add_trees(input, profile)?,
            }
        }
        let mut series = processes.series;
        if series.len() == 1 && dump_count == inputs.len() {
            self.refuse_unfit(&kinds)?;
            return Ok(Opened::One(Box::new(series.remove(0).1)));
        }
        series.into_iter().try_for_each(|(input, profile)| add_trees(input, Ok(profile)))?;
        if trees.is_empty() {
            return Err(Failure::new("none of the inputs has anything to show"));
        }
        self.refuse_unfit(&kinds)?;
        self.select(trees, sources, false, transform, console).map(Opened::Several)
    }
}

/// The dumps so far, joined by process.
#[derive(Default)]
struct Processes<'a> {
    /// Each is known by the first of its inputs.
    series: Vec<(&'a Input, Profile)>,
    /// The places of those with each prefix, which spares trying a dump on thousands of others.
    by_prefix: HashMap<Option<String>, Vec<usize>>,
}

impl<'a> Processes<'a> {
    fn add(&mut self, input: &'a Input, mut dump: Profile) -> heapflame::Result<()> {
        let prefix = dump.dump_prefix().map(str::to_owned);
        let mut candidates: Vec<usize> = match prefix {
            Some(_) => [&prefix, &None]
                .iter()
                .filter_map(|key| self.by_prefix.get(key))
                .flatten()
                .copied()
                .collect(),
            None => (0..self.series.len()).collect(),
        };
        candidates.sort_unstable();
        for place in candidates.into_iter().rev() {
            match self.series[place].1.add_dump(dump)? {
                Some(other) => dump = other,
                None => return Ok(()),
            }
        }
        self.by_prefix.entry(prefix).or_default().push(self.series.len());
        self.series.push((input, dump));
        Ok(())
    }
}

pub enum Opened {
    One(Box<Profile>),
    Several(Selected),
}

pub struct Selected {
    pub all: Vec<Stacks>,
    pub is_one_profile: bool,
    /// What each of `all` was made from, and the input that has it.
    trees: Vec<Tree>,
    sources: Vec<Input>,
}

impl Selected {
    pub fn new(
        trees: Vec<Tree>,
        sources: Vec<Input>,
        is_one_profile: bool,
        transform: &Transform,
    ) -> Outcome<Self> {
        let all = transform.apply_all(&trees).map_err(|error| sources[0].blame(error))?;
        Ok(Self { all, is_one_profile, trees, sources })
    }

    /// Prints the warnings, less those that `told` has for the same trees.
    fn warn(&self, told: Option<&Self>, console: Console) {
        let untold = |index: usize| untold(&self.all[index], told.map(|told| &told.all[index]));
        let mut indices = 0..;
        for same in self.sources.chunk_by(|a, b| a.path() == b.path()) {
            console.warnings(&same[0].name(), indices.by_ref().take(same.len()).flat_map(untold));
        }
    }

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
