//! Looks at the runs of a pack's templates, with the checks of a task's template where they apply.

use std::collections::BTreeMap;

use wadi_scenario::{Diagnostic, Related, Severity};
use wadi_template::syntax::Mistake;
use wadi_template::{ExecError, Fault, Note, Span, Value};

use super::{Case, MAX_PER_CHECK, calls, context, syntax};
use crate::checks::lookup::Lookup;
use crate::checks::outline::{Outline, Site};
use crate::checks::scene::Scene;
use crate::checks::{self, Subject, fields, printing, scope};
use crate::pack::outcome::{File, FileRun};
use crate::pack::{Outcome, library};
use crate::problem::words::code;
use crate::problem::{Finding, problems};
use crate::task::is_wadis_own;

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

/// The help of shared checks where it speaks of a task, by code.
const HELP_IN_A_PACK: [(&str, &str); 6] = [
    ("dot-changed", "Inside `range` and `with`, the dot is the new value. Keep the outer one in a variable."),
    (
        "incomparable-types",
        "Both sides need the same basic type. A `number` variable is an integer if it is whole, and else a float.",
    ),
    (
        "list-printed",
        "It comes out in Go's own notation, `[a b]`, without quotes or commas. `toJson` gives a list that HCL reads.",
    ),
    (
        "not-iterable",
        "`range` takes a list, a map or a count. A `string` variable stays text until `splitList` or `fromJson` \
         makes a list of it.",
    ),
    ("undefined-template", "A template can call what a `define` names in any file of the pack or its dependencies."),
    (
        "undefined-variable",
        "Declare a variable with `:=` before using it. A pack's own variables are read with `var \"name\" .`.",
    ),
];

