//! HCL that does not parse.

use wadi_hcl::{Error, ErrorKind, Quoting, Span, is_identifier};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::span_of;

problems! {
    /// A heredoc ends only at a line that holds its marker and nothing else.
    UNCLOSED_HEREDOC = "unclosed-heredoc", job_task("      template {\n        destination = \"local/a\"\n        data = <<EOT\nplum-treeEOT\n      }");

    /// A block lacks its closing brace. HCL notices only at the end of the file.
    UNCLOSED_BLOCK = "unclosed-block", job_task("      config {\n        image = \"busybox\"");

    /// HCL strings take double quotes, stay on one line, and know only the escapes `\n`, `\r`, `\t`, `\"`, `\\` and `\u`.
    STRING = "hcl-string", job_task("      user = 'nobody'");

    /// The text is not valid HCL. The message is HCL's own.
    pub(super) SYNTAX = "hcl-syntax", job_task("      user = \"nobody\",");
}

pub(super) fn explain(error: &Error, span: &Span) -> Option<Finding> {
    Some(match &error.kind {
        ErrorKind::UnclosedHeredoc { opener } => unclosed_heredoc(opener),
        ErrorKind::UnclosedBlock => unclosed_block(span),
        ErrorKind::ForeignQuote => {
            STRING.in_hcl(span, "An HCL string takes straight double quotes", &error.detail).repair(requote(span))
        }
        ErrorKind::Escape => {
            let help =
                "In a quoted string, a backslash that is meant as such is written twice. A heredoc has no escapes.";
            let finding = STRING.in_hcl(span, format!("{} is not an escape in HCL", code(span.text())), help);
            finding.repair(Repair::new("Double the backslash").insert(span.start, "\\"))
        }
        ErrorKind::MultilineString => {
            let help = "Either a quote is missing on this line, or a quote inside the string needs a backslash. Text of several \
                        lines goes in a heredoc, between `<<EOT` and `EOT`.";
            let finding = STRING.in_hcl(&span.before(), "This string is still open at the end of the line", help);
            finding.repair(Repair::new("Close the string").insert(span.start, "\""))
        }
        ErrorKind::Separator => {
            let habit = if span.text() == "," {
                " Commas there are a habit of HCL 1, which Nomad no longer reads."
            } else {
                ""
            };
            let title = format!("HCL puts no {} between arguments", code(span.text()));
            let finding = SYNTAX.in_hcl(span, title, format!("{}{habit}", error.detail));
            let is_last = matches!(span.after().rest_of_line().trim_start().bytes().next(), None | Some(b'#' | b'/'));
            let (title, replacement) = if is_last { ("Remove it", "") } else { ("Start a new line", "\n") };
            finding.repair(Repair::new(title).replace(span_of(span), replacement))
        }
        ErrorKind::Syntax => SYNTAX.in_hcl(span, &error.summary, &error.detail).repair(trim_heredoc_opener(span)),
        _ => return None,
    })
}

fn unclosed_heredoc(opener: &Span) -> Finding {
    let marker = opener.text().trim_start_matches(['<', '-']);
    let text = opener.source.text();
    let is_word_char = |next: char| next.is_alphanumeric() || next == '_';
    let stray = text[opener.end..]
        .match_indices(marker)
        .map(|(at, _)| opener.end + at)
        .find(|at| !text[at + marker.len()..].starts_with(is_word_char));
    let repair = stray.map(|at| {
        let (before, after) =
            (opener.source.line_at(at).1, text[at + marker.len()..].lines().next().unwrap_or_default());
        let line_break = |neighbour: &str| if neighbour.trim().is_empty() { "" } else { "\n" };
        let ending = if text[at..].contains('\n') { line_break(after) } else { "\n" };
        Repair::new(format!("Put {} on a line of its own", code(marker)))
            .insert(at, line_break(before))
            .insert(at + marker.len(), ending)
    });
    let help = format!(
        "It ends only at a line that holds {} and nothing else, so its text always ends in a line break. \
         `chomp()` around the heredoc drops that, and so does `{{{{- \"\" -}}}}` at the end of a template.",
        code(marker)
    );
    UNCLOSED_HEREDOC.in_hcl(opener, "This heredoc never ends", help).repair(repair)
}

