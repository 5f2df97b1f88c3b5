//! The lines around and inside a profile that are not part of it.

/// What a line is, given that its reader does not know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aside {
    /// A Markdown or Jira code fence.
    Fence,
    /// It stands for lines that someone left out.
    Ellipsis,
    /// Prose between the fence that closed one part of the profile and the one that opens the next.
    BetweenFences,
    /// Prose, a program's own output, or a damaged record.
    Other,
}

impl Aside {
    /// What the line is by itself, which is never [`Self::BetweenFences`].
    pub fn of(line: &str) -> Self {
        let fences = ["```", "~~~", "{code", "{noformat"];
        let bare = line.trim_matches(|c: char| c.is_whitespace() || "|[]<>()".contains(c));
        if fences.iter().any(|fence| line.trim_start().starts_with(fence)) {
            Self::Fence
        } else if bare.starts_with("..")
            || bare.starts_with(['…', '⋮'])
            || bare.eq_ignore_ascii_case("snip")
        {
            Self::Ellipsis
        } else {
            Self::Other
        }
    }
}

/// Whether a last line without a newline may be the start of a record, rather than a sentence, a
/// prompt or a fence.
pub(crate) fn may_be_cut_record(line: &str) -> bool {
    let is_word =
        |word: &&str| word.trim_end_matches(['.', ',', '?', '!']).chars().all(char::is_alphabetic);
    let is_sentence = line.split_whitespace().filter(is_word).count() >= 4
        && line.contains(char::is_uppercase)
        && !line.contains(['(', '<', '=', '|']);
    !(is_sentence || Aside::of(line) == Aside::Fence || line.ends_with(['#', '$']))
}

/// A line that starts a profile in another format than the one being read.
pub(crate) struct OtherFormat {
    pub line: u64,
    pub name: String,
}

/// Gives the name of the format that a trimmed line proves, unless that is the one being read.
pub(crate) type FindOtherFormat = Box<dyn Fn(&str) -> Option<String>>;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Position {
    #[default]
    BeforeProfile,
    InProfile,
    BetweenFences,
}

/// Follows the asides of one text.
#[derive(Default)]
pub(super) struct Asides {
    position: Position,
    pub find_other_format: Option<FindOtherFormat>,
    /// The first that came after the profile's start.
    pub other_format: Option<OtherFormat>,
}

impl Asides {
    /// The reader knew a line, so whatever the fences suggest, this is the profile.
    pub fn pass_own_line(&mut self) {
        self.position = Position::InProfile;
    }

    pub fn is_between_fences(&self) -> bool {
        self.position == Position::BetweenFences
    }

    pub fn take(&mut self, line: &str, number: u64) -> Aside {
        if self.position != Position::BeforeProfile
            && self.other_format.is_none()
            && let Some(find) = &self.find_other_format
        {
            self.other_format = find(line.trim()).map(|name| OtherFormat { line: number, name });
        }
        let aside = Aside::of(line);
        match (aside, self.position) {
            (Aside::Fence, Position::InProfile) => self.position = Position::BetweenFences,
            (Aside::Fence, Position::BetweenFences) => self.position = Position::InProfile,
            (Aside::Other, Position::BetweenFences) => return Aside::BetweenFences,
            _ => {}
        }
        aside
    }
}
