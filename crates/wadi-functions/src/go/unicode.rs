//! Go's `unicode` rules, derived from the tables that Rust's standard library already carries.

/// The mapping's only character. Go's simple mappings never change the number of characters.
fn only(mut mapped: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if mapped.len() == 1 { mapped.next() } else { None }
}

pub(crate) fn to_upper(c: char) -> char {
    // Greek letters with an iota subscript have a one-character capital beside their two-character one.
    let shift = match c {
        '\u{1f80}'..='\u{1f87}' | '\u{1f90}'..='\u{1f97}' | '\u{1fa0}'..='\u{1fa7}' => 8,
        '\u{1fb3}' | '\u{1fc3}' | '\u{1ff3}' => 9,
        _ => return only(c.to_uppercase()).unwrap_or(c),
    };
    char::from_u32(u32::from(c) + shift).unwrap_or(c)
}

pub(crate) fn to_lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

pub(crate) fn to_title(c: char) -> char {
    match c {
        'Ǆ'..='ǆ' => 'ǅ',
        'Ǉ'..='ǉ' => 'ǈ',
        'Ǌ'..='ǌ' => 'ǋ',
        'Ǳ'..='ǳ' => 'ǲ',
        '\u{10d0}'..='\u{10ff}' => c,
        _ => to_upper(c),
    }
}

pub(crate) fn is_title(c: char) -> bool {
    matches!(c, 'ǅ' | 'ǈ' | 'ǋ' | 'ǲ')
}

pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !c.is_numeric() && !matches!(c, 'Ⓐ'..='ⓩ')
}

pub(crate) fn is_upper(c: char) -> bool {
    c.is_uppercase() && is_letter(c)
}

pub(crate) fn is_lower(c: char) -> bool {
    c.is_lowercase() && is_letter(c)
}

/// Whether `c` is of the scripts that are written without spaces between words.
pub(crate) fn is_ideograph(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4d85}' | '\u{4e00}'..='\u{9fcc}' | '\u{20000}'..='\u{2b81d}')
}

/// Punctuation of the Latin, general and East Asian blocks.
pub(crate) fn is_punct(c: char) -> bool {
    match c {
        '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' | '⁄' | '⁒' => false,
        '¡' | '§' | '«' | '¶' | '·' | '»' | '¿' | '‐'..='‧' | '‰'..='⁞' => true,
        '、'..='〃' | '〈'..='】' | '！'..='＃' | '％'..='＊' | '，'..='／' | '：' | '；' | '？' => true,
        _ => c.is_ascii_punctuation(),
    }
}
