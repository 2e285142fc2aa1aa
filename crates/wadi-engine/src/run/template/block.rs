//! What a template is run from.

use std::cell::LazyCell;
use std::rc::Rc;

use wadi_reads::{Access, Files, Sandbox};
use wadi_template::Delimiters;

use crate::dialect::Variables;
use crate::dialect::client::LazyVariables;
use crate::source::MappedText;

/// What all templates of one task can read.
#[derive(Clone)]
pub(crate) struct TaskContext {
    /// The task's variables, and the node's attributes under their dotted names.
    pub(crate) env: Rc<LazyVariables>,
    pub(crate) access: Access,
    pub(crate) files: Files,
    /// None in template mode, where the other files stand in for those of the host.
    pub(crate) sandbox: Option<Sandbox>,
}

impl TaskContext {
    pub(crate) fn new(env: impl FnOnce() -> Variables + 'static, access: Access, files: Files) -> Rc<Self> {
        Rc::new(Self { env: Rc::new(LazyCell::new(Box::new(env))), access, files, sandbox: None })
    }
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
        }
    }

    pub(crate) fn delimiters(&self) -> Delimiters<'_> {
        Delimiters { left: &self.left_delimiter, right: &self.right_delimiter }.or_default()
    }
}
