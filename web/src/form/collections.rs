//! Maps and lists whose members can be added, renamed and deleted.

use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::utils::document;
use wadi_scenario::Scenario;
use wadi_stores::pointer::steps;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::stable_rows::StableRows;
use super::{Form, Part, input, pointer_to};
use crate::shared::Shared;
use crate::state::{Action, Target};
use crate::ui::{Icon, icon_and_text, icon_button};

/// What the members of a collection are.
pub(crate) struct Kind<V> {
    /// Such as `key`, for "Add key".
    pub(crate) noun: &'static str,
    /// Whether the form's filter applies, as it does to a store's entries but not to what is inside them.
    pub(crate) filtered: bool,
    pub(crate) fresh: fn() -> V,
}

impl<V: Default> Kind<V> {
    pub(crate) fn inner(noun: &'static str) -> Self {
        Self { noun, filtered: false, fresh: V::default }
    }

    pub(crate) fn entry(noun: &'static str) -> Self {
        Self { filtered: true, ..Self::inner(noun) }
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

/// What can be done to the member at a position.
enum Change {
    /// In a map, under this name.
    Add(String),
    Rename(usize, String),
    Delete(usize),
}

type Apply = Rc<dyn Fn(&mut Scenario, Change)>;

/// A collection without the type of its members, so that the code that draws it is in the page only once.
struct Members<'a> {
    form: &'a Form,
    pointer: &'a AttrValue,
    noun: &'static str,
    filtered: bool,
    is_map: bool,
    names: Vec<&'a str>,
    apply: Apply,
}

impl<'a, V: 'static> Part<'a, BTreeMap<String, V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let members = self.members(kind, true, self.value.keys().map(String::as_str).collect(), change_map);
        members.draw(&|index, name, rename, delete| {
            let Some((name, value)) = self.value.get_key_value(name) else { return Html::default() };
            let key = name.clone();
            draw(Row {
                part: self.within(Some(name), value, move |map| map.get_mut(&key)),
                index,
                name,
                rename,
                delete,
            })
        })
    }

    /// Rows of a name and one control, which `control` draws given its label.
    pub(crate) fn pairs(&self, kind: Kind<V>, control: fn(&Part<'a, V>, String) -> Html) -> Html {
        self.rows(kind, &|Row { part, name, rename, delete, .. }| {
            pair(&part.handle.pointer, rename, control(&part, format!("Value of {name}")), delete)
        })
    }
}

fn change_map<V>(map: &mut BTreeMap<String, V>, change: Change, fresh: fn() -> V) {
    let mut take = |index| map.keys().nth(index).cloned().and_then(|name| map.remove(&name));
    let (name, value) = match change {
        Change::Add(name) => (name, Some(fresh())),
        Change::Rename(index, name) => (name, take(index)),
        Change::Delete(index) => return drop(take(index)),
    };
    map.extend(value.map(|value| (name, value)));
}

impl Part<'_, BTreeMap<String, String>> {
    pub(crate) fn text_pairs(&self, noun: &'static str) -> Html {
        self.pairs(Kind::inner(noun), |value, label| value.long_input(&label))
    }
}

impl<'a, V: 'static> Part<'a, Vec<V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, name_of: fn(&V) -> &str, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let members = self.members(kind, false, self.value.iter().map(name_of).collect(), change_list);
        members.draw(&|index, _, rename, delete| {
            let value = &self.value[index];
            draw(Row { part: self.item(index, value), index, name: name_of(value), rename, delete })
        })
    }

    pub(crate) fn item(&self, index: usize, value: &'a V) -> Part<'a, V> {
        self.within(Some(&index.to_string()), value, move |list| list.get_mut(index))
    }
}

fn change_list<V>(list: &mut Vec<V>, change: Change, fresh: fn() -> V) {
    match change {
        Change::Add(_) => list.push(fresh()),
        Change::Delete(index) if index < list.len() => drop(list.remove(index)),
        _ => {}
    }
}

impl<T: 'static> Part<'_, T> {
    fn members<'b, V: 'static>(
        &'b self,
        Kind { noun, filtered, fresh }: Kind<V>,
        is_map: bool,
        names: Vec<&'b str>,
        apply: fn(&mut T, Change, fn() -> V),
    ) -> Members<'b> {
        let reach = self.handle.reach.clone();
        let apply = Rc::new(move |all: &mut Scenario, change| reach(all).map_or((), |it| apply(it, change, fresh)));
        Members { form: self.form, pointer: &self.handle.pointer, noun, filtered, is_map, names, apply }
    }
}

