//! Whether a masked scenario still behaves like the original.

use wadi_scenario::assist::Inspection;
use wadi_scenario::{Consequence, Content, Diagnostic, Place, Report, Severity, Status};

/// What the engine made of a scenario.
pub struct Rendering {
    pub report: Report,
    pub inspection: Inspection,
}

/// Whether the two are alike, and a sentence that says so or what differs.
pub(crate) fn compare(original: &Rendering, shared: &Rendering) -> (bool, String) {
    if let Some(difference) = difference(original, shared) {
        return (false, format!("The link behaves differently: {difference}. Try masking less."));
    }
    let finding = if original.report == shared.report {
        "The link behaves alike: it gives the very same result."
    } else if original.messages().eq(shared.messages()) {
        "The link behaves alike: only the values in its result differ."
    } else {
        "The link has the same error in the same place, but its message quotes placeholders."
    };
    (true, finding.to_owned())
}

fn difference(original: &Rendering, shared: &Rendering) -> Option<String> {
    let (was, is) = (original.verdict(), shared.verdict());
    if was != is {
        return Some(format!("it {is}, while yours {was}"));
    }
    let of_course = || {
        let what = match () {
            () if !original.missing().eq(shared.missing()) => "it waits for other data",
            () if !original.course().eq(shared.course()) => "a template takes another branch or loop",
            () if !original.names().eq(shared.names()) => "it makes other files or environment variables",
            () if !original.aftermath().eq(shared.aftermath()) => "a step does something else to its tasks",
            () if original.report.pack.is_some() && !has_like_files(&original.report, &shared.report) => {
                "the pack's jobspec differs in more than its placeholders"
            }
            () => return None,
        };
        Some(what.to_owned())
    };
    of_problems(original, shared).or_else(|| of_messages(original, shared)).or_else(of_course)
}

fn of_problems(original: &Rendering, shared: &Rendering) -> Option<String> {
    fn only_in<'a>(one: &'a Rendering, other: &Rendering) -> Option<&'a Diagnostic> {
        one.problems().find(|problem| !other.problems().any(|it| it.code == problem.code && it.place == problem.place))
    }
    let at = |problem: &Diagnostic| match &problem.place {
        Some(Place { file, line, column, .. }) => format!(" at {file}:{line}:{column}"),
        None => String::new(),
    };
    Some(match (only_in(original, shared), only_in(shared, original)) {
        (None, None) => return None,
        (Some(lost), None) => format!("it does not have the problem `{}`{}", lost.code, at(lost)),
        (None, Some(new)) => format!("it also has the problem `{}`{}", new.code, at(new)),
        (Some(lost), Some(new)) => {
            format!("it has the problem `{}`{}, while yours has `{}`{}", new.code, at(new), lost.code, at(lost))
        }
    })
}

fn of_messages(original: &Rendering, shared: &Rendering) -> Option<String> {
    let mut pairs = original.problems().zip(shared.problems()).map(|(was, is)| [was, is].map(full_message));
    let [was, is] = pairs.find(|[was, is]| !is_masked_copy(was, is))?;
    // Go's errors grow at the front, so the two differ at their ends.
    let common =
        was.split_inclusive(": ").zip(is.split_inclusive(": ")).take_while(|(was, is)| is_masked_copy(was, is));
    let skipped = common.count();
    let [was, is] =
        [was, is].map(|text| text.split_inclusive(": ").skip(skipped).collect::<String>().replace('`', "'"));
    Some(format!("its error ends in `{is}`, and yours in `{was}`"))
}

fn full_message(problem: &Diagnostic) -> &str {
    problem.unredacted.as_deref().or(problem.message.as_deref()).unwrap_or_default()
}

/// A pack's own templates are not traced, so what they wrote is compared.
fn has_like_files(original: &Report, shared: &Report) -> bool {
    original.files.values().zip(shared.files.values()).all(|pair| match pair {
        (Content::Text(was), Content::Text(is)) => is_masked_copy(was, is),
        _ => true,
    })
}

