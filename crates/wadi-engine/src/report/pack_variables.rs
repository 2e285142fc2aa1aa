//! The report's account of how each variable got its value.

use std::collections::BTreeSet;

use wadi_pack::{Offer, Origin, Refusal, Resolved, Variable, VariableId};
use wadi_scenario::{Layer, LayerKind, PackReport, PackVariable, Scenario, SourceReport};
use wadi_stores::{ConsulValue, Entry, Store};

use crate::explain::pack::{LoadedPack, pointer_of};
use crate::source::Locator;

/// A value is shown up to this many bytes.
const MAX_SHOWN: usize = 4_000;

pub(super) fn describe(scenario: &Scenario, resolved: &Resolved, locator: &Locator<'_>) -> PackReport {
    let (loaded, mut report) = (LoadedPack { scenario, resolved, locator }, PackReport::default());
    report.name = resolved.packs.first().map(|root| root.metadata.name.clone()).unwrap_or_default();
    report.variables = resolved.variables().map(|(id, variable)| describe_variable(loaded, id, variable)).collect();
    let source = |(index, url): (usize, &String)| {
        let entries = resolved.sources.get(index).into_iter().flat_map(|fetched| fetched.names());
        let entries: BTreeSet<_> = entries.map(|(_, entry)| entry).collect();
        SourceReport { url: url.clone(), pointers: entries.into_iter().map(Entry::pointer).collect() }
    };
    report.sources = scenario.var_sources.iter().enumerate().map(source).collect();
    report
}

fn describe_variable(loaded: LoadedPack<'_>, id: VariableId, variable: &Variable) -> PackVariable {
    let mut layers: Vec<_> = variable.offers.iter().map(|offer| layer(loaded, variable, offer)).collect();
    if let Some(last) = layers.last_mut() {
        last.won = last.error.is_none();
    }
    PackVariable {
        pack: loaded.resolved.packs[id.pack].id.clone(),
        name: loaded.resolved.flag_name(id),
        type_name: variable.declared_type().map(shown),
        description: variable.description.clone(),
        value: variable.value().map(shown),
        layers,
        place: loaded.place(&variable.header).unwrap_or_default(),
    }
}

fn layer(loaded: LoadedPack<'_>, variable: &Variable, offer: &Offer) -> Layer {
    let (kind, label, span) = match &offer.origin {
        Origin::Default(span) => (LayerKind::Default, "default".to_owned(), Some(span)),
        Origin::Store(index, entry) => {
            let kind = match entry.store() {
                Store::Consul => LayerKind::Consul,
                Store::Vault => LayerKind::Vault,
                Store::Nomad => LayerKind::Nomad,
            };
            (kind, loaded.scenario.var_sources[*index].clone(), None)
        }
        Origin::Env(key) => (LayerKind::Env, key.clone(), None),
        Origin::File { value, .. } => (LayerKind::VarFile, value.source.name().to_owned(), Some(value)),
        Origin::Flag(name) => (LayerKind::Var, format!("--var {name}"), None),
    };
    let text = offer.text.as_deref().map(String::from_utf8_lossy);
    let wire = match &offer.origin {
        Origin::Store(_, Entry::ConsulKey(_)) => offer.text.clone().map(|bytes| ConsulValue(bytes).to_base64()),
        Origin::Store(_, entry) => match &text {
            Some(text) => serde_json::to_string(text.as_ref()).ok(),
            None => loaded.vault_field(entry, &variable.name).map(ToString::to_string),
        },
        _ => None,
    };
    Layer {
        kind,
        label,
        won: false,
        wire: wire.map(shown),
        text: text.map(shown),
        value: offer.value.as_ref().ok().map(shown),
        type_name: offer.value.as_ref().ok().map(|value| shown(value.type_of())),
        error: offer.value.as_ref().err().map(reason),
        pointer: pointer_of(&offer.origin),
        place: span.and_then(|span| loaded.place(span)),
    }
}

fn reason(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Undecodable(why) | Refusal::Mismatch(_, why) => shown(why),
        Refusal::Empty => "only a string may be empty".into(),
        Refusal::NotAString(_) => "the field is not a string".into(),
        Refusal::Untyped => "nomad-pack panics, as the variable has no type".into(),
        Refusal::MixedElements => "nomad-pack panics, as the elements have different types".into(),
        Refusal::Expression(error) => error.detail.clone(),
    }
}

fn shown(value: impl ToString) -> String {
    let text = value.to_string();
    if text.len() <= MAX_SHOWN { text } else { format!("{}…", &text[..text.floor_char_boundary(MAX_SHOWN)]) }
}
