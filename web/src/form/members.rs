//! Draws a collection without knowing the type of its members, so that this code is in the page only once.

use std::rc::Rc;

use wadi_scenario::Scenario;
use wadi_stores::pointer::steps;
use yew::prelude::*;

use super::stable_rows::{Listing, Member, StableRows};
use super::{Form, focus, pointer_to};
use crate::shared::Shared;
use crate::state::{Action, Target};
use crate::ui::{Icon, Shape, Streak, icon_and_text, icon_button};

/// What can be done to the member at a position.
pub(super) enum Change {
    /// In a map, under this name.
    Add(String),
    Rename(usize, String),
    Delete(usize),
}

type Apply = Rc<dyn Fn(&mut Scenario, Change)>;

pub(super) struct Members<'a> {
    pub(super) form: &'a Form,
    pub(super) pointer: &'a AttrValue,
    pub(super) noun: &'static str,
    pub(super) filtered: bool,
    pub(super) names: Vec<&'a str>,
    pub(super) suggested_name: Option<String>,
    /// A list's member as text, by its position. A map has none.
    pub(super) likeness: Option<&'a dyn Fn(usize) -> String>,
    pub(super) apply: Apply,
}

impl Members<'_> {
    /// `row` gets a member's position, its name, and its controls to rename and delete it.
    pub(super) fn draw(&self, row: &dyn Fn(usize, &str, Html, Html) -> Html) -> Html {
        let (shown, passing) = self.choose();
        let taken = Shared::new(self.names.iter().filter(|_| self.is_map()).map(|name| name.to_string()).collect());
        let rows = shown.into_iter().map(|index| {
            let rename = if self.is_map() { self.rename_input(index, &taken) } else { Html::default() };
            let step = self.step(index);
            let likeness = self.likeness.map_or_else(|| step.clone(), |likeness| likeness(index));
            (Member { step, likeness }, row(index, self.names[index], rename, self.delete_button(index)))
        });
        html! {
            <div class="collection" data-pointer={self.pointer}>
                {self.form.stable_rows(self.pointer, self.is_map(), self.names.len(), rows.collect())}
                {self.form.paging.footer(passing)}
                {self.add_button()}
            </div>
        }
    }

    fn is_map(&self) -> bool {
        self.likeness.is_none()
    }

    /// What a member adds to the collection's pointer.
    fn step(&self, index: usize) -> String {
        if self.is_map() { self.names[index].to_owned() } else { index.to_string() }
    }

    /// The positions of the members to draw, and how many pass the filter.
    fn choose(&self) -> (Vec<usize>, usize) {
        let Form { filter, paging, .. } = self.form;
        let pinned = self.form.pinned_in(self.pointer).and_then(|step| {
            if self.is_map() { self.names.binary_search(&step.as_str()).ok() } else { step.parse().ok() }
        });
        let (mut shown, mut passing) = (Vec::new(), 0);
        for (index, name) in self.names.iter().enumerate() {
            let passes = !self.filtered || filter.is_empty() || name.to_ascii_lowercase().contains(filter);
            passing += usize::from(passes);
            if passes && passing <= paging.size || pinned == Some(index) {
                shown.push(index);
            }
        }
        (shown, passing)
    }

    fn rename_input(&self, index: usize, taken: &Shared<Vec<String>>) -> Html {
        let (session, apply, pointer) = (self.form.session.clone(), self.apply.clone(), self.pointer.clone());
        let taken = taken.clone();
        let accept = Callback::from(move |(name, streak): (String, Streak)| {
            if name.is_empty() {
                return Err("Type a name.".to_owned());
            }
            if taken.binary_search(&name).is_ok_and(|found| found != index) {
                return Err("This name is taken.".to_owned());
            }
            let (apply, change) = (apply.clone(), Change::Rename(index, name.clone()));
            streak.store(&session, &pointer_to(&pointer, &name), move |scenario| apply(scenario, change));
            Ok(name)
        });
        let (label, name) = (format!("Name of {}", self.noun), self.step(index));
        self.form.input(pointer_to(self.pointer, &name).into(), &label, "", Shape::Name, name, accept)
    }

    fn delete_button(&self, index: usize) -> Html {
        let (session, apply) = (self.form.session.clone(), self.apply.clone());
        let pointer = pointer_to(self.pointer, &self.step(index));
        let delete = Callback::from(move |click| {
            focus::leave_row(&click);
            let apply = apply.clone();
            session.send(Action::edit(move |scenario| apply(scenario, Change::Delete(index))));
            session.send(Action::Pin(pointer.clone()));
        });
        icon_button("remove edits", Icon::DELETE, &format!("Delete {} {}", self.noun, self.names[index]), Some(delete))
    }

    fn add_button(&self) -> Html {
        let step = if self.is_map() { self.unused_name() } else { self.names.len().to_string() };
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
        let numbered = (1..).map(|number| format!("{}_{number}", self.noun.replace(' ', "_")));
        let mut names = self.suggested_name.clone().into_iter().chain(numbered);
        names.find(|name| self.names.binary_search(&name.as_str()).is_err()).unwrap_or_default()
    }
}

impl Form {
    /// The step to the member of a collection that is being worked on.
    fn pinned_in(&self, collection: &str) -> Option<String> {
        steps(self.pinned.strip_prefix(collection)?)?.into_iter().next()
    }

    /// Draws rows, each followed by what the engine has to say about it.
    pub(super) fn stable_rows(&self, collection: &str, is_map: bool, total: usize, rows: Vec<(Member, Html)>) -> Html {
        let remarked = |(member, row): (Member, Html)| {
            let remarks = self.remarks.at(&pointer_to(collection, &member.step));
            (member, html! { <>{row}{remarks}</> })
        };
        let (members, rows): (_, Vec<_>) = rows.into_iter().map(remarked).unzip();
        html! { <StableRows listing={Listing { is_map, members, total, pinned: self.pinned_in(collection) }} {rows} /> }
    }
}
