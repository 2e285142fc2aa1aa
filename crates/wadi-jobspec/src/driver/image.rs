//! The names of container images: `registry/path:tag@digest`.

const LONGEST_TAG: usize = 128;
const SHORTEST_DIGEST: usize = 32;

/// The tag that a well-formed name stands for, which is empty if it has a digest.
pub(super) fn tag_of(image: &str) -> Option<&str> {
    let (named, digest) = image.split_once('@').map_or((image, None), |(named, digest)| (named, Some(digest)));
    let (path, tag) = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((named, "latest"));
    let below_registry = path.split_once('/').filter(|(first, _)| is_registry(first)).map_or(path, |(_, rest)| rest);
    let is_sound = below_registry.split('/').all(is_path_part) && is_tag(tag) && digest.is_none_or(is_digest);
    is_sound.then_some(if digest.is_some() { "" } else { tag })
}

fn consists_of(text: &str, is_allowed: impl Fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(is_allowed)
}

fn is_registry(text: &str) -> bool {
    let host = text
        .rsplit_once(':')
        .filter(|(_, port)| consists_of(port, |c| c.is_ascii_digit()))
        .map_or(text, |(host, _)| host);
    let is_label =
        |label: &str| consists_of(label, |c| c.is_ascii_alphanumeric() || c == '-') && label.trim_matches('-') == label;
    match host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => consists_of(address, |c| c.is_ascii_hexdigit() || c == ':'),
        None => host.split('.').all(is_label),
    }
}

/// Runs of small letters and digits, joined by a dot, one or two underscores, or any number of dashes.
fn is_path_part(part: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    let is_joint = |joint: &str| matches!(joint, "." | "_" | "__") || joint.chars().all(|c| c == '-');
    part.starts_with(is_plain) && part.ends_with(is_plain) && part.split(is_plain).all(is_joint)
}

fn is_tag(tag: &str) -> bool {
    consists_of(tag, |c| c.is_ascii_alphanumeric() || "_.-".contains(c))
        && !tag.starts_with(['.', '-'])
        && tag.len() <= LONGEST_TAG
}

fn is_digest(digest: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic()) && consists_of(word, |c| c.is_ascii_alphanumeric())
    };
    digest.split_once(':').is_some_and(|(hash, digits)| {
        hash.split(['-', '_', '+', '.']).all(is_word)
            && digits.len() >= SHORTEST_DIGEST
            && consists_of(digits, |c| c.is_ascii_hexdigit())
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_well_formed_name_gives_its_tag_and_a_space_spoils_it(
            path in "([A-Za-z]{1,4}(\\.[a-z]{1,3})?(:[0-9]{1,4})?/)?[a-z0-9]{1,3}((\\.|__?|-{1,3}|/)[a-z0-9]{1,3}){0,3}",
            tag in "[A-Za-z0-9_][A-Za-z0-9_.-]{0,6}",
            at in 0..40_usize,
        ) {
            let mut image = format!("{path}:{tag}");
            prop_assert_eq!(super::tag_of(&path), Some("latest"));
            prop_assert_eq!(super::tag_of(&image), Some(tag.as_str()));
            image.insert(at.min(image.len()), ' ');
            prop_assert_eq!(super::tag_of(&image), None);
        }
    }
}
