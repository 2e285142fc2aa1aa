//! Sprig's functions for the case of letters, and for words.

use wadi_template::{Call, CallResult, functions};

use super::cast::to_size;
use super::words;
use crate::Host;
use crate::go::strings::{self, join, map_after};
use crate::go::unicode::{is_lower, is_title, is_upper, to_lower, to_title, to_upper};

functions! {
    pub(super) static FUNCTIONS;

    /// Shortens a text to a width, with dots at its end.
    #[example(r#"{{ "inventory-reconciler" | sprig_abbrev 12 }}"# => "inventory...")]
    "abbrev"(_, width: int, text: string) -> string {
        Ok(if width < 4 { text.into() } else { words::abbreviate(text, 0, to_size(width)).into() })
    }

    /// Shortens a text to a width from an offset on, with dots at both ends.
    #[example(r#"{{ "alpha-bravo-charlie-delta" | sprig_abbrevboth 6 11 }}"# => "...bravo...")]
    "abbrevboth"(_, offset: int, width: int, text: string) -> string {
        let too_narrow = width < if offset > 0 { 7 } else { 4 };
        Ok(if too_narrow { text.into() } else { words::abbreviate(text, to_size(offset), to_size(width)).into() })
    }

    /// Joins words, each with a capital first letter.
    #[example(r#"{{ "max_idle_conns" | sprig_camelcase }}"# => "MaxIdleConns")]
    "camelcase"(call, text: string) -> string {
        match call.state::<Host>().habits.camel_case_keeps_capitals {
            true => recased_by_words(call, text, |text| words::pascal_case(text, false).into()),
            false => recased_by_words(call, text, |text| words::pascal_case(text, true).into()),
        }
    }

    /// The first letter of each word.
    #[example(r#"{{ "site reliability team" | sprig_initials }}"# => "srt")]
    "initials"(_, text: string) -> string {
        let words = text.split(|byte| char::from(*byte).is_whitespace());
        Ok(words.filter_map(<[u8]>::first).map(|byte| char::from(*byte)).collect::<String>().into())
    }

    /// Words in lower case with hyphens between them.
    #[example(r#"{{ "OrderIntakeAPI" | sprig_kebabcase }}"# => "order-intake-api")]
    "kebabcase"(call, text: string) -> string {
        recased_by_words(call, text, |text| words::connect(text, '-'))
    }

    /// The text in lower case.
    #[example(r#"{{ "EU-West" | sprig_lower }}"# => "eu-west")]
    "lower"(call, text: string) -> string {
        strings::recased(text, strings::to_lower, call.budget())
    }

    /// Words in lower case with underscores between them.
    #[example(r#"{{ "maxIdleConns" | sprig_snakecase }}"# => "max_idle_conns")]
    "snakecase"(call, text: string) -> string {
        recased_by_words(call, text, |text| words::connect(text, '_'))
    }

    /// Turns upper case into lower case, and the reverse.
    #[example(r#"{{ "Edge TWO" | sprig_swapcase }}"# => "eDGE two")]
    "swapcase"(call, text: string) -> string {
        recased_by_words(call, text, |text| map_after(text, swap_case))
    }

    /// Gives each word a capital first letter.
    #[example(r#"{{ "order intake" | sprig_title }}"# => "Order Intake")]
    "title"(call, text: string) -> string {
        recased_by_words(call, text, strings::title)
    }

    /// Gives each word a small first letter.
    #[example(r#"{{ "Order Intake" | sprig_untitle }}"# => "order intake")]
    "untitle"(call, text: string) -> string {
        recased_by_words(call, text, |text| map_after(text, lower_initial))
    }

    /// The text in upper case.
    #[example(r#"{{ "eu-west" | sprig_upper }}"# => "EU-WEST")]
    "upper"(call, text: string) -> string {
        strings::recased(text, strings::to_upper, call.budget())
    }

    /// Breaks lines at spaces, so that they fit a width.
    #[example(r#"{{ "one two three" | sprig_wrap 7 }}"# => "one two\nthree")]
    "wrap"(call, width: int, text: string) -> string {
        wrap(call, text, width, b"\n", false)
    }

    /// Breaks lines with a given text, also inside long words.
    #[example(r#"{{ "abcdefghij" | sprig_wrapWith 4 "|" }}"# => "abcd|efgh|ij")]
    "wrapWith"(call, width: int, separator: string, text: string) -> string {
        wrap(call, text, width, if separator.is_empty() { b"\n" } else { separator }, true)
    }
}

/// Changes case by rules that look at each character's neighbours.
fn recased_by_words(call: &mut Call<'_>, text: &[u8], change: fn(&[u8]) -> Vec<u8>) -> CallResult {
    call.spend(4 * text.len() as u64)?;
    strings::recased(text, change, call.budget())
}

fn swap_case(before: char, c: char) -> char {
    match c {
        _ if is_upper(c) || is_title(c) => to_lower(c),
        _ if is_lower(c) && before.is_whitespace() => to_title(c),
        _ if is_lower(c) => to_upper(c),
        _ => c,
    }
}

fn lower_initial(before: char, c: char) -> char {
    if before.is_whitespace() { to_lower(c) } else { c }
}

fn wrap(call: &mut Call<'_>, text: &[u8], width: i64, separator: &[u8], cut_words: bool) -> CallResult {
    call.spend(2 * text.len() as u64)?;
    Ok(join(words::wrap(text, to_size(width.max(1)), cut_words), separator, call.budget())?.into())
}
