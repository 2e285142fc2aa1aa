//! `${NAME}` in a file that Nomad reads as environment variables.

use bstr::ByteSlice;
use wadi_jobspec::references;
use wadi_template::Span;

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, MAX_PER_CHECK, Repair, problems};
use crate::explain::template::view::PassView;
use crate::run::template::env_file::Assignment;
use crate::source::Spelling;

problems! {
    /// A file with `env = true` is not a shell script. `${NAME}` and `$NAME` in a value reach the task as they are written.
    NOT_EXPANDED = "env-file-not-expanded", env_template("HOST=db\nURL=http://${HOST}/");
}

/// Of a file's variables, this many are looked at.
const MAX_ASSIGNMENTS: usize = 500;

pub(crate) fn unexpanded(view: PassView<'_>, assignments: &[Assignment]) -> Vec<Finding> {
    let (assignments, mut found) = (&assignments[..assignments.len().min(MAX_ASSIGNMENTS)], Vec::<Finding>::new());
    for assignment in assignments.iter().filter(|assignment| assignment.value.contains(&b'$')) {
        let Ok(written) = view.pass.output[assignment.written.range()].to_str() else { continue };
        for (start, _) in written.match_indices('$').take(MAX_PER_CHECK) {
            let finding = reference(view, assignments, &written[start..], assignment.written.start + start);
            found.extend(
                finding.filter(|new| found.len() < MAX_PER_CHECK && found.iter().all(|old| old.span != new.span)),
            );
        }
    }
    found
}

/// `rest` begins with a `$`, at `offset` of the output.
fn reference(view: PassView<'_>, assignments: &[Assignment], rest: &str, offset: usize) -> Option<Finding> {
    let braced = references(rest).next().filter(|(range, _)| range.start == 0);
    let bare = || {
        rest[1..]
            .split(|next: char| !next.is_ascii_alphanumeric() && next != '_')
            .next()
            .map(|name| (0..name.len() + 1, name))
    };
    let (range, name) = braced.clone().or_else(bare)?;
    let span = Span::new(view.typed(offset).start, view.typed(offset).start + range.len());
    let source = assignments.iter().rfind(|other| other.key == name && other.written.end < offset);
    let is_known = source.is_some() || view.template.env().contains_key(name);
    if view.of(span) != &rest[range] || braced.is_none() && !is_known {
        return None;
    }
    let help = "Nomad reads each line of this file as a name and a value, and expands nothing in the value. Write the value \
                out again, or keep it in a template variable and use that on both lines.";
    let from_env = || is_known.then(|| view.template.tag(&format!("env \"{name}\"")));
    let meant = source.map_or_else(from_env, |source| typed_value(view, source));
    // `$${` shows that the text is meant, for a program that expands it itself.
    let is_escaped = view.template.source.segment_at(span.start).is_some_and(|it| it.spelling == Spelling::Escaped);
    let finding = NOT_EXPANDED.at(span, format!("{} reaches the task as it is", code(view.of(span))), help);
    Some(finding.sure(is_known && !is_escaped).repair(meant.map(|text| Repair::using(span, text))))
}

/// What was typed after the `=` of a variable, where that is the rest of one line.
fn typed_value(view: PassView<'_>, assignment: &Assignment) -> Option<String> {
    let sign = view.typed(view.pass.output[..assignment.written.start].rfind_byte(b'=')?);
    let line = view.template.text().get(sign.end..).filter(|_| view.of(sign) == "=")?.lines().next()?.trim();
    let unquoted = line.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(line);
    assignment.comment.is_none().then(|| unquoted.to_owned())
}