/// The place that Nomad names, when the parser ran on past the line of the cause.
pub(super) fn aftermath(error: &Error, cause: &Finding) -> Option<Finding> {
    let span = error.span.as_ref()?;
    let [line, cause_line] = [span.start, cause.span.start].map(|offset| span.source.line_at(offset).0);
    let help = format!("This is the place in Nomad's message, but the cause is on line {cause_line}.");
    (line != cause_line).then(|| SYNTAX.in_hcl(span, format!("HCL gives up here: {}", error.summary), help))
}

fn unclosed_block(open: &Span) -> Finding {
    let text = open.source.text();
    let help = "The braces do not add up. The one that is missing may belong to a block further in.";
    let finding = UNCLOSED_BLOCK.in_hcl(open, "This block is never closed", help);
    let at_end =
        Repair::new("Add `}` at the end").insert(text.len(), if text.ends_with('\n') { "}\n" } else { "\n}\n" });
    finding.repair(close_by_indentation(open)).repair(at_end)
}

/// Closes the first block whose indentation ends without a brace.
fn close_by_indentation(open: &Span) -> Option<Repair> {
    let start = open.start - open.source.line_at(open.start).1.len();
    let (mut blocks, mut heredoc, mut offset) = (Vec::<(&str, usize)>::new(), None, start);
    for line in open.source.text()[start..].split_inclusive('\n') {
        let (code, line_start) = (line.trim(), offset);
        offset += line.len();
        if heredoc.is_some() || code.is_empty() || code.starts_with(['#', '/']) {
            heredoc = heredoc.filter(|marker| *marker != code);
            continue;
        }
        let indent = &line[..line.len() - line.trim_start().len()];
        match blocks.pop_if(|(opened, _)| indent.len() <= opened.len()) {
            Some((opened, at)) if indent != opened || !code.starts_with('}') => {
                let title = format!("Close the block of line {}", open.source.line_at(at).0);
                return Some(Repair::new(title).insert(line_start, format!("{opened}}}\n")));
            }
            _ => {}
        }
        blocks.extend(code.ends_with('{').then_some((indent, line_start)));
        heredoc = code
            .split_once("<<")
            .map(|(_, marker)| marker.trim_start_matches('-'))
            .filter(|marker| is_identifier(marker));
    }
    None
}

fn requote(open: &Span) -> Option<Repair> {
    let closers: &[char] = if open.text() == "'" { &['\''] } else { &['`', '“', '”', '"'] };
    let rest = open.rest_of_line().get(open.text().len()..)?;
    let (length, closer) = rest.char_indices().find(|(_, next)| closers.contains(next))?;
    let whole = wadi_template::Span::new(open.start, open.end + length + closer.len_utf8());
    let inside = Quoting::Quoted.escape(&rest[..length]).replace("$${", "${");
    Some(Repair::new("Use double quotes").replace(whole, format!("\"{inside}\"")))
}

/// `<<EOT` opens a heredoc only if the line ends at once, and a shell's quotes around the marker are not allowed.
fn trim_heredoc_opener(span: &Span) -> Option<Repair> {
    let line = span.rest_of_line();
    let marker = line.strip_prefix("<<")?.trim_start_matches('-').trim().trim_matches('"');
    let opener = format!("{}{marker}", if line.starts_with("<<-") { "<<-" } else { "<<" });
    is_identifier(marker).then(|| {
        Repair::new(format!("Write {} and end the line", code(&opener)))
            .replace(wadi_template::Span::new(span.start, span.start + line.len()), opener)
    })
}