impl Members<'_> {
    /// `row` gets a member's position, its name, and its controls to rename and delete it.
    fn draw(&self, row: &dyn Fn(usize, &str, Html, Html) -> Html) -> Html {
        let pinned = self.pinned();
        let (shown, total) = self.choose(pinned);
        let taken = Shared::new(self.names.iter().filter(|_| self.is_map).map(|name| name.to_string()).collect());
        let rows = shown.into_iter().map(|index| {
            let rename = if self.is_map { self.rename_input(index, &taken) } else { Html::default() };
            (self.step(index), row(index, self.names[index], rename, self.delete_button(index)))
        });
        html! {
            <div class="collection" data-pointer={self.pointer}>
                <StableRows rows={rows.collect::<Vec<_>>()} pinned={pinned.map(|index| self.step(index))} />
                {self.form.paging.footer(total)}
                {self.add_button()}
            </div>
        }
    }

    /// What a member adds to the collection's pointer.
    fn step(&self, index: usize) -> String {
        if self.is_map { self.names[index].to_owned() } else { index.to_string() }
    }

    fn pinned(&self) -> Option<usize> {
        let step = steps(self.form.pinned.strip_prefix(self.pointer.as_str())?)?.into_iter().next()?;
        let index = if self.is_map { self.names.binary_search(&step.as_str()).ok() } else { step.parse().ok() };
        index.filter(|index| *index < self.names.len())
    }

    /// The positions of the members to draw, and how many pass the filter.
    fn choose(&self, pinned: Option<usize>) -> (Vec<usize>, usize) {
        let Form { filter, paging, .. } = self.form;
        let (mut shown, mut total) = (Vec::new(), 0);
        for (index, name) in self.names.iter().enumerate() {
            let passes = !self.filtered || filter.is_empty() || name.to_ascii_lowercase().contains(filter);
            total += usize::from(passes);
            if passes && total <= paging.size || pinned == Some(index) {
                shown.push(index);
            }
        }
        (shown, total)
    }

    fn rename_input(&self, index: usize, taken: &Shared<Vec<String>>) -> Html {
        let (session, apply, pointer) = (self.form.session.clone(), self.apply.clone(), self.pointer.clone());
        let taken = taken.clone();
        let accept = Callback::from(move |name: String| {
            if name.is_empty() {
                return Err("Type a name.".to_owned());
            }
            if taken.binary_search(&name).is_ok_and(|found| found != index) {
                return Err("This name is taken.".to_owned());
            }
            let (apply, change) = (apply.clone(), Change::Rename(index, name.clone()));
            session.send(Action::typing(&pointer, move |scenario| apply(scenario, change)));
            session.send(Action::Pin(pointer_to(&pointer, &name)));
            Ok(name)
        });
        input(&format!("Name of {}", self.noun), "", false, self.step(index), accept)
    }

    fn delete_button(&self, index: usize) -> Html {
        let apply = self.apply.clone();
        let delete = self.form.session.on(move |_| {
            focus_add_button();
            let apply = apply.clone();
            Action::edit(move |scenario| apply(scenario, Change::Delete(index)))
        });
        icon_button("edits", Icon::DELETE, &format!("Delete {} {}", self.noun, self.names[index]), Some(delete))
    }

    fn add_button(&self) -> Html {
        let step = if self.is_map { self.unused_name() } else { self.names.len().to_string() };
        let (session, apply, pointer) =
            (self.form.session.clone(), self.apply.clone(), pointer_to(self.pointer, &step));
        let add = Callback::from(move |_| {
            let (apply, change) = (apply.clone(), Change::Add(step.clone()));
            session.send(Action::edit(move |scenario| apply(scenario, change)));
            session.send(Action::Reveal(Target::Added(pointer.clone())));
        });
        icon_and_text("quiet add edits", Icon::ADD, &format!("Add {}", self.noun), add)
    }

    fn unused_name(&self) -> String {
        let mut names = (1..).map(|number| format!("{}_{number}", self.noun.replace(' ', "_")));
        names.find(|name| self.names.binary_search(&name.as_str()).is_err()).unwrap_or_default()
    }
}

fn pair(pointer: &AttrValue, name: Html, value: Html, delete: Html) -> Html {
    html! { <div class="pair" data-pointer={pointer}>{name}{value}{delete}</div> }
}

/// Moves the focus from a row that is about to go to the end of its collection.
fn focus_add_button() -> Option<()> {
    let collection = document().active_element()?.closest(".collection").ok()??;
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    collection.last_element_child()?.dyn_ref::<HtmlElement>()?.focus_with_options(&options).ok()
}
