//! A template as a Nomad client renders it for a task.

pub(crate) mod client;
pub(crate) mod env_file;
mod outcome;
mod rendering;
mod run;

use std::cell::LazyCell;
use std::collections::BTreeMap;

pub(crate) use outcome::Outcome;
pub(crate) use rendering::{Rendering, add_to_report};
pub(crate) use run::{Ending, KEPT_OUTPUT, MAX_PASSES, Pass, Run, is_wadis_own, opening};
use wadi_reads::{Access, Files};
use wadi_scenario::Fix;
use wadi_template::Delimiters;

use crate::source::MappedText;

pub(crate) type Variables = BTreeMap<String, String>;

/// What all templates of one task have in common.
pub(crate) struct Task {
    /// What `env` reads: the task's variables, and the node's attributes under their dotted names.
    /// It is worked out on first use, as many templates never ask.
    pub(crate) env: LazyCell<Variables, Box<dyn FnOnce() -> Variables>>,
    pub(crate) access: Access,
    pub(crate) files: Files,
    /// The fix that gives the task a `vault` block.
    pub(crate) grant_vault: Option<Fix>,
}

/// One `template` block, with its paths resolved.
#[derive(Clone)]
pub(crate) struct TemplateBlock {
    pub(crate) source: MappedText,
    /// What Nomad calls it in an error: `(dynamic)`, or the path of its `source`.
    pub(crate) name: String,
    /// As the task sees it.
    pub(crate) destination: String,
    /// Its key in the report's `files`.
    pub(crate) output: String,
    pub(crate) left_delimiter: String,
    pub(crate) right_delimiter: String,
    pub(crate) error_on_missing_key: bool,
    pub(crate) env: bool,
    /// Whether this is no block at all, but a pack's own template, which has other functions.
    pub(crate) in_pack: bool,
    /// The fix that gives the block delimiters other than its own.
    pub(crate) other_delimiters: Option<Fix>,
}

impl TemplateBlock {
    /// A block with only `data` and `destination`.
    pub(crate) fn new(source: MappedText, destination: String, output: String) -> Self {
        Self {
            source,
            name: "(dynamic)".into(),
            destination,
            output,
            left_delimiter: String::new(),
            right_delimiter: String::new(),
            error_on_missing_key: false,
            env: false,
            in_pack: false,
            other_delimiters: None,
        }
    }

    pub(crate) fn delimiters(&self) -> Delimiters<'_> {
        Delimiters { left: &self.left_delimiter, right: &self.right_delimiter }.or_default()
    }
}
