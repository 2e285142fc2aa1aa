//! Small pieces of wording, and guesses at what a name was meant to be.

const MAX_QUOTED: usize = 60;
const MAX_LISTED: usize = 8;
/// Longer names are not compared, as that takes time by the square of their length.
const MAX_COMPARED: usize = 120;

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
    let plain = |text: &str| text.to_lowercase().replace(['-', '_', '.', ' '], "");
    let wanted = plain(name);
    // A long shared folder says nothing about whether two names are alike.
    let allowed = (wanted.rsplit('/').next().unwrap_or_default().len().max(wanted.len() / 3).div_ceil(3)).min(3);
    let allowed = if wanted.len() < 3 { 0 } else { allowed };
    candidates
        .into_iter()
        .filter(|candidate| name.len() <= MAX_COMPARED && candidate.as_ref() != name)
        .filter(|candidate| candidate.as_ref().len().abs_diff(name.len()) <= allowed + 3)
        .map(|candidate| (strsim::osa_distance(&wanted, &plain(candidate.as_ref())), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// " Did you mean `name`?", or nothing.
pub(crate) fn did_you_mean(name: Option<impl AsRef<str>>) -> String {
    name.map(|name| format!(" Did you mean {}?", code(name))).unwrap_or_default()
}