/// The errors of the pack's templates, and then warnings and hints.
pub(in crate::pack) fn of_templates(case: Case<'_>, outcome: &Outcome) -> Vec<Diagnostic> {
    let examiner = Examiner { case, outcome };
    let mut found = Vec::new();
    let unparsed = outcome.parse_errors.iter().take(MAX_PER_CHECK).filter_map(|error| {
        let file = outcome.file_of(&error.source)?;
        let mut diagnostic = examiner.locate(file, syntax::explain(case, examiner.subject(file), error));
        diagnostic.message = Some(error.to_string()).filter(|_| !matches!(error.mistake, Mistake::Limit(_)));
        Some(as_failure(diagnostic, file))
    });
    let failed = outcome.runs.iter().filter_map(|run| examiner.failure(run)).take(MAX_PER_CHECK);
    unparsed.chain(failed).for_each(|diagnostic| add(&mut found, diagnostic));

    let cost =
        outcome.templates.node_count() + outcome.runs.iter().map(|it| it.run.last.record.notes.len()).sum::<usize>();
    for file in outcome.files.iter().take(1 + MAX_VISITS / (1 + cost)).filter(|_| !outcome.runs.is_empty()) {
        let outline = outcome.outline(file);
        let scenes = outcome.runs.iter().map(|run| examiner.scene(file, &outline, run));
        let findings = scenes.clone().flat_map(|scene| warnings(case, scene, file));
        let room = MAX_WARNINGS.saturating_sub(found.len());
        for finding in findings.chain(scenes.take(1).flat_map(scope::shadowing)).take(room) {
            add(&mut found, examiner.locate(file, finding));
        }
    }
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
fn as_failure(mut diagnostic: Diagnostic, file: &File) -> Diagnostic {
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
    case: Case<'a>,
    outcome: &'a Outcome,
}

impl<'a> Examiner<'a> {
    fn subject(self, file: &'a File) -> Subject<'a> {
        Subject { scenario: self.case.scenario, task: &self.outcome.task, template: &file.block }
    }

    fn scene(self, file: &'a File, outline: &'a Outline<'a>, FileRun { run, .. }: &'a FileRun) -> Scene<'a> {
        Scene { subject: self.subject(file), outline, run, pass: &run.last }
    }

    fn locate(self, file: &File, finding: Finding) -> Diagnostic {
        finding.locate(&file.block.source, self.case.locator)
    }

    fn failure(self, run: &FileRun) -> Option<Diagnostic> {
        let error = run.run.last.error.as_deref()?;
        let file = self.outcome.file_of(&error.source)?;
        let outline = self.outcome.outline(file);
        let mut diagnostic = self.locate(file, explain_fault(self.case, self.scene(file, &outline, run), error));
        diagnostic.message = (!is_wadis_own(error)).then(|| error.to_string());
        if file.name != run.file.name {
            let place = run.file.block.source.locate(Span::default()).and_then(|top| self.case.locator.place(&top));
            diagnostic.related.push(Related { title: "It fails while this file renders".into(), place, pointer: None });
        }
        Some(as_failure(diagnostic, &run.file))
    }

    /// Definitions that differ from one of the same name in another file.
    fn defined_twice(self) -> Vec<Diagnostic> {
        let mut first = BTreeMap::new();
        let mut clashes = Vec::new();
        for file in self.outcome.files.iter().filter(|file| !file.is_after_run()) {
            for (name, span, body) in syntax::definitions(&file.text) {
                let &mut (other, other_span, other_body) = first.entry(name).or_insert((file, span, body));
                if other.path != file.path && other_body.trim() != body.trim() && clashes.len() < MAX_PER_CHECK {
                    let help = "nomad-pack parses the files in no fixed order and the last definition counts, so the \
                                output can change from run to run. Give each a name of its own.";
                    let finding = DEFINED_TWICE.at(span, format!("{} is defined in two files", code(name)), help);
                    let mut diagnostic = self.locate(file, finding);
                    let place = other.block.source.locate(other_span).and_then(|it| self.case.locator.place(&it));
                    diagnostic.related.push(Related { title: "The other definition".into(), place, pointer: None });
                    add(&mut clashes, diagnostic);
                }
            }
        }
        clashes
    }
}

/// A finding of a shared check, in a pack's words.
pub(super) fn reworded(mut finding: Finding) -> Finding {
    let Diagnostic { code, help, .. } = &mut finding.diagnostic;
    let own = HELP_IN_A_PACK.iter().find(|(shared, _)| shared == code);
    *help = own.map_or_else(|| library::respelled(help).replace("Nomad's", "nomad-pack's"), |(_, own)| (*own).into());
    finding
}

fn explain_fault(case: Case<'_>, scene: Scene<'_>, error: &ExecError) -> Finding {
    let particular = context::explain(case, scene, error).or_else(|| calls::explain(case, scene, error));
    particular.unwrap_or_else(|| {
        let cause = fields::cause_of_nothing(scene, error).filter(|_| !matches!(error.fault, Fault::Limit(_)));
        reworded(cause.unwrap_or_else(|| checks::explain_plainly(scene, error)))
    })
}

fn warnings<'a>(case: Case<'a>, scene: Scene<'a>, file: &'a File) -> impl Iterator<Item = Finding> {
    let noted = scene.pass.record.notes.iter().filter_map(move |(node, note)| {
        let site = scene.outline.site(*node)?;
        match note {
            Note::AbsentKey { map, .. } if *map.ty() == wadi_pack::context::CONTEXT => {
                context::absent_key(case, &Lookup::noted(scene, site, note)?)
            }
            Note::AbsentKey { .. } => fields::absent_key(&Lookup::noted(scene, site, note)?).map(reworded),
            // What `outputs.tpl` prints is for people to read.
            Note::Printed(value) => printed(scene, site, value).filter(|_| !file.is_after_run()),
            Note::Misprint(misprint) => Some(reworded(printing::misprint(scene, site, misprint))),
        }
    });
    scene.outline.sites.iter().filter_map(move |site| calls::surprise(case, scene, *site)).chain(noted)
}

fn printed<'a>(scene: Scene<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    // A null prints as nothing, and a list of at most one number or boolean happens to be HCL.
    let is_harmless = |list: &wadi_template::List| {
        list.len() < 2 && list.iter().all(|item| item.as_str().is_none() && item.as_map().is_none())
    };
    let finding = printing::printed(scene, site, Some(value).filter(|value| !value.is_nil())?)?;
    Some(reworded(finding).sure(!value.as_list().is_some_and(is_harmless)))
}
