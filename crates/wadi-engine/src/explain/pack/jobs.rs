//! The problems of the jobs that a pack renders, carried back into the pack's templates.

use std::collections::BTreeMap;

use wadi_pack::DELIMITERS;
use wadi_scenario::{Diagnostic, Edit, Fix, JOB_FILE, PatchOperation, Place, Related, Severity};
use wadi_template::Span;
use wadi_template::strconv::quote;

use crate::explain::problem::words::code;
use crate::explain::problem::{Explainer, Repair};
use crate::explain::template::syntax::wrong_language::INTERPOLATION;
use crate::run::job::JobRun;
use crate::run::pack::{FileRun, PackJob, PackRun, RenderedPack, Stretch};
use crate::source::{Locator, MappedText, loose};

/// Parts of a scenario that mean something else in pack mode, so that a job's problem cannot point into them.
const NOT_THE_JOBS: [&str; 3] = ["/env", "/vars", "/var_files"];
/// The stage that keeps HCL from reading `${…}` in a value.
const ESCAPE_INTERPOLATION: &str = r#"replace "${" "$${""#;

/// `of_job` finds the problems of one job, which it is given with its position.
pub(crate) fn explain(
    explainer: Explainer<'_>,
    pack: &PackRun,
    of_job: &dyn Fn(Explainer<'_>, usize, &JobRun) -> Vec<Diagnostic>,
) -> BTreeMap<String, Vec<Diagnostic>> {
    let Some(rendered) = pack.rendered() else { return BTreeMap::new() };
    let explain_job = |(position, PackJob { name, written_by, jobspec, run: job }): (usize, &PackJob)| {
        let in_jobspec = Locator::new(&explainer.scenario.files).with_file(JOB_FILE, &jobspec.text);
        let mut diagnostics = of_job(Explainer { locator: &in_jobspec, ..explainer }, position, job);
        let run = &rendered.runs[*written_by];
        let stretches = if diagnostics.is_empty() { Vec::new() } else { rendered.stretches(run) };
        let way = WayBack { rendered, run, stretches: &stretches, jobspec, locator: explainer.locator };
        diagnostics.iter_mut().for_each(|diagnostic| way.diagnostic(diagnostic, job.parsed.job.is_err()));
        (name.clone(), diagnostics)
    };
    pack.jobs.iter().enumerate().map(explain_job).collect()
}

/// From a rendered jobspec to the templates that wrote it.
struct WayBack<'a> {
    rendered: &'a RenderedPack,
    run: &'a FileRun,
    /// One for each of the jobspec's segments.
    stretches: &'a [Stretch<'a>],
    jobspec: &'a MappedText,
    locator: &'a Locator<'a>,
}

impl WayBack<'_> {
    fn place(&self, place: &mut Place) {
        if place.file == JOB_FILE {
            *place = self.locator.place_in(self.jobspec, Span::new(place.start, place.end)).unwrap_or_default();
        }
    }

    fn diagnostic(&self, diagnostic: &mut Diagnostic, is_rejected: bool) {
        diagnostic.pointer.take_if(|pointer| is_not_the_jobs(pointer));
        diagnostic.fixes = std::mem::take(&mut diagnostic.fixes).into_iter().filter_map(|fix| self.fix(fix)).collect();
        let in_jobspec = diagnostic.place.as_ref().filter(|place| place.file == JOB_FILE);
        if let Some((stretch, pointer)) = in_jobspec.and_then(|place| self.printed_at(place.start)) {
            let printed = String::from_utf8_lossy(stretch.bytes);
            diagnostic.help += &format!(" The pack's action printed {} here.", code(&printed));
            // A whole configuration that comes as a value is often for a program that expands `${…}` itself.
            if diagnostic.code == INTERPOLATION.0 && printed.contains('\n') {
                diagnostic.severity = Severity::Hint;
            }
            if is_rejected && printed.contains("${") {
                // An edit beside the action would suit only a value that begins with the `${`.
                diagnostic.fixes = self.escape(stretch).into_iter().collect();
            }
            let title = "The printed value comes from here".to_owned();
            diagnostic.related.extend(pointer.map(|pointer| Related { title, place: None, pointer: Some(pointer) }));
        }
        let related = diagnostic.related.iter_mut().filter_map(|related| related.place.as_mut());
        diagnostic.place.iter_mut().chain(related).for_each(|place| self.place(place));
    }

    /// The output of an action that holds a byte of the jobspec, and a store entry behind it.
    fn printed_at(&self, offset: usize) -> Option<(&Stretch<'_>, Option<String>)> {
        let index = self.jobspec.segments.partition_point(|segment| segment.span.end <= offset);
        let stretch = self.stretches.get(index).filter(|stretch| !stretch.is_verbatim)?;
        Some((stretch, self.rendered.pointers(self.run, stretch.write?).into_iter().next()))
    }

    fn escape(&self, stretch: &Stretch<'_>) -> Option<Fix> {
        let write = stretch.write?;
        let end = loose::tag_at(&write.source.text, DELIMITERS, write.span.start).inside.end;
        let repair = Repair::new("Escape `${` in the value").insert(end, format!(" | {ESCAPE_INTERPOLATION}"));
        repair.into_fix(&self.rendered.file_of(&write.source)?.source)
    }

    fn fix(&self, fix: Fix) -> Option<Fix> {
        let is_usable = |operation: &PatchOperation| !is_not_the_jobs(operation.path());
        let mut edits: Vec<_> = fix.edits.into_iter().map(|edit| self.edit(edit)).collect::<Option<_>>()?;
        // A `range` writes the same text several times.
        edits.sort_by(|one, other| (&one.file, one.start).cmp(&(&other.file, other.start)));
        edits.dedup();
        fix.patch.iter().all(is_usable).then_some(Fix { edits, ..fix })
    }

    fn edit(&self, edit: Edit) -> Option<Edit> {
        if edit.file != JOB_FILE {
            return Some(edit);
        }
        let literal = format!("{} {} {}", DELIMITERS.left, quote(DELIMITERS.left), DELIMITERS.right);
        let typed =
            self.jobspec.edit(Span::new(edit.start, edit.end), &edit.text.replace(DELIMITERS.left, &literal))?;
        // A longer stretch holds actions that print nothing, which the edit would delete.
        (typed.end - typed.start == edit.end - edit.start).then_some(typed)
    }
}

fn is_not_the_jobs(pointer: &str) -> bool {
    NOT_THE_JOBS.iter().any(|part| pointer.starts_with(part))
}
