//! Which lines of a text were kept, removed and added.

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;
/// With more pairs of lines to compare than this, all between the first change and the last counts as replaced.
const MAX_PAIRS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Line<'a> {
    Kept(&'a str),
    Removed(&'a str),
    Added(&'a str),
    /// This many kept lines, which are far from any change.
    Skipped(usize),
}

/// Each line has its line end, so that a change of that alone shows too.
pub(super) fn diff<'a>(old: &'a str, new: &'a str) -> Vec<Line<'a>> {
    let [old, new] = [old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(was, is)| was == is).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(was, is)| was == is).count();
    let mut lines: Vec<_> = old[..head].iter().copied().map(Line::Kept).collect();
    align(&old[head..old.len() - tail], &new[head..new.len() - tail], &mut lines);
    lines.extend(old[old.len() - tail..].iter().copied().map(Line::Kept));
    fold(&lines)
}

/// Keeps a longest common subsequence.
fn align<'a>(old: &[&'a str], new: &[&'a str], lines: &mut Vec<Line<'a>>) {
    let width = new.len() + 1;
    let mut common = Vec::new();
    if old.len().saturating_mul(new.len()) <= MAX_PAIRS {
        common = vec![0_u32; (old.len() + 1) * width];
        for (row, was) in old.iter().enumerate().rev() {
            for (column, is) in new.iter().enumerate().rev() {
                let at = row * width + column;
                common[at] =
                    if was == is { common[at + width + 1] + 1 } else { common[at + width].max(common[at + 1]) };
            }
        }
    }
    let (mut row, mut column) = (0, 0);
    loop {
        let keeps_as_much =
            || common.is_empty() || common[(row + 1) * width + column] >= common[row * width + column + 1];
        let line = match (old.get(row), new.get(column)) {
            (None, None) => return,
            (Some(was), Some(is)) if was == is => Line::Kept(was),
            (Some(was), is) if is.is_none() || keeps_as_much() => Line::Removed(was),
            (_, is) => Line::Added(is.copied().unwrap_or_default()),
        };
        row += usize::from(!matches!(line, Line::Added(_)));
        column += usize::from(!matches!(line, Line::Removed(_)));
        lines.push(line);
    }
}

fn fold<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut folded = Vec::new();
    for (position, line) in lines.iter().enumerate() {
        let near = &lines[position.saturating_sub(CONTEXT)..lines.len().min(position + CONTEXT + 1)];
        match folded.last_mut() {
            _ if near.iter().any(|line| !matches!(line, Line::Kept(_))) => folded.push(*line),
            Some(Line::Skipped(count)) => *count += 1,
            _ => folded.push(Line::Skipped(1)),
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::Line::{Added, Kept, Removed, Skipped};
    use super::*;

    #[test]
    fn changes_stand_in_their_context() {
        assert_eq!(diff("a\nb\nc", "b\nc\n"), [Removed("a\n"), Kept("b\n"), Removed("c"), Added("c\n")]);
        let lines = diff("1\n2\n3\n4\n5\n", "1\n2\n3\n4\n5\n6");
        assert_eq!(lines, [Skipped(2), Kept("3\n"), Kept("4\n"), Kept("5\n"), Added("6")]);
    }

    #[test]
    fn texts_too_long_to_align_are_replaced() {
        assert_eq!(
            diff(&"a\n".repeat(1000), &"b\n".repeat(1000)),
            [[Removed("a\n"); 1000], [Added("b\n"); 1000]].concat()
        );
    }
}
