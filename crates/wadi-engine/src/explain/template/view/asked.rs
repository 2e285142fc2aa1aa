//! A read of a store, as the template wrote it.

use wadi_reads::{Dependency, Read};
use wadi_stores::{Entry, Stores};
use wadi_template::Span;
use wadi_template::strconv::quote;

use super::{PassView, Site, placeholder};
use crate::explain::problem::Repair;
use crate::explain::problem::words::code;

/// A read, and the places in the template that a fix can change.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub(crate) view: PassView<'a>,
    pub(crate) read: &'a Read,
    pub(crate) head: Option<Site<'a>>,
}

impl<'a> Asked<'a> {
    pub(crate) fn new(view: PassView<'a>, read: &'a Read) -> Self {
        Self { view, read, head: view.outline.command_at(read.span) }
    }

    pub(crate) fn stores(self) -> &'a Stores {
        &self.view.template.scenario().stores
    }

    /// Pays for a search of the stores for what the read may have meant, if there is time left for one.
    pub(crate) fn may_search(self) -> bool {
        let Stores { consul, nomad, vault, .. } = self.stores();
        let compared = match *self.read.dependency {
            Dependency::Key { .. } | Dependency::KeyList { .. } => consul.kv.len(),
            Dependency::Health(_) | Dependency::NomadService { .. } => consul.services.len() + nomad.services.len(),
            Dependency::Variable { .. } | Dependency::VariableList(_) => 0,
            _ => vault.mounts.values().map(|mount| mount.secrets.len()).sum(),
        };
        self.view.template.explainer.effort.affords_search(compared + nomad.variables.len() + vault.mounts.len())
    }

    /// The expression that names what is read.
    pub(crate) fn query(self) -> Option<Site<'a>> {
        let inputs = self.view.outline.inputs(self.head?);
        if matches!(*self.read.dependency, Dependency::NomadService { .. }) { inputs.last() } else { inputs.first() }
            .copied()
    }

    /// Changes a part of the query, in the literal that holds that part.
    pub(crate) fn rewrite(self, old: &str, new: &str) -> Option<Repair> {
        let literals = self.view.outline.upstream(self.query()?).into_iter().filter(|site| site.operand.is_literal());
        let (literal, at) = literals
            .filter_map(|site| Some((site.operand.span, self.view.of(site.operand.span).rfind(old)?)))
            .next()?;
        let quoted = quote(new);
        let span = Span::new(literal.start + at, literal.start + at + old.len());
        Some(Repair::new(format!("Use {}", code(new))).replace(span, &quoted[1..quoted.len() - 1]))
    }

    /// Calls another function with the same arguments.
    pub(crate) fn call_instead(self, function: &str) -> Option<Repair> {
        Some(Repair::using(self.head?.operand.term_span(), function))
    }

    pub(crate) fn creation(self, what: &str) -> Repair {
        Repair::new(format!("Create {what}")).patch(placeholder::entry(self.view, self.read))
    }

    /// What any store has at a path, and a sentence that says how to read it.
    pub(crate) fn elsewhere(self, path: &str) -> Option<(&'static str, Entry)> {
        let Stores { consul, nomad, vault, .. } = self.stores();
        if consul.kv.contains_key(path) {
            return Some(("It is a Consul key, which `key` reads.", Entry::ConsulKey(path.into())));
        }
        if let Some(position) = nomad.variables.iter().position(|variable| variable.path == path) {
            return Some(("It is a Nomad variable, which `nomadVar` reads.", Entry::NomadVariable(position)));
        }
        let secret = vault.mounts.iter().find_map(|(mount, engine)| {
            let inner = path.strip_prefix(mount.as_str()).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path);
            engine.secrets.contains_key(inner).then(|| Entry::VaultSecret { mount: mount.clone(), path: inner.into() })
        })?;
        Some(("It is a Vault secret, which `secret` reads.", secret))
    }
}