/// Whether two texts differ only where the second has a character of a placeholder.
fn is_masked_copy(was: &str, is: &str) -> bool {
    was.chars().count() == is.chars().count()
        && was.chars().zip(is.chars()).all(|(was, is)| was == is || matches!(is, 'x' | 'X' | '1'))
}

impl Rendering {
    fn reports(&self) -> impl Iterator<Item = &Report> {
        std::iter::once(&self.report).chain(self.report.jobs.values())
    }

    /// The store entries that templates and a pack's sources read.
    pub(crate) fn pointers(&self) -> impl Iterator<Item = &str> {
        let passes = self.inspection.templates.iter().flat_map(|template| &template.passes);
        let by_templates = passes.flat_map(|pass| &pass.reads).flat_map(|read| &read.pointers);
        let by_sources = self.report.pack.iter().flat_map(|pack| &pack.sources).flat_map(|source| &source.pointers);
        by_templates.chain(by_sources).map(String::as_str)
    }

    fn verdict(&self) -> &'static str {
        match self.reports().map(|report| report.status).find(|status| *status != Status::Rendered) {
            None | Some(Status::Rendered) => "renders",
            Some(Status::Failed) => "fails",
            Some(Status::Blocked) => "waits for ever",
            Some(Status::Invalid) => "is rejected",
            Some(Status::Unknown) => "has no known result",
        }
    }

    fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let of_steps = self.reports().flat_map(|report| &report.steps).flat_map(|step| &step.diagnostics);
        let all = self.reports().flat_map(|report| &report.diagnostics).chain(of_steps);
        all.filter(|problem| problem.severity != Severity::Hint)
    }

    /// What each step does to each task.
    fn aftermath(&self) -> impl Iterator<Item = (usize, &String, Consequence)> {
        let steps = self.report.steps.iter().enumerate();
        steps.flat_map(|(index, step)| step.effects.iter().map(move |effect| (index, &effect.task, effect.consequence)))
    }

    /// What the real tools would say.
    fn messages(&self) -> impl Iterator<Item = &Option<String>> {
        self.reports().map(|report| &report.message).chain(self.problems().map(|problem| &problem.message))
    }

    fn missing(&self) -> impl Iterator<Item = &String> {
        self.reports().flat_map(|report| &report.missing)
    }

    /// Those of the files, and of the variables that templates set.
    fn names(&self) -> impl Iterator<Item = &String> {
        self.reports().flat_map(|report| report.files.keys().chain(report.env.values().flat_map(|set| set.keys())))
    }

    /// Where in the sources each piece of output was written, which is the same for any values that take one path.
    fn course(&self) -> impl Iterator<Item = (&str, usize)> {
        let pieces = self.inspection.templates.iter().flat_map(|template| &template.pieces);
        pieces.map(|piece| (piece.place.file.as_str(), piece.place.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failing(column: usize, message: &str) -> Rendering {
        let (mut report, mut problem) = (Report::default(), Diagnostic::default());
        problem.place = Some(Place { file: "main.tpl".into(), line: 1, column, ..Place::default() });
        (problem.code, problem.message) = ("call".into(), Some(format!("execute: {message}")));
        (report.status, report.diagnostics) = (Status::Failed, vec![problem]);
        Rendering { report, inspection: Inspection::default() }
    }

    #[test]
    fn an_error_is_compared_by_its_place_and_its_words() {
        let original = failing(4, r#"parsing "Ab7": invalid syntax"#);
        for (shared, is_alike, finding) in [
            (failing(4, r#"parsing "Ab7": invalid syntax"#), true, "very same result"),
            (failing(4, r#"parsing "Xx1": invalid syntax"#), true, "its message quotes placeholders"),
            (
                failing(4, r#"parsing "Xx1": out of range"#),
                false,
                "ends in `out of range`, and yours in `invalid syntax`",
            ),
            (
                failing(9, r#"parsing "Ab7": invalid syntax"#),
                false,
                "at main.tpl:1:9, while yours has `call` at main.tpl:1:4",
            ),
        ] {
            let found = compare(&original, &shared);
            assert!(found.0 == is_alike && found.1.contains(finding), "{found:?}");
        }
    }
}
