//! Small pieces of wording, and guesses at what a name was meant to be.

const MAX_QUOTED: usize = 60;
const MAX_LISTED: usize = 8;
/// Longer names are not compared, as that takes time by the square of their length.
const MAX_COMPARED: usize = 120;
/// A name that is more edits away than this is another name.
const MAX_EDITS: usize = 3;
const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// Text between backticks, on one line and cut short when it is long.
pub(crate) fn code(text: impl AsRef<str>) -> String {
    let mut characters = text.as_ref().chars().map(|character| match character {
        '`' => '\'',
        _ if character.is_control() => ' ',
        _ => character,
    });
    let shown: String = characters.by_ref().take(MAX_QUOTED).collect();
    format!("`{shown}{}`", if characters.next().is_some() { "…" } else { "" })
}

/// "`a`, `b` and `c`", cut short when there are many.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<_> = names.by_ref().take(MAX_LISTED).map(code).collect();
    match names.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.pop() {
        Some(last) if shown.is_empty() => last,
        Some(last) => format!("{} and {last}", shown.join(", ")),
        None => "nothing".into(),
    }
}

/// "1 argument" or "2 arguments".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `name` is most likely a slip for. Case and the choice of separator count for nothing.
pub(crate) fn nearest<T: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let mut search = Search::new(name)?;
    candidates.into_iter().filter(|candidate| search.is_closest_yet(candidate.as_ref())).last()
}

/// Compares one name with many, and spares most of them the count of edits.
struct Search<'a> {
    name: &'a str,
    wanted: Vec<char>,
    candidate: Vec<char>,
    /// A candidate has to be fewer edits away than this.
    to_beat: usize,
}

fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| !SEPARATORS.contains(character)).flat_map(char::to_lowercase)
}

impl<'a> Search<'a> {
    fn new(name: &'a str) -> Option<Self> {
        let wanted: Vec<_> = (name.len() <= MAX_COMPARED).then(|| plain(name).collect())?;
        // A long shared folder says nothing about whether two names are alike.
        let own_length = wanted.iter().rev().take_while(|character| **character != '/').count();
        let allowed = if wanted.len() < 3 { 0 } else { own_length.max(wanted.len() / 3).div_ceil(3).min(MAX_EDITS) };
        Some(Self { name, wanted, candidate: Vec::new(), to_beat: allowed + 1 })
    }

    fn is_closest_yet(&mut self, candidate: &str) -> bool {
        if self.to_beat == 0 || candidate == self.name || candidate.len().abs_diff(self.name.len()) > 2 * MAX_EDITS {
            return false;
        }
        self.candidate.clear();
        if candidate.is_ascii() {
            let kept = candidate.bytes().filter(|byte| !SEPARATORS.contains(&char::from(*byte)));
            self.candidate.extend(kept.map(|byte| char::from(byte.to_ascii_lowercase())));
        } else {
            self.candidate.extend(plain(candidate));
        }
        let (mut ours, mut theirs) = (&self.wanted[..], &self.candidate[..]);
        while let ([one, rest @ ..], [other, others @ ..]) = (ours, theirs)
            && one == other
        {
            (ours, theirs) = (rest, others);
        }
        while let ([rest @ .., one], [others @ .., other]) = (ours, theirs)
            && one == other
        {
            (ours, theirs) = (rest, others);
        }
        // Each character that only one side has takes an edit.
        let set = |text: &[char]| text.iter().fold(0u64, |set, character| set | 1 << (u32::from(*character) % 64));
        let strangers = (set(ours) & !set(theirs)).count_ones().max((set(theirs) & !set(ours)).count_ones());
        // Both ends differ now, so one edit reaches both only where they are at most two characters apart.
        let for_the_ends = ours.len().max(theirs.len()).div_ceil(2).min(2);
        if ours.len().abs_diff(theirs.len()).max(strangers as usize).max(for_the_ends) >= self.to_beat {
            return false;
        }
        let distance = strsim::osa_distance(&String::from_iter(ours), &String::from_iter(theirs));
        let is_closer = distance < self.to_beat;
        self.to_beat = self.to_beat.min(distance);
        is_closer
    }
}

/// " Did you mean `name`?", or nothing.
pub(crate) fn did_you_mean(name: Option<impl AsRef<str>>) -> String {
    name.map(|name| format!(" Did you mean {}?", code(name))).unwrap_or_default()
}
