//! A template's passes, and the origin of its output.

use std::collections::BTreeMap;

use wadi_reads::ReadState;
use wadi_scenario::assist::{self, Inspection, Piece, TemplateTrace};
use wadi_scenario::{Place, Scenario};
use wadi_template::format::preview;
use wadi_template::{Budget, Span, Write};

use super::{PREVIEW, pack, traced};
use crate::run::TaskTemplate;
use crate::run::template::{Ending, KEPT_OUTPUT, Pass, TemplateRun, opening};
use crate::source::{Locator, MappedText};

pub(super) const MAX_PIECES: usize = 5_000;
const MAX_POINTERS_PER_PIECE: usize = 20;
/// The last pass lists all its reads, since they decide which entries count as read.
const MAX_EARLIER_READS: usize = 200;

/// Each template's passes, and what made each piece of its output.
pub fn inspect(scenario: &Scenario) -> Inspection {
    let (evaluation, locator) = (traced(scenario, &mut Budget::default()), &Locator::new(&scenario.files));
    let trace = |template: TaskTemplate<'_>| {
        let tracer = Tracer { run: template.run, source: &template.source(), locator, pointers: BTreeMap::new() };
        tracer.trace(template.job.map(|job| job.name.clone()))
    };
    let rendered = evaluation.pack().and_then(|pack| pack.rendered());
    let of_pack = rendered.into_iter().flat_map(|rendered| pack::traces(rendered, scenario, locator));
    Inspection { templates: of_pack.chain(evaluation.task_templates().into_iter().map(trace)).collect() }
}

struct Tracer<'a> {
    run: &'a TemplateRun,
    source: &'a MappedText,
    locator: &'a Locator<'a>,
    /// By the place of a read in the last pass, the entries that answered it.
    pointers: BTreeMap<usize, Vec<String>>,
}

impl Tracer<'_> {
    fn place(&self, span: Span) -> Option<Place> {
        self.locator.place_in(self.source, span)
    }

    fn trace(mut self, job: Option<String>) -> TemplateTrace {
        let run = self.run;
        let mut passes: Vec<_> = run.earlier.iter().map(|pass| self.pass(pass, false)).collect();
        let mut last = self.pass(&run.last, true);
        if let Ending::Unparsed(error) = &run.ending {
            (last.error, last.error_place) = (Some(error.to_string()), self.place(error.span));
        }
        passes.push(last);
        let writes = run.last.record.writes.iter().filter(|write| !write.output.is_empty()).take(MAX_PIECES);
        let pieces = writes.filter_map(|write| self.piece(write)).collect();
        TemplateTrace { output: run.block.output.clone(), job, passes, pieces }
    }

    fn pass(&self, pass: &Pass, is_last: bool) -> assist::Pass {
        let reads = &self.run.reads;
        let describe = |read: &wadi_reads::Read| assist::Read {
            dependency: read.dependency.to_string(),
            state: match read.state {
                ReadState::Received => assist::ReadState::Received,
                _ if is_last && reads.problem(read).is_some() => assist::ReadState::Missing,
                ReadState::Pending => assist::ReadState::Pending,
                ReadState::Missing => assist::ReadState::Missing,
            },
            received: preview(&read.value, PREVIEW),
            pointers: if is_last || read.state == ReadState::Received { reads.pointers(read) } else { Vec::new() },
            place: self.place(read.span),
        };
        assist::Pass {
            reads: pass.reads.iter().take(if is_last { usize::MAX } else { MAX_EARLIER_READS }).map(describe).collect(),
            output: opening(&pass.output, KEPT_OUTPUT).to_vec().into(),
            error: pass.error.as_ref().map(ToString::to_string),
            error_place: pass.error.as_ref().and_then(|error| self.place(error.span)),
        }
    }

    fn piece(&mut self, write: &Write) -> Option<Piece> {
        let run = self.run;
        let mut pointers = Vec::new();
        for origin in run.last.record.origins(write) {
            let read = run.last.reads.get(origin.mark)?;
            match origin.element.and_then(|element| run.reads.element_entry(read, element)) {
                Some(entry) => pointers.push(entry.pointer()),
                None => {
                    let all = self.pointers.entry(origin.mark).or_insert_with(|| run.reads.pointers(read));
                    pointers.extend(all.iter().take(MAX_POINTERS_PER_PIECE).cloned());
                }
            }
        }
        pointers.dedup();
        let (start, end, is_action) = (write.output.start, write.output.end, write.node.is_some());
        Some(Piece { start, end, place: self.place(write.span)?, is_action, pointers })
    }
}
