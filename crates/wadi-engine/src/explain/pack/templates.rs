//! Looks at the runs of a pack's templates, with the checks of a task's template where they apply.

use std::collections::BTreeMap;

use wadi_scenario::{Diagnostic, Related, Severity};
use wadi_template::syntax::Mistake;
use wadi_template::{Coverage, ExecError, Note, Probe, Span, Value};

use super::{LoadedPack, MAX_PER_CHECK, calls, context, syntax};
use crate::dialect::Dialect;
use crate::explain::problem::words::code;
use crate::explain::problem::{Explainer, Finding, problems};
use crate::explain::template::branches;
use crate::explain::template::output::printing;
use crate::explain::template::values::{self, fields, scope};
use crate::explain::template::view::{Lookup, Outline, PassView, Site, WrittenTemplate};
use crate::run::pack::{FileRun, PackFile, RenderedPack};
use crate::run::template::{Probed, is_wadis_own, nature};

problems! {
    /// All files of a pack and its dependencies share their definitions. Of two with one name, nomad-pack takes either.
    DEFINED_TWICE = "defined-in-two-files",
        with_file(pack(r#"[[ define "name" ]]a[[ end ]]b"#), "templates/_helpers.tpl", r#"[[ define "name" ]]c[[ end ]]"#);

    /// `outputs.tpl` is rendered only after `nomad-pack run` has deployed the jobs, so its errors show late.
    OUTPUTS_FAIL = "outputs-template-fails", with_file(pack("a"), "outputs.tpl", "[[ .my.port ]]");
}

/// Looking for warnings stops after this many visits of a node, or at `MAX_WARNINGS`.
const MAX_VISITS: usize = 5_000_000;
const MAX_WARNINGS: usize = 5 * MAX_PER_CHECK;

/// The errors of the pack's templates, and then warnings and hints.
pub(super) fn explain(
    explainer: Explainer<'_>,
    loaded: LoadedPack<'_>,
    dialect: &Dialect,
    rendered: &RenderedPack,
) -> Vec<Diagnostic> {
    let examiner = Examiner { explainer, loaded, dialect, rendered };
    let mut found = Vec::new();
    let unparsed = rendered.parse_errors.iter().take(MAX_PER_CHECK).filter_map(|error| {
        let file = rendered.file_of(&error.source)?;
        let mut diagnostic = examiner.locate(file, syntax::explain(loaded, examiner.template(file), error));
        diagnostic.message = Some(error.to_string()).filter(|_| !matches!(error.mistake, Mistake::Limit(_)));
        Some(as_failure(diagnostic, file))
    });
    let failed = rendered.runs.iter().filter_map(|run| examiner.failure(run)).take(MAX_PER_CHECK);
    unparsed.chain(failed).for_each(|diagnostic| add(&mut found, diagnostic));

    let cost =
        rendered.templates.node_count() + rendered.runs.iter().map(|it| it.pass.record.notes.len()).sum::<usize>();
    for file in rendered.files.iter().take(1 + MAX_VISITS / (1 + cost)).filter(|_| !rendered.runs.is_empty()) {
        let outline = Outline::of(rendered.templates_of(file));
        let views = rendered.runs.iter().map(|run| examiner.view(file, &outline, run));
        let findings = views.clone().flat_map(|view| warnings(loaded, view, file));
        let room = MAX_WARNINGS.saturating_sub(found.len());
        for finding in findings.chain(views.take(1).flat_map(scope::shadowing)).take(room) {
            add(&mut found, examiner.locate(file, finding));
        }
    }
    examiner.untried_branches().into_iter().for_each(|diagnostic| add(&mut found, diagnostic));
    found.extend(examiner.defined_twice());
    found
}

/// Adds a problem, unless it is already told: a helper runs for many files, and an error has its warning too.
fn add(found: &mut Vec<Diagnostic>, new: Diagnostic) {
    let is_told = |old: &Diagnostic| {
        let overlaps = old.place.as_ref().zip(new.place.as_ref()).is_some_and(|(old, new)| {
            old.file == new.file && (old.start < new.end && new.start < old.end || old.start == new.start)
        });
        overlaps && (old.code == new.code || old.message.is_some())
    };
    if !found.iter().any(is_told) {
        found.push(new);
    }
}

/// `file` is the one that could not be rendered.
fn as_failure(mut diagnostic: Diagnostic, file: &PackFile) -> Diagnostic {
    if !file.is_after_run() {
        diagnostic.severity = Severity::Error;
        return diagnostic;
    }
    (diagnostic.code, diagnostic.severity) = (OUTPUTS_FAIL.0.into(), Severity::Warning);
    diagnostic.help += " The pack still renders: this fails only after `nomad-pack run` has deployed it.";
    diagnostic
}

#[derive(Clone, Copy)]
struct Examiner<'a> {
    explainer: Explainer<'a>,
    loaded: LoadedPack<'a>,
    dialect: &'a Dialect,
    rendered: &'a RenderedPack,
}

impl<'a> Examiner<'a> {
    fn template(self, file: &'a PackFile) -> WrittenTemplate<'a> {
        WrittenTemplate::of_pack(self.explainer, self.dialect, &file.source)
    }

    fn view(self, file: &'a PackFile, outline: &'a Outline<'a>, FileRun { pass, .. }: &'a FileRun) -> PassView<'a> {
        PassView { template: self.template(file), outline, templates: &self.rendered.templates, pass }
    }

    fn locate(self, file: &PackFile, finding: Finding) -> Diagnostic {
        finding.locate_in(&file.source, self.loaded.locator)
    }

    fn failure(self, run: &FileRun) -> Option<Diagnostic> {
        let error = run.pass.error.as_deref()?;
        let file = self.rendered.file_of(&error.source)?;
        let outline = Outline::of(self.rendered.templates_of(file));
        let mut diagnostic = self.locate(file, explain_fault(self.loaded, self.view(file, &outline, run), error));
        diagnostic.message = (!is_wadis_own(error)).then(|| error.to_string());
        if file.name != run.file.name {
            let place = self.loaded.locator.place_in(&run.file.source, Span::default());
            diagnostic.related.push(Related { title: "It fails while this file renders".into(), place, pointer: None });
        }
        Some(as_failure(diagnostic, &run.file))
    }

    /// What would fail with other variables, whatever their values are.
    fn untried_branches(self) -> Vec<Diagnostic> {
        let RenderedPack { templates, runs, .. } = self.rendered;
        let records: Vec<_> = runs.iter().map(|run| &run.pass.record).collect();
        let has_ended = !runs.is_empty() && runs.iter().all(|run| run.pass.error.is_none());
        let probe = has_ended.then(|| Probe::new(templates, Coverage(&records), nature, true)).flatten();
        let cost = templates.node_count() * records.len();
        let probed =
            probe.and_then(|it| branches::afford(self.explainer.effort, cost, &|left| Probed::alone(it, left)));
        let Some(Probed { faults, pass }) = probed else { return Vec::new() };
        let explain = |fault: &ExecError| {
            let file = self.rendered.file_of(&fault.source)?;
            let outline = Outline::of(self.rendered.templates_of(file));
            let view = PassView { template: self.template(file), outline: &outline, templates, pass: &pass };
            Some(self.locate(file, branches::as_warning(explain_fault(self.loaded, view, fault), "nomad-pack stops")))
        };
        faults.iter().filter_map(explain).collect()
    }

    /// Definitions that differ from one of the same name in another file.
    fn defined_twice(self) -> Vec<Diagnostic> {
        let mut first = BTreeMap::new();
        let mut clashes = Vec::new();
        for file in self.rendered.files.iter().filter(|file| !file.is_after_run()) {
            for (name, span, body) in syntax::definitions(&file.text) {
                let &mut (other, other_span, other_body) = first.entry(name).or_insert((file, span, body));
                if other.path != file.path && other_body.trim() != body.trim() && clashes.len() < MAX_PER_CHECK {
                    let help = "nomad-pack parses the files in no fixed order and the last definition counts, so the \
                                output can change from run to run. Give each a name of its own.";
                    let finding = DEFINED_TWICE.at(span, format!("{} is defined in two files", code(name)), help);
                    let mut diagnostic = self.locate(file, finding);
                    let place = self.loaded.locator.place_in(&other.source, other_span);
                    diagnostic.related.push(Related { title: "The other definition".into(), place, pointer: None });
                    add(&mut clashes, diagnostic);
                }
            }
        }
        clashes
    }
}

fn explain_fault(loaded: LoadedPack<'_>, view: PassView<'_>, error: &ExecError) -> Finding {
    let particular = context::explain(loaded, view, error).or_else(|| calls::explain(loaded, view, error));
    particular.unwrap_or_else(|| values::explain(view, error))
}

fn warnings<'a>(loaded: LoadedPack<'a>, view: PassView<'a>, file: &'a PackFile) -> impl Iterator<Item = Finding> {
    let finding = view.pass.record.notes.iter().filter_map(move |(node, note)| {
        let site = view.outline.site(*node)?;
        match note {
            Note::AbsentKey { map, .. } if *map.ty() == wadi_pack::context::CONTEXT => {
                context::absent_key(loaded, &Lookup::noted(view, site, note)?)
            }
            Note::AbsentKey { .. } => fields::absent_key(&Lookup::noted(view, site, note)?),
            // What `outputs.tpl` prints is for people to read.
            Note::Printed(value) => printed(view, site, value).filter(|_| !file.is_after_run()),
            Note::Misprint(misprint) => Some(printing::misprint(view, site, misprint)),
        }
    });
    view.outline.sites.iter().filter_map(move |site| calls::surprise(loaded, view, *site)).chain(finding)
}

fn printed<'a>(view: PassView<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    // A null prints as nothing, and a list of at most one number or boolean happens to be HCL.
    let is_harmless = |list: &wadi_template::List| {
        list.len() < 2 && list.iter().all(|item| item.as_str().is_none() && item.as_map().is_none())
    };
    let finding = printing::printed(view, site, Some(value).filter(|value| !value.is_nil())?)?;
    Some(finding.sure(!value.as_list().is_some_and(is_harmless)))
}
