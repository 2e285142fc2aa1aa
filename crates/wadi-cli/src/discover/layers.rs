//! Tells HCL's code from its strings, heredocs and comments, in text that need not parse.

/// Two copies of a text with parts blanked out. Lines and offsets stay where they were.
pub(super) struct Layers {
    /// Without comments and the bodies of heredocs.
    pub(super) with_strings: String,
    /// Also without what stands between quotes.
    pub(super) code: String,
}

impl Layers {
    pub(super) fn of(text: &str) -> Self {
        let mut layers = Self { with_strings: String::new(), code: String::new() };
        let mut rest = text;
        while let Some(start) = rest.find(['"', '#', '/', '<', '\u{feff}']) {
            layers.keep(&rest[..start]);
            rest = &rest[start..];
            let length = if rest.starts_with('"') {
                let length = string_length(rest);
                layers.with_strings += &rest[..length];
                layers.code.push('"');
                layers.code.extend(blanks(&rest[1..length]));
                length
            } else if let Some(length) = hidden_length(rest) {
                layers.keep(&blanks(&rest[..length]).collect::<String>());
                length
            } else {
                layers.keep(&rest[..1]);
                1
            };
            rest = &rest[length..];
        }
        layers.keep(rest);
        layers
    }

    fn keep(&mut self, text: &str) {
        self.with_strings += text;
        self.code += text;
    }

    /// The first word of each line that lies in no block, and whether that line opens one.
    pub(super) fn top_level(&self) -> Vec<(&str, bool)> {
        let (mut depth, mut words) = (0usize, Vec::new());
        for line in self.code.lines() {
            let word = first_word(line.trim_start());
            if depth == 0 && !word.is_empty() {
                words.push((word, !line.trim_start()[word.len()..].trim_start().starts_with('=')));
            }
            depth =
                (depth + line.matches(['{', '[', '(']).count()).saturating_sub(line.matches(['}', ']', ')']).count());
        }
        words
    }
}

pub(super) fn first_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len())]
}

fn blanks(text: &str) -> impl Iterator<Item = char> {
    text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' })
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// Up to the closing quote or the end of the line. A quote inside `${…}` closes nothing.
fn string_length(text: &str) -> usize {
    let (mut depth, mut previous) = (0usize, '"');
    for (offset, c) in text.char_indices().skip(1) {
        match c {
            '\n' => return offset,
            _ if previous == '\\' => {
                previous = ' ';
                continue;
            }
            '"' if depth == 0 => return offset + 1,
            '{' if depth > 0 || previous == '$' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = c;
    }
    text.len()
}

/// The length of the comment, heredoc or byte order mark that the text starts with.
fn hidden_length(text: &str) -> Option<usize> {
    if text.starts_with('\u{feff}') {
        return Some('\u{feff}'.len_utf8());
    } else if text.starts_with('#') || text.starts_with("//") {
        return Some(line_length(text));
    } else if text.starts_with("/*") {
        return Some(text.find("*/").map_or(text.len(), |end| end + 2));
    }
    let opener = text.strip_prefix("<<")?;
    let opener = opener.strip_prefix('-').unwrap_or(opener);
    let marker = &opener[..opener.find(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).unwrap_or(opener.len())];
    if marker.is_empty() {
        return None;
    }
    let mut length = 0;
    for line in text.split_inclusive('\n') {
        length += line.len();
        if line.trim() == marker {
            break;
        }
    }
    Some(length)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn only_code_is_left() {
        let layers = Layers::of("a = \"${f(\"/*\")}\\\"\" # x\nb = <<-EOT\n{{ y }}\n  EOT\n/* z\n*/c {\n d = 1\n}\n");
        assert_eq!(layers.code.split_whitespace().collect::<String>(), "a=\"b=c{d=1}");
        assert_eq!(layers.top_level(), [("a", false), ("b", false), ("c", true)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn lines_and_offsets_stay(text in "([\"#/*<\\\\${}é\u{feff} \n-]|<<E|\nE\n){0,40}") {
            let ends = |text: &str| text.split('\n').map(str::len).collect::<Vec<_>>();
            let layers = Layers::of(&text);
            prop_assert_eq!(ends(&layers.code), ends(&text));
            prop_assert_eq!(ends(&layers.with_strings), ends(&text));
        }
    }
}
