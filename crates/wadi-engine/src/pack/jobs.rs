//! Runs each rendered jobspec through job mode, and carries what that finds back into the pack's templates.

use std::collections::BTreeMap;

use wadi_pack::DELIMITERS;
use wadi_scenario::{
    Diagnostic, Edit, Fix, JOB_FILE, JobReport, Mode, PatchOperation, Place, Related, Report, Scenario, Severity,
    Status,
};
use wadi_template::Span;
use wadi_template::strconv::quote;

use super::Outcome;
use super::outcome::{self, FileRun, Stretch};
use crate::checks::syntax::loose;
use crate::checks::wrong_language::INTERPOLATION;
use crate::problem::Repair;
use crate::problem::words::code;
use crate::session::{KeptRun, Session};
use crate::source::{Location, Locator, MappedText, Segment, Spelling};

/// Parts of a scenario that mean something else in pack mode, so that a job's problem cannot point into them.
const NOT_THE_JOBS: [&str; 3] = ["/env", "/vars", "/var_files"];
/// The stage that keeps HCL from reading `${…}` in a value.
const ESCAPE_INTERPOLATION: &str = r#"replace "${" "$${""#;

pub(super) fn render(session: &mut Session<'_>, outcome: &Outcome) -> BTreeMap<String, Report> {
    let mut scenario = Scenario::default();
    let outer = session.scenario;
    (scenario.mode, scenario.files, scenario.stores) = (Mode::Job, outer.files.clone(), outer.stores.clone());
    (scenario.placement, scenario.acl, scenario.plugins) = (outer.placement.clone(), outer.acl, outer.plugins.clone());
    scenario.options.function_denylist.clone_from(&outer.options.function_denylist);

    let mut reports = BTreeMap::new();
    for run in outcome.outputs().filter(|run| run.file.is_jobspec()) {
        let (name, stretches) = (run.file.output_name(), outcome.stretches(run));
        let jobspec = outcome::mapped(&stretches);
        scenario.files.insert(JOB_FILE.into(), jobspec.text.clone());
        let mut inner = Session::new(&scenario, session.purpose, session.budget.clone());
        (inner.host, inner.servers) = (session.host.clone(), session.servers.clone());
        let mut report = crate::job::render(&mut inner);
        session.budget = inner.budget.clone();

        let way = WayBack { outcome, run, stretches: &stretches, jobspec: &jobspec, locator: &session.locator };
        let is_rejected = report.status == Status::Invalid;
        report.diagnostics.iter_mut().for_each(|diagnostic| way.diagnostic(diagnostic, is_rejected));
        report.job.iter_mut().for_each(|job| way.job(job));
        let kept: Vec<_> = inner.kept.drain(..).map(|kept| way.kept(kept, &name)).collect();
        session.kept.extend(kept);
        reports.insert(name, report);
    }
    reports
}

/// From a rendered jobspec to the templates that wrote it.
struct WayBack<'a> {
    outcome: &'a Outcome,
    run: &'a FileRun,
    /// One for each of the jobspec's segments.
    stretches: &'a [Stretch<'a>],
    jobspec: &'a MappedText,
    locator: &'a Locator<'a>,
}

impl WayBack<'_> {
    fn place(&self, place: &mut Place) {
        if place.file == JOB_FILE {
            let typed = self.jobspec.locate(Span::new(place.start, place.end));
            *place = typed.and_then(|typed| self.locator.place(&typed)).unwrap_or_default();
        }
    }

    fn job(&self, job: &mut JobReport) {
        job.variables.iter_mut().for_each(|variable| self.place(&mut variable.place));
        for task in &mut job.tasks {
            let templates = task.templates.iter_mut().map(|template| &mut template.place);
            let settings = task.environment.iter_mut().filter_map(|variable| variable.place.as_mut());
            templates.chain(settings).chain([&mut task.place]).for_each(|place| self.place(place));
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
        Some((stretch, self.outcome.pointers(self.run, stretch.write?).into_iter().next()))
    }

    fn escape(&self, stretch: &Stretch<'_>) -> Option<Fix> {
        let write = stretch.write?;
        let end = loose::tag_at(&write.source.text, DELIMITERS, write.span.start).inside.end;
        let repair = Repair::new("Escape `${` in the value").insert(end, format!(" | {ESCAPE_INTERPOLATION}"));
        repair.into_fix(&self.outcome.file_of(&write.source)?.block.source)
    }

    fn fix(&self, fix: Fix) -> Option<Fix> {
        let is_usable = |operation: &PatchOperation| match operation {
            PatchOperation::Add { path, .. }
            | PatchOperation::Replace { path, .. }
            | PatchOperation::Remove { path } => !is_not_the_jobs(path),
        };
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

    fn kept(&self, mut kept: KeptRun, job: &str) -> KeptRun {
        let segments = std::mem::take(&mut kept.template.source.segments);
        kept.template.source.segments = segments.into_iter().flat_map(|segment| self.segments(segment)).collect();
        KeptRun { job: Some(job.to_owned()), ..kept }
    }

    /// A segment of a task's template, cut where its bytes were typed in different places of the pack.
    fn segments(&self, inner: Segment) -> Vec<Segment> {
        if &*inner.typed.file != JOB_FILE {
            return vec![inner];
        }
        let in_jobspec = inner.typed.span;
        let part = |span, typed: Option<Location>, is_typed: bool| {
            let spelling = if is_typed { inner.spelling } else { Spelling::Computed };
            Some(Segment { span, typed: typed?, spelling, quoting: inner.quoting })
        };
        let outers = self.jobspec.touched(in_jobspec);
        if inner.spelling != Spelling::Verbatim {
            let is_typed = matches!(outers, [only] if only.spelling == Spelling::Verbatim);
            return part(inner.span, self.jobspec.locate(in_jobspec), is_typed).into_iter().collect();
        }
        let cut = |outer: &Segment| {
            let [start, end] = [outer.span.start, outer.span.end].map(|at| at.clamp(in_jobspec.start, in_jobspec.end));
            let [from, to] = [start, end].map(|at| inner.span.start + at - in_jobspec.start);
            part(Span::new(from, to), self.jobspec.locate(Span::new(start, end)), outer.spelling == Spelling::Verbatim)
        };
        outers.iter().filter_map(cut).collect()
    }
}

fn is_not_the_jobs(pointer: &str) -> bool {
    NOT_THE_JOBS.iter().any(|part| pointer.starts_with(part))
}
