//! Answers for an editor. They are computed on request, so a plain render does not pay for them.

mod complete;
mod entry_view;
mod hover;
mod inspect;
mod missing_data;
mod paths;
mod reference;

pub(crate) use complete::choice;
pub use complete::complete;
pub use entry_view::view_entry;
pub use hover::hover;
pub(crate) use hover::hover_in;
pub(crate) use inspect::MAX_PIECES;
pub use inspect::inspect;
pub use missing_data::create_missing_data;
pub use reference::{example_scenario, functions};
use wadi_scenario::Scenario;
use wadi_scenario::assist::Sample;
use wadi_template::format::preview;
use wadi_template::{Budget, Value};

use crate::session::{KeptRun, Purpose, Session};

/// A value is shown up to this many bytes.
const PREVIEW: usize = 300;

/// A session that has run every template of the scenario, and kept the runs.
fn traced(scenario: &Scenario) -> Session<'_> {
    let mut session = Session::new(scenario, Purpose::Assist, Budget::default());
    session.evaluate();
    session
}

/// Takes out the run of the template that was typed at an offset of a file, and gives that offset in its text.
fn take_run_at(session: &mut Session<'_>, file: &str, offset: usize) -> Option<(KeptRun, usize)> {
    let (index, at) = session
        .kept
        .iter()
        .enumerate()
        .find_map(|(index, kept)| Some((index, kept.template.source.offset_of(file, offset)?)))?;
    let kept = session.kept.swap_remove(index);
    let at = kept.template.source.text.floor_char_boundary(at);
    Some((kept, at))
}

fn sample(expression: &str, value: &Value) -> Sample {
    Sample { expression: expression.into(), go_type: value.type_name().into(), value: preview(value, PREVIEW) }
}
