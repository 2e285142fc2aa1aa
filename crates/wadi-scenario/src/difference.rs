//! The patch that leads from one state of the stores to another.

use wadi_stores::pointer::{Token, steps};
use wadi_stores::{Fields, Json, Stores};

use crate::{PatchOperation, Step};

impl Step {
    /// The step that turns some stores into others, with one operation for each thing that differs.
    pub fn between(title: impl Into<String>, before: &Stores, after: &Stores) -> Self {
        let mut patch = Vec::new();
        compare("/stores", Some(&as_json(before)), Some(&as_json(after)), &mut patch);
        Self::new(title, patch)
    }
}

pub(crate) fn as_json(stores: &Stores) -> Json {
    serde_json::to_string(stores).and_then(|text| text.parse()).unwrap_or_default()
}

/// What a pointer into the stores leads to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    /// One of the stores, or all three. It is left out of the JSON while it is empty, as are the next two.
    Store,
    /// Its members have names that a person chose.
    Map,
    List,
    /// The fields of a Vault secret, or its versions.
    Secret,
    Other,
}

pub(crate) fn shape_of(path: &str) -> Shape {
    let steps = steps(path).unwrap_or_default();
    match steps.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [_] | [_, "consul" | "vault" | "nomad"] => Shape::Store,
        [_, "consul", "kv" | "ca_leaves"]
        | [_, "vault", "mounts" | "replies"]
        | [_, "vault", "mounts", _, "secrets"]
        | [_, "vault", "replies", _, "data"]
        | [_, "nomad", "variables", _, "items"] => Shape::Map,
        [_, "consul" | "nomad", "services"] | [_, "nomad", "variables"] => Shape::List,
        [_, "vault", "mounts", _, "secrets", _] => Shape::Secret,
        _ => Shape::Other,
    }
}

fn compare(path: &str, old: Option<&Json>, new: Option<&Json>, patch: &mut Vec<PatchOperation>) {
    if old == new {
        return;
    }
    let shape = shape_of(path);
    let empty = match shape {
        Shape::Store | Shape::Map => Some(Json::Object(Fields::new())),
        Shape::List => Some(Json::Array(Vec::new())),
        Shape::Secret | Shape::Other => None,
    };
    // Where there is no object yet, or a secret of one version, these names would be taken for positions in a list.
    let looks_listed = |fields: &Fields| ["-", "0", "1"].iter().any(|name| fields.contains_key(*name));
    let is_ambiguous = |fields| (old.is_none() || shape == Shape::Secret) && looks_listed(fields);
    match (old.or(empty.as_ref()), new.or(empty.as_ref())) {
        (Some(Json::Object(was)), Some(Json::Object(is))) if !is_ambiguous(is) => {
            for name in was.keys().chain(is.keys().filter(|name| !was.contains_key(*name))) {
                compare(&format!("{path}/{}", Token(name)), was.get(name), is.get(name), patch);
            }
        }
        (Some(Json::Array(was)), Some(Json::Array(is))) if shape != Shape::Other => compare_lists(path, was, is, patch),
        (Some(only @ Json::Object(fields)), Some(Json::Array(versions)))
            if shape == Shape::Secret && versions.len() > 1 && versions[0] == *only && !looks_listed(fields) =>
        {
            compare_lists(path, &versions[..1], versions, patch);
        }
        (_, Some(value)) => {
            let (path, value) = (path.to_owned(), value.to_string().parse().unwrap_or_default());
            patch.push(match old {
                Some(_) => PatchOperation::Replace { path, value },
                None => PatchOperation::Add { path, value },
            });
        }
        (_, None) => patch.push(PatchOperation::Remove { path: path.to_owned() }),
    }
}

/// Pairs each member with the one that it most resembles, so that a removal does not look like a change of all after it.
fn compare_lists(path: &str, mut old: &[Json], mut new: &[Json], patch: &mut Vec<PatchOperation>) {
    for position in 0.. {
        let at = format!("{path}/{position}");
        let surplus = old.len().saturating_sub(new.len());
        let gone = new.first().map_or(old.len(), |next| best_match(next, old, surplus));
        old[..gone].iter().for_each(|member| compare(&at, Some(member), None, patch));
        old = &old[gone..];
        let Some((next, later)) = new.split_first() else { return };
        match old.split_first() {
            None => compare(&format!("{path}/-"), None, Some(next), patch),
            Some((was, _)) if best_match(was, new, new.len().saturating_sub(old.len())) > 0 => {
                compare(&at, None, Some(next), patch);
            }
            Some((was, rest)) => {
                compare(&at, Some(was), Some(next), patch);
                old = rest;
            }
        }
        new = later;
    }
}

/// The position of what a member has become. It may skip `spare` candidates, or one more to reach its equal.
fn best_match(member: &Json, candidates: &[Json], spare: usize) -> usize {
    let fields = || member.as_object().into_iter().flatten();
    let differences = |other: &Json| fields().filter(|(name, value)| other.get(name) != *value).count();
    let equal = candidates.iter().take(spare + 2).position(|candidate| candidate == member);
    let nearest = || (0..candidates.len().min(spare + 1)).min_by_key(|position| differences(&candidates[*position]));
    equal.or_else(nearest).unwrap_or_default()
}
