//! Maps and lists whose members can be added, renamed and deleted.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use wadi_scenario::Scenario;
use yew::prelude::*;

use super::Part;
use super::members::{Change, Members};
use super::stable_rows::Member;

/// What the members of a collection are.
pub(crate) struct Kind<V> {
    /// Such as `key`, for "Add key".
    noun: &'static str,
    /// Whether the form's filter applies, as it does to a store's entries but not to what is inside them.
    filtered: bool,
    fresh: Rc<dyn Fn(&Scenario) -> V>,
    suggested_name: Option<String>,
}

impl<V: Default + 'static> Kind<V> {
    pub(crate) fn inner(noun: &'static str) -> Self {
        Self { noun, filtered: false, fresh: Rc::new(|_| V::default()), suggested_name: None }
    }

    pub(crate) fn entry(noun: &'static str) -> Self {
        Self { filtered: true, ..Self::inner(noun) }
    }

    /// Sets what a new member is. It must not collide with anything in the scenario.
    pub(crate) fn fresh(self, fresh: impl Fn(&Scenario) -> V + 'static) -> Self {
        Self { fresh: Rc::new(fresh), ..self }
    }

    /// Sets what a map's new member is called, unless that name is taken.
    pub(crate) fn named(self, suggested_name: Option<&str>) -> Self {
        Self { suggested_name: suggested_name.map(str::to_owned), ..self }
    }
}

/// One member of a collection, with its controls.
pub(crate) struct Row<'a, V> {
    pub(crate) part: Part<'a, V>,
    pub(crate) index: usize,
    pub(crate) name: &'a str,
    /// Empty in a list, whose members hold their own names.
    pub(crate) rename: Html,
    pub(crate) delete: Html,
}

impl<'a, V: 'static> Part<'a, BTreeMap<String, V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let members = self.members(kind, self.value.keys().map(String::as_str).collect(), None, change_map);
        members.draw(&|index, name, rename, delete| {
            let Some((name, value)) = self.value.get_key_value(name) else { return Html::default() };
            let key = name.clone();
            let part = self.within(Some(name), value, move |map| map.get_mut(&key));
            draw(Row { part, index, name, rename, delete })
        })
    }

    /// Rows of a name and one control, which `control` draws given its label.
    pub(crate) fn pairs(&self, kind: Kind<V>, control: fn(&Part<'a, V>, String) -> Html) -> Html {
        self.rows(kind, &|Row { part, name, rename, delete, .. }| {
            pair(&part.handle.pointer, rename, control(&part, format!("Value of {name}")), delete)
        })
    }
}

fn change_map<V>(map: &mut BTreeMap<String, V>, change: Change, fresh: V) {
    let mut take = |index| map.keys().nth(index).cloned().and_then(|name| map.remove(&name));
    let (name, value) = match change {
        Change::Add(name) => (name, Some(fresh)),
        Change::Rename(index, name) => (name, take(index)),
        Change::Delete(index) => return drop(take(index)),
    };
    map.extend(value.map(|value| (name, value)));
}

impl Part<'_, BTreeMap<String, String>> {
    /// Pairs whose values are nearly always one line.
    pub(crate) fn text_pairs(&self, noun: &'static str) -> Html {
        self.pairs(Kind::inner(noun), |value, label| value.value_input(&label))
    }

    /// Pairs whose values may well have many lines.
    pub(crate) fn long_pairs(&self, noun: &'static str) -> Html {
        self.pairs(Kind::inner(noun), |value, label| value.long_input(&label))
    }
}

impl<'a, V: Serialize + 'static> Part<'a, Vec<V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, name_of: fn(&V) -> &str, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let likeness = |index| self.likeness(index);
        let members = self.members(kind, self.value.iter().map(name_of).collect(), Some(&likeness), change_list);
        members.draw(&|index, _, rename, delete| {
            draw(Row { part: self.item(index), index, name: name_of(&self.value[index]), rename, delete })
        })
    }

    /// Rows that bring their own controls, for the members at the given positions.
    pub(crate) fn own_rows(&self, positions: impl Iterator<Item = usize>, draw: &dyn Fn(usize) -> Html) -> Html {
        let rows =
            positions.map(|index| (Member { step: index.to_string(), likeness: self.likeness(index) }, draw(index)));
        self.form.stable_rows(&self.handle.pointer, false, self.value.len(), rows.collect())
    }

    pub(crate) fn item(&self, index: usize) -> Part<'a, V> {
        self.within(Some(&index.to_string()), &self.value[index], move |list| list.get_mut(index))
    }

    fn likeness(&self, index: usize) -> String {
        serde_json::to_string(&self.value[index]).unwrap_or_default()
    }
}

fn change_list<V>(list: &mut Vec<V>, change: Change, fresh: V) {
    match change {
        Change::Add(_) => list.push(fresh),
        Change::Delete(index) if index < list.len() => drop(list.remove(index)),
        _ => {}
    }
}

impl<T: 'static> Part<'_, T> {
    fn members<'b, V: 'static>(
        &'b self,
        Kind { noun, filtered, fresh, suggested_name }: Kind<V>,
        names: Vec<&'b str>,
        likeness: Option<&'b dyn Fn(usize) -> String>,
        apply: fn(&mut T, Change, V),
    ) -> Members<'b> {
        let handle = self.handle.clone();
        let apply = Rc::new(move |all: &mut Scenario, change| {
            let fresh = fresh(all);
            handle.lift(move |it| apply(it, change, fresh))(all);
        });
        Members {
            form: self.form,
            pointer: &self.handle.pointer,
            noun,
            filtered,
            names,
            suggested_name,
            likeness,
            apply,
        }
    }
}

fn pair(pointer: &AttrValue, name: Html, value: Html, delete: Html) -> Html {
    html! { <div class="pair" data-pointer={pointer}>{name}{value}{delete}</div> }
}
