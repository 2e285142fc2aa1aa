//! Links what a person points at to its counterparts: output, the action that wrote it, and the entries behind it.

use std::collections::BTreeSet;

use wadi_scenario::Place;
use wadi_scenario::assist::{Inspection, Piece, TemplateTrace};

use crate::editor::ByteRange;
use crate::layout::Pane;
use crate::pointers::is_within;

/// Highlighting more than this at once would show nothing new.
const MAX_PIECES: usize = 2000;

/// One rendered file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct OutputId {
    /// In pack mode, the jobspec whose task gets the file.
    pub(crate) job: Option<String>,
    pub(crate) path: String,
}

impl OutputId {
    pub(crate) fn of(template: &TemplateTrace) -> Self {
        Self { job: template.job.clone(), path: template.output.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Pointing {
    Source { file: String, offset: usize },
    Output { id: OutputId, offset: usize },
    Entry(String),
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Trace {
    pub(crate) places: Vec<Place>,
    pub(crate) outputs: Vec<(OutputId, Vec<ByteRange>)>,
    pub(crate) pointers: BTreeSet<String>,
    /// Where the person is pointing. That pane must not scroll away under the mouse.
    pub(crate) origin: Option<Pane>,
}

impl Trace {
    pub(crate) fn new(inspection: &Inspection, pointing: &Pointing) -> Self {
        let origin = match pointing {
            Pointing::Source { .. } => Pane::Source,
            Pointing::Output { .. } => Pane::Output,
            Pointing::Entry(_) => Pane::Stores,
        };
        let mut trace = Self { origin: Some(origin), ..Self::default() };
        for template in &inspection.templates {
            let id = OutputId::of(template);
            let mut spans = Vec::new();
            for piece in template.pieces.iter().filter(|piece| is_linked(pointing, &id, piece)).take(MAX_PIECES) {
                spans.push(ByteRange { start: piece.start, end: piece.end });
                trace.pointers.extend(piece.pointers.iter().cloned());
                if !trace.places.contains(&piece.place) {
                    trace.places.push(piece.place.clone());
                }
            }
            if !spans.is_empty() {
                trace.outputs.push((id, spans));
            }
        }
        trace
    }

    pub(crate) fn in_source(&self, file: &str) -> Vec<ByteRange> {
        // A mark would replace the element under the mouse, and CodeMirror would then lose its hover.
        let places = self.places.iter().filter(|_| self.origin != Some(Pane::Source));
        places.filter(|place| place.file == file).map(ByteRange::from).collect()
    }

    pub(crate) fn in_output(&self, id: &OutputId) -> Vec<ByteRange> {
        self.outputs.iter().filter(|(output, _)| output == id).flat_map(|(_, spans)| spans).copied().collect()
    }
}

fn is_linked(pointing: &Pointing, output: &OutputId, piece: &Piece) -> bool {
    match pointing {
        // Plain text is left out, or moving over a template would light up most of it.
        Pointing::Source { file, offset } => {
            piece.is_action && (piece.place.start..piece.place.end).contains(offset) && piece.place.file == *file
        }
        Pointing::Output { id, offset } => (piece.start..piece.end).contains(offset) && id == output,
        Pointing::Entry(entry) => piece.pointers.iter().any(|pointer| is_within(pointer, entry)),
    }
}
