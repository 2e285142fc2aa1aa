//! `locals` blocks, whose values may use one another in any order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::mem::take;
use std::rc::Rc;

use wadi_hcl::{Attribute, Content, Error, ErrorKind, Scope, Value};

use crate::{Problem, ProblemKind, Rejection};

const STEPS_PER_ATTEMPT: usize = 16;

type Values = BTreeMap<String, Value>;

struct Local {
    attribute: Attribute,
    /// The other locals that it names, unless it uses `local` as a whole.
    needs: Option<Vec<String>>,
}

impl Local {
    fn new(attribute: Attribute) -> Self {
        let uses = attribute.expr.references().into_iter().filter(|reference| reference.root == "local");
        Self { needs: uses.map(|reference| reference.name).collect(), attribute }
    }

    /// Showing a local only those that it names keeps the time linear.
    fn attempt(&self, known: &Values, scope: &Scope) -> Result<Value, Error> {
        let shown = self.needs.as_ref().map_or(known.len(), Vec::len);
        scope.spend(STEPS_PER_ATTEMPT + 2 * shown, &self.attribute.name_span)?;
        let visible = match &self.needs {
            Some(names) => {
                Value::object(names.iter().filter_map(|name| Some((name.clone(), known.get(name)?.clone()))))
            }
            None => Value::mapping(None, known.clone()),
        };
        self.attribute.expr.evaluate(&scope.with("local", visible))
    }
}

/// The object that `local` stands for.
///
/// Nomad goes through the locals in rounds, and tries again what has failed; `try(local.later, …)` shows that order.
/// Here a local sits out the rounds in which nothing that it needs has changed.
pub(crate) fn evaluate(top: &Content, scope: &Scope) -> Result<Value, Rejection> {
    let mut locals = Vec::new();
    for block in top.blocks_named("locals") {
        locals.extend(block.body.attributes()?.into_iter().map(Local::new));
    }
    let (mut known, mut stuck) = (Values::new(), vec![false; locals.len()]);
    let mut turns: BinaryHeap<_> = (0..locals.len()).map(|position| Reverse((0, position))).collect();
    // The positions of those that wait for a name, or for any.
    let mut waiting: BTreeMap<Option<&str>, Vec<usize>> = BTreeMap::new();
    while let Some(Reverse((round, position))) = turns.pop() {
        let local = &locals[position];
        match local.attempt(&known, scope) {
            Ok(value) => {
                let name = local.attribute.name.as_str();
                known.insert(name.to_owned(), value);
                for key in [Some(name), None] {
                    let woken = waiting.get_mut(&key).map(take).unwrap_or_default();
                    for other in woken.into_iter().filter(|other| take(&mut stuck[*other])) {
                        turns.push(Reverse((round + usize::from(other < position), other)));
                    }
                }
            }
            Err(error) if error.is_limit() => return Err(error.into()),
            Err(_) => {
                stuck[position] = true;
                let mut wait_for = |key| waiting.entry(key).or_default().push(position);
                match &local.needs {
                    Some(names) => names.iter().for_each(|name| wait_for(Some(name.as_str()))),
                    None => wait_for(None),
                }
            }
        }
    }
    let stuck: Vec<_> = locals.iter().zip(stuck).filter(|(_, is)| *is).map(|(local, _)| &local.attribute).collect();
    if stuck.is_empty() {
        return Ok(Value::mapping(None, known));
    }
    Err(explain(&stuck, known, scope))
}

/// The errors that do not just follow from another local's, or else the cycle.
fn explain(stuck: &[&Attribute], known: Values, scope: &Scope) -> Rejection {
    let names: BTreeSet<&str> = stuck.iter().map(|local| local.name.as_str()).collect();
    let locals = Value::mapping(None, known);
    let scope = scope.with("local", locals.clone());
    let is_locals = |value: &Value| matches!((value, &locals), (Value::Mapping(one), Value::Mapping(other)) if Rc::ptr_eq(one, other));
    let (mut causes, mut cycle) = (Vec::new(), None);
    for error in stuck.iter().filter_map(|local| local.expr.evaluate(&scope).err()) {
        match &error.kind {
            ErrorKind::UnknownAttribute { name, of } if is_locals(of) && names.contains(name.as_str()) => {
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
