//! Maps and lists whose members can be added, renamed and deleted.

use std::collections::BTreeMap;
use std::rc::Rc;

use gloo::utils::document;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use super::stable_rows::StableRows;
use super::{Form, Part, input};
use crate::shared::Shared;
use crate::state::{Action, Target};
use crate::ui::{Icon, button, icon_button};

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
    pub(crate) name: &'a str,
    /// Empty in a list, whose members hold their own names.
    pub(crate) rename: Html,
    pub(crate) delete: Html,
}

impl<'a, V: 'static> Part<'a, BTreeMap<String, V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let pinned = self.form.pinned_step(&self.handle.pointer).filter(|name| self.value.contains_key(name));
        let names = self.value.keys().map(String::as_str);
        let (shown, total) = self.form.choose(
            &mut names.clone(),
            kind.filtered,
            names.clone().position(|name| Some(name) == pinned.as_deref()),
        );
        let members = self.value.iter().enumerate().filter(|(index, _)| shown.binary_search(index).is_ok());
        let taken = Shared::new(names.map(str::to_owned).collect::<Vec<_>>());
        let rows: Vec<_> =
            members.map(|(_, (name, value))| (name.clone(), draw(self.row(&kind, name, value, &taken)))).collect();

        let (handle, Kind { noun, fresh, .. }) = (self.handle.clone(), kind);
        let add = Callback::from(move |_| {
            let name = unused_name(noun, &taken);
            let pointer = handle.pointer_to(&name);
            handle.edit(move |map| drop(map.insert(name, fresh())));
            handle.session.send(Action::Reveal(Target::Pointer(pointer)));
        });
        self.form.collection(&self.handle.pointer, noun, html! { <StableRows {rows} {pinned} /> }, total, add)
    }

    /// Rows of a name and one control, which `control` draws given its label.
    pub(crate) fn pairs(&self, kind: Kind<V>, control: fn(&Part<'a, V>, String) -> Html) -> Html {
        self.rows(kind, &|Row { part, name, rename, delete }| {
            pair(&part.handle.pointer, rename, control(&part, format!("Value of {name}")), delete)
        })
    }

    fn row(&self, kind: &Kind<V>, name: &'a str, value: &'a V, taken: &Shared<Vec<String>>) -> Row<'a, V> {
        let key: Rc<str> = name.into();
        let (handle, old, taken) = (self.handle.clone(), key.clone(), taken.clone());
        let accept = Callback::from(move |new: String| {
            if new.is_empty() {
                return Err("Type a name.".to_owned());
            }
            if new != *old && taken.contains(&new) {
                return Err("This name is taken.".to_owned());
            }
            let (from, to) = (old.clone(), new.clone());
            handle.typed(move |map| drop(map.remove(&*from).map(|value| map.insert(to, value))));
            handle.session.send(Action::Pin(handle.pointer_to(&new)));
            Ok(new)
        });
        let deleted = key.clone();
        Row {
            name,
            rename: input(&format!("Name of {}", kind.noun), "", false, name.to_owned(), accept),
            delete: delete_button(kind.noun, name, self.handle.on_click(move |map| drop(map.remove(&*deleted)))),
            part: self.within(Some(name), value, move |map| map.get_mut(&*key)),
        }
    }
}

impl Part<'_, BTreeMap<String, String>> {
    pub(crate) fn text_pairs(&self, noun: &'static str) -> Html {
        self.pairs(Kind::inner(noun), |value, label| value.long_input(&label))
    }
}

impl<'a, V: 'static> Part<'a, Vec<V>> {
    pub(crate) fn rows(&self, kind: Kind<V>, name_of: fn(&V) -> &str, draw: &dyn Fn(Row<'a, V>) -> Html) -> Html {
        let pinned = self.form.pinned_step(&self.handle.pointer).and_then(|step| step.parse().ok());
        let (shown, total) = self.form.choose(&mut self.value.iter().map(name_of), kind.filtered, pinned);
        let rows = shown.into_iter().filter_map(|index| {
            let value = self.value.get(index)?;
            let name = name_of(value);
            let remove = self.handle.on_click(move |list| drop((index < list.len()).then(|| list.remove(index))));
            let row = Row {
                part: self.item(index, value),
                name,
                rename: Html::default(),
                delete: delete_button(kind.noun, name, remove),
            };
            Some(html! { <key={index}>{draw(row)}</> })
        });

        let (handle, next, fresh) = (self.handle.clone(), self.value.len(), kind.fresh);
        let add = Callback::from(move |_| {
            handle.edit(move |list| list.push(fresh()));
            handle.session.send(Action::Reveal(Target::Pointer(handle.pointer_to(&next.to_string()))));
        });
        self.form.collection(&self.handle.pointer, kind.noun, rows.collect(), total, add)
    }

    pub(crate) fn item(&self, index: usize, value: &'a V) -> Part<'a, V> {
        self.within(Some(&index.to_string()), value, move |list| list.get_mut(index))
    }
}

impl Form {
    /// The step by which the pinned pointer goes on from a collection's.
    fn pinned_step(&self, collection: &str) -> Option<String> {
        wadi_stores::pointer::steps(self.pinned.strip_prefix(collection)?)?.into_iter().next()
    }

    /// The positions of the members to draw, in order, and how many pass the filter.
    fn choose(
        &self,
        names: &mut dyn Iterator<Item = &str>,
        filtered: bool,
        pinned: Option<usize>,
    ) -> (Vec<usize>, usize) {
        let everything = !filtered || self.filter.is_empty();
        let (mut shown, mut total) = (Vec::new(), 0);
        for (index, name) in names.enumerate() {
            let passes = everything || name.to_lowercase().contains(&self.filter);
            total += usize::from(passes);
            if passes && total <= self.window.size || pinned == Some(index) {
                shown.push(index);
            }
        }
        (shown, total)
    }

    fn collection(&self, pointer: &AttrValue, noun: &str, rows: Html, total: usize, add: Callback<MouseEvent>) -> Html {
        html! {
            <div class="collection" data-pointer={pointer}>
                {rows}
                {self.window.footer(total)}
                {button("quiet add edits", html! { <>{Icon::ADD.html()}{format!("Add {noun}")}</> }, add)}
            </div>
        }
    }
}

fn pair(pointer: &AttrValue, name: Html, value: Html, delete: Html) -> Html {
    html! { <div class="pair" data-pointer={pointer}>{name}{value}{delete}</div> }
}

fn delete_button(noun: &str, name: &str, delete: Callback<MouseEvent>) -> Html {
    let onclick = delete.reform(|event| {
        focus_add_button();
        event
    });
    icon_button("edits", Icon::DELETE, &format!("Delete {noun} {name}"), Some(onclick))
}

/// Moves the focus from a row that is about to go to the end of its collection.
fn focus_add_button() -> Option<()> {
    let collection = document().active_element()?.closest(".collection").ok()??;
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    collection.last_element_child()?.dyn_ref::<HtmlElement>()?.focus_with_options(&options).ok()
}

fn unused_name(noun: &str, taken: &[String]) -> String {
    let stem = format!("new_{}", noun.replace(' ', "_"));
    let numbered = (2..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}
