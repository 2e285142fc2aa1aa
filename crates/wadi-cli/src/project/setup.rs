//! What one section of a project file gives to the inputs that it covers.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use wadi_scenario::{Diagnostic, Severity};

use crate::fields::Fields;

/// Whether a line of the project file has had any effect.
pub(crate) struct Usage {
    pub(crate) line: usize,
    /// What to say if it has not.
    pub(crate) complaint: String,
    is_used: Cell<bool>,
}

impl Usage {
    pub(super) fn new(line: usize, complaint: String) -> Self {
        Self { line, complaint, is_used: Cell::new(false) }
    }

    pub(crate) fn note(&self) {
        self.is_used.set(true);
    }

    pub(super) fn is_used(&self) -> bool {
        self.is_used.get()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Setup {
    pub(crate) stores: Option<Vec<PathBuf>>,
    pub(crate) var_files: Option<Vec<PathBuf>>,
    pub(crate) var_sources: Option<Vec<String>>,
    pub(crate) deny_warnings: Option<bool>,
    /// Each goes only to an input that declares it.
    pub(crate) vars: BTreeMap<String, (String, Rc<Usage>)>,
    /// By their names in the scenario.
    pub(crate) files: BTreeMap<String, PathBuf>,
    /// The scenario's own settings.
    pub(crate) fields: Fields,
    pub(super) allowed: Vec<(String, Rc<Usage>)>,
}

impl Setup {
    /// Tables are merged and allowed codes added. Anything else is replaced.
    pub(super) fn overridden_by(mut self, later: &Self) -> Self {
        let later = later.clone();
        self.stores = later.stores.or(self.stores);
        self.var_files = later.var_files.or(self.var_files);
        self.var_sources = later.var_sources.or(self.var_sources);
        self.deny_warnings = later.deny_warnings.or(self.deny_warnings);
        // A variable that is overridden here has still been spelt right.
        for (name, variable) in later.vars {
            self.vars.insert(name, variable).iter().for_each(|(_, usage)| usage.note());
        }
        self.files.extend(later.files);
        self.fields.merge(&later.fields);
        self.allowed.extend(later.allowed);
        self
    }

    /// A scenario brings its own data and settings.
    pub(crate) fn only_for_reports(self) -> Self {
        Self { allowed: self.allowed, deny_warnings: self.deny_warnings, ..Self::default() }
    }

    /// An error is never allowed, since Nomad would fail all the same.
    pub(crate) fn allows(&self, diagnostic: &Diagnostic) -> bool {
        let matching = self.allowed.iter().filter(|(code, _)| *code == diagnostic.code);
        diagnostic.severity != Severity::Error && matching.inspect(|(_, usage)| usage.note()).count() > 0
    }
}
