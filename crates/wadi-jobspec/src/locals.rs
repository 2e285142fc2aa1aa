//! `locals` blocks, whose values may use one another in any order.

use std::collections::{BTreeMap, BTreeSet};

use wadi_hcl::{Attribute, Content, Error, ErrorKind, Scope, Value};

use crate::{Problem, ProblemKind, Rejection};

/// A local that has no value yet.
struct Pending {
    attribute: Attribute,
    /// The other locals that it names, unless it uses `local` as a whole.
    needs: Option<Vec<String>>,
}

/// The object that `local` stands for. As in Nomad, what fails is tried again until a whole round brings nothing.
pub(crate) fn evaluate(top: &Content, scope: &Scope) -> Result<Value, Rejection> {
    let mut pending = Vec::new();
    for block in top.blocks_named("locals") {
        for attribute in block.body.attributes()? {
            let uses = attribute.expr.references().into_iter().filter(|reference| reference.root == "local");
            pending.push(Pending { needs: uses.map(|reference| reference.name).collect(), attribute });
        }
    }
    let mut known = BTreeMap::new();
    loop {
        let (before, mut failed) = (pending.len(), Vec::new());
        for local in pending {
            match attempt(&local.attribute, local.needs.as_deref(), &known, scope) {
                Ok(value) => drop(known.insert(local.attribute.name.to_string(), value)),
                Err(error) if error.is_limit() => return Err(error.into()),
                Err(_) => failed.push(local),
            }
        }
        match failed.len() {
            0 => return Ok(Value::mapping(None, known)),
            stuck if stuck == before => return Err(explain(&failed, &known, scope)),
            _ => pending = failed,
        }
    }
}

/// Showing a local only those that it names keeps the time linear.
fn attempt(
    local: &Attribute,
    needs: Option<&[String]>,
    known: &BTreeMap<String, Value>,
    scope: &Scope,
) -> Result<Value, Error> {
    const STEPS_PER_ATTEMPT: usize = 16;
    scope.spend(STEPS_PER_ATTEMPT + 2 * needs.map_or(known.len(), <[String]>::len), &local.name_span)?;
    let visible = match needs {
        Some(names) => Value::object(names.iter().filter_map(|name| Some((name.clone(), known.get(name)?.clone())))),
        None => Value::mapping(None, known.clone()),
    };
    local.expr.evaluate(&scope.with("local", visible))
}

/// The errors that do not just follow from another local's, or else the cycle.
fn explain(stuck: &[Pending], known: &BTreeMap<String, Value>, scope: &Scope) -> Rejection {
    let names: BTreeSet<&str> = stuck.iter().map(|local| local.attribute.name.as_str()).collect();
    let scope = scope.with("local", Value::mapping(None, known.clone()));
    let (mut causes, mut cycle) = (Vec::new(), None);
    for error in stuck.iter().filter_map(|local| local.attribute.expr.evaluate(&scope).err()) {
        match &error.kind {
            ErrorKind::UnknownAttribute { name, .. } if names.contains(name.as_str()) => {
                cycle = Some((name.clone(), error))
            }
            _ => causes.push(error),
        }
    }
    match (Rejection::unless_empty(causes), cycle) {
        (Err(rejection), _) => rejection,
        (Ok(()), Some((name, error))) => {
            Problem::about(ProblemKind::LocalCycle { name }, &error, error.span.as_ref()).into()
        }
        (Ok(()), None) => Error::unplaced(ErrorKind::Evaluation, "Invalid local", "A local has no value.").into(),
    }
}
