//! The problems that are about an entry or a setting itself, which the forms show at its row.

use wadi_scenario::{Report, Severity};
use yew::prelude::*;

use crate::analysis::first_diagnostics;
use crate::pointers::is_within;
use crate::problems::severity_look;
use crate::ui;

#[derive(Clone, PartialEq)]
struct Remark {
    pointer: String,
    severity: Severity,
    title: String,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Remarks(Vec<Remark>);

impl Remarks {
    pub(crate) fn new(report: &Report) -> Self {
        let mut remarks = Vec::new();
        for problem in first_diagnostics(report) {
            // One with a place in a file is mended there, unless the row's own text is at fault.
            let is_own = |pointer: &&String| {
                problem.place.is_none() || is_within(pointer, "/placement") || is_within(pointer, "/vars")
            };
            let pointers = problem.pointer.iter().chain(problem.related.iter().flat_map(|related| &related.pointer));
            for pointer in pointers.filter(is_own) {
                let remark =
                    Remark { pointer: pointer.clone(), severity: problem.severity, title: problem.title.clone() };
                if !remarks.contains(&remark) {
                    remarks.push(remark);
                }
            }
        }
        Self(remarks)
    }

    pub(crate) fn at(&self, pointer: &str) -> Html {
        let draw = |Remark { severity, title, .. }: &Remark| {
            let (word, icon) = severity_look(*severity);
            html! { <p class={classes!("remark", word)}>{icon.html()}<span>{ui::prose(title)}</span></p> }
        };
        self.0.iter().filter(|remark| remark.pointer == pointer).map(draw).collect()
    }
}
