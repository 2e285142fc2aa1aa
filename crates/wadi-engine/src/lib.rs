//! A scenario goes in and a report comes out. The engine does no I/O and reads no clock.
//!
//! ```
//! use wadi_scenario::{Content, Scenario};
//!
//! let report = wadi_engine::render(&Scenario::template(r#"{{ "a,b" | split "," | len }}"#));
//! assert_eq!(report.files["out"], Content::Text("2".into()));
//! ```

mod assist;
mod checks;
mod job;
mod library;
mod pack;
mod problem;
mod session;
mod source;
mod task;
mod template_mode;

pub use assist::{complete, create_missing_data, example_scenario, functions, hover, inspect, view_entry};
use session::{Purpose, Session};
use wadi_scenario::{Report, Scenario};
use wadi_template::Budget;

/// False in the light build that the page starts with. The linker drops all that stands behind a test of this.
const IS_COMPLETE: bool = cfg!(feature = "heavy");

/// Renders a scenario as Nomad would, and explains what is wrong with it.
pub fn render(scenario: &Scenario) -> Report {
    let mut report = Session::new(scenario, Purpose::Render, Budget::default()).evaluate();
    if has_fixes(&report) {
        if !IS_COMPLETE {
            return session::incomplete();
        }
        problem::keep_working_fixes(scenario, &mut report);
    }
    report
}

fn has_fixes(report: &Report) -> bool {
    report.diagnostics.iter().any(|diagnostic| !diagnostic.fixes.is_empty()) || report.jobs.values().any(has_fixes)
}
