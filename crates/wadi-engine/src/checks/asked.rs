//! A read of a store, as the template wrote it.

use wadi_reads::{Dependency, Read};
use wadi_stores::{Entry, Stores};
use wadi_template::Span;
use wadi_template::strconv::quote;

use super::outline::Site;
use super::placeholder;
use super::scene::Scene;
use crate::problem::Repair;
use crate::problem::words::code;

/// A read, and the places in the template that a fix can change.
#[derive(Clone, Copy)]
pub(super) struct Asked<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) read: &'a Read,
    pub(super) head: Option<Site<'a>>,
}

impl<'a> Asked<'a> {
    pub(super) fn new(scene: Scene<'a>, read: &'a Read) -> Self {
        Self { scene, read, head: scene.outline.command_at(read.span) }
    }

    pub(super) fn stores(self) -> &'a Stores {
        &self.scene.subject.scenario.stores
    }

    /// The expression that names what is read.
    pub(super) fn query(self) -> Option<Site<'a>> {
        let inputs = self.scene.outline.inputs(self.head?);
        if matches!(*self.read.dependency, Dependency::NomadService { .. }) { inputs.last() } else { inputs.first() }
            .copied()
    }

    /// Changes a part of the query, in the literal that holds that part.
    pub(super) fn rewrite(self, old: &str, new: &str) -> Option<Repair> {
        let literals = self.scene.outline.upstream(self.query()?).into_iter().filter(|site| site.operand.is_literal());
        let (literal, at) = literals
            .filter_map(|site| Some((site.operand.span, self.scene.of(site.operand.span).rfind(old)?)))
            .next()?;
        let quoted = quote(new);
        let span = Span::new(literal.start + at, literal.start + at + old.len());
        Some(Repair::new(format!("Use {}", code(new))).replace(span, &quoted[1..quoted.len() - 1]))
    }

    /// Calls another function with the same arguments.
    pub(super) fn call_instead(self, function: &str) -> Option<Repair> {
        Some(Repair::using(self.head?.operand.term_span(), function))
    }

    pub(super) fn creation(self, what: &str) -> Repair {
        Repair::new(format!("Create {what}")).patch(placeholder::entry(self.scene, self.read))
    }

    /// What any store has at a path, and a sentence that says how to read it.
    pub(super) fn elsewhere(self, path: &str) -> Option<(&'static str, Entry)> {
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
