//! Tuples, objects and `for`.

use std::collections::BTreeMap;

use crate::error::quote;
use crate::syntax::{For, Loop, Node};
use crate::{Error, Expr, Result, Scope, Type, Value};

pub(super) fn tuple(items: &[Expr], scope: &Scope) -> Result<Value> {
    items.iter().map(|item| item.evaluate(scope)).collect::<Result<_>>().map(Value::tuple)
}

pub(super) fn object(pairs: &[(Expr, Expr)], scope: &Scope) -> Result<Value> {
    let mut entries = BTreeMap::new();
    for (key, value) in pairs {
        let name = match (key.as_keyword(), key.node()) {
            (Some(word), _) => word.into(),
            (_, Node::Access(root, steps))
                if root.as_keyword().is_some() && steps.iter().all(|step| step.is_constant()) =>
            {
                let detail = "If this expression is intended to be a reference, wrap it in parentheses. If it's instead \
                              intended as a literal name containing periods, wrap it in quotes to create a string literal.";
                return Err(Error::evaluation(key.span(), "Ambiguous attribute key", detail));
            }
            _ => key.evaluate(scope)?,
        };
        let item = value.evaluate(scope)?;
        match key.coerce(&name, &Type::String, scope, "Incorrect key type", "Can't use this value as a key")? {
            Value::String(name) => entries.insert(name.to_string(), item),
            _ => return Err(Error::evaluation(value.span(), "Null value as key", "Can't use a null value as a key.")),
        };
    }
    Ok(Value::mapping(None, entries))
}

/// Calls `body` with the scope of each turn.
pub(super) fn for_each(header: &Loop, scope: &Scope, body: &mut dyn FnMut(&Scope) -> Result<()>) -> Result<()> {
    let (collection, span) = (header.collection.evaluate(scope)?, header.collection.span());
    let Some(pairs) = collection.pairs() else {
        let (summary, what) = match collection {
            Value::Null(_) => ("Iteration over null value", "A null value".to_owned()),
            _ => ("Iteration over non-iterable value", format!("A value of type {}", collection.type_of())),
        };
        let detail = format!("{what} cannot be used as the collection in a 'for' expression.");
        return Err(Error::evaluation(span, summary, &detail));
    };
    for (key, value) in pairs {
        scope.spend(1 + key.as_text().map_or(0, |_| key.weight()), span)?;
        let outer = header.key.as_ref().map(|name| scope.with(name.clone(), key));
        body(&outer.as_ref().unwrap_or(scope).with(header.value.clone(), value.clone()))?;
    }
    Ok(())
}

pub(super) fn repeat(each: &For, scope: &Scope) -> Result<Value> {
    // HCL tries the condition once beforehand, so one that ignores the elements fails even when there are none.
    if let Some(condition) = &each.condition {
        scope.spend(condition.span().text().len() / 4, condition.span())?;
        let is_bound = |name: &str| *each.header.value == *name || each.header.key.as_deref() == Some(name);
        if !condition.references().iter().any(|used| is_bound(&used.root)) {
            is_wanted(condition, scope)?;
        }
    }
    let mut items = Vec::new();
    let mut groups: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    for_each(&each.header, scope, &mut |scope| {
        if !each.condition.as_ref().map_or(Ok(true), |condition| is_wanted(condition, scope))? {
            return Ok(());
        }
        let Some(key) = &each.key else { return each.value.evaluate(scope).map(|item| items.push(item)) };
        let name = key_of(key, scope)?;
        let item = each.value.evaluate(scope)?;
        if !each.groups && groups.contains_key(&name) {
            let detail = format!(
                "Two different items produced the key {} in this 'for' expression. If duplicates are expected, use the \
                 ellipsis (...) after the value expression to enable grouping by key.",
                quote(&name)
            );
            return Err(Error::evaluation(key.span(), "Duplicate object key", &detail));
        }
        groups.entry(name).or_default().push(item);
        Ok(())
    })?;
    if each.key.is_none() {
        return Ok(Value::tuple(items));
    }
    let merged =
        |mut group: Vec<Value>| if each.groups { Value::tuple(group) } else { group.pop().unwrap_or(Value::NULL) };
    Ok(Value::object(groups.into_iter().map(|(name, group)| (name, merged(group)))))
}

fn is_wanted(condition: &Expr, scope: &Scope) -> Result<bool> {
    const INVALID: &str = "Invalid 'for' condition";
    let value = condition.evaluate(scope)?;
    let wanted = condition.coerce(&value, &Type::Bool, scope, INVALID, "The 'if' clause value is invalid")?;
    let summary = if condition.is_null() { "Condition is null" } else { INVALID };
    let detail = "The value of the 'if' clause must not be null.";
    wanted.as_bool().ok_or_else(|| Error::evaluation(condition.span(), summary, detail))
}

fn key_of(key: &Expr, scope: &Scope) -> Result<String> {
    const INVALID: &str = "Invalid object key";
    scope.spend(2, key.span())?;
    let value = key.evaluate(scope)?;
    let name = key.coerce(&value, &Type::String, scope, INVALID, "The key expression produced an invalid result")?;
    let detail = "Key expression in 'for' expression must not produce a null value.";
    name.as_text().map(ToString::to_string).ok_or_else(|| Error::evaluation(key.span(), INVALID, detail))
}
