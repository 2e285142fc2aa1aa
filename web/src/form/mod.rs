//! Forms over the parts of a scenario. A [`Part`] pairs a value with the way to change it, and draws its controls.

mod collections;
mod encoded;
pub(crate) mod focus;
mod members;
mod remarks;
mod stable_rows;
mod text;

use std::rc::Rc;

use wadi_scenario::Scenario;
use wadi_stores::pointer::Token;
use yew::prelude::*;

pub(crate) use self::collections::{Kind, Row};
pub(crate) use self::remarks::Remarks;
use crate::state::{Action, Session, Target};
use crate::ui::{self, Paging, Streak};

/// What all the controls of a form have in common.
pub(crate) struct Form {
    pub(crate) session: Session,
    /// In lower case. Lists of entries show those whose names contain it.
    pub(crate) filter: String,
    pub(crate) paging: Paging,
    pub(crate) pinned: AttrValue,
    pub(crate) remarks: Remarks,
}

impl Form {
    pub(crate) fn root<'a>(&'a self, scenario: &'a Scenario) -> Part<'a, Scenario> {
        let handle = Handle {
            pointer: AttrValue::default(),
            reach: Rc::new(|all, change| change(all)),
            session: self.session.clone(),
        };
        Part { value: scenario, handle, form: self }
    }
}

/// Makes a change to one part of a whole, if that part exists.
type Reach<T, Whole = Scenario> = Rc<dyn Fn(&mut Whole, &mut dyn FnMut(&mut T))>;

/// The way to change one part of the scenario.
pub(crate) struct Handle<T> {
    pub(crate) pointer: AttrValue,
    reach: Reach<T>,
    session: Session,
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self { pointer: self.pointer.clone(), reach: self.reach.clone(), session: self.session.clone() }
    }
}

impl<T: 'static> Handle<T> {
    /// Makes a change that is one step of undo.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut T) + 'static) {
        self.session.send(Action::edit(self.lift(change)));
    }

    /// Makes a keystroke's change.
    pub(crate) fn typed(&self, streak: Streak, change: impl FnOnce(&mut T) + 'static) {
        streak.store(&self.session, &self.pointer, self.lift(change));
    }

    /// Marks a member as the one being worked on.
    pub(crate) fn pin(&self, index: usize) {
        self.session.send(Action::Pin(pointer_to(&self.pointer, &index.to_string())));
    }

    /// Moves the focus to a member's value.
    pub(crate) fn reveal(&self, index: usize) {
        self.session.send(Action::Reveal(Target::Pointer(pointer_to(&self.pointer, &index.to_string()))));
    }

    /// A callback for a button that makes a change.
    pub(crate) fn on_click(&self, change: impl Fn(&mut T) + Clone + 'static) -> Callback<MouseEvent> {
        let handle = self.clone();
        Callback::from(move |_| handle.edit(change.clone()))
    }

    fn lift(&self, change: impl FnOnce(&mut T) + 'static) -> impl FnOnce(&mut Scenario) + 'static {
        let (reach, mut change) = (self.reach.clone(), Some(change));
        move |scenario| reach(scenario, &mut |part| change.take().map_or((), |change| change(part)))
    }
}

pub(crate) fn pointer_to(parent: &str, step: &str) -> String {
    format!("{parent}/{}", Token(step))
}

pub(crate) struct Part<'a, T> {
    pub(crate) value: &'a T,
    pub(crate) handle: Handle<T>,
    pub(crate) form: &'a Form,
}

/// The part that is a field of another: `field!(service.port)`.
macro_rules! field {
    ($part:ident . $name:ident) => {
        $part.member(stringify!($name), &$part.value.$name, |it| &mut it.$name)
    };
}
pub(crate) use field;

/// The part that another has behind a getter and a setter, given its value: `behind!(service.proxy, set_proxy, &proxy)`.
macro_rules! behind {
    ($part:ident . $name:ident, $setter:ident, $value:expr) => {
        $part.behind(stringify!($name), $value, |it| it.$name(), |it, value| it.$setter(value))
    };
}
pub(crate) use behind;

impl<'a, T: 'static> Part<'a, T> {
    /// A part of this one. `step` is what it adds to the pointer.
    pub(crate) fn within<U: 'static>(
        &self,
        step: Option<&str>,
        value: &'a U,
        reach: impl Fn(&mut T) -> Option<&mut U> + 'static,
    ) -> Part<'a, U> {
        self.nested(step, value, Rc::new(move |outer, change| reach(outer).map_or((), change)))
    }

    /// A part that this one has behind a getter and a setter. `value` is what the getter gives now.
    pub(crate) fn behind<'b, U: 'static>(
        &self,
        name: &str,
        value: &'b U,
        get: fn(&T) -> U,
        set: fn(&mut T, U),
    ) -> Part<'b, U>
    where
        'a: 'b,
    {
        let reach = Rc::new(move |outer: &mut T, change: &mut dyn FnMut(&mut U)| {
            let mut inner = get(outer);
            change(&mut inner);
            set(outer, inner);
        });
        self.nested(Some(name), value, reach)
    }

    fn nested<'b, U: 'static>(&self, step: Option<&str>, value: &'b U, inner: Reach<U, T>) -> Part<'b, U>
    where
        'a: 'b,
    {
        let Handle { pointer, reach: outer, session } = self.handle.clone();
        let pointer = step.map_or(pointer, |step| pointer_to(&self.handle.pointer, step).into());
        let reach: Reach<U> = Rc::new(move |scenario, change| outer(scenario, &mut |it| inner(it, change)));
        Part { value, handle: Handle { pointer, reach, session }, form: self.form }
    }

    /// What [`field!`] calls. It takes a function rather than a closure, so that fields of one type share their code.
    pub(crate) fn member<U: 'static>(&self, name: &str, value: &'a U, reach: fn(&mut T) -> &mut U) -> Part<'a, U> {
        self.within(Some(name.trim_start_matches("r#")), value, move |it| Some(reach(it)))
    }

    /// Puts a caption above a control.
    pub(crate) fn captioned(&self, caption: &'static str, control: Html) -> Html {
        captioned(self.form, &self.handle.pointer, caption, control)
    }
}

fn captioned(form: &Form, pointer: &AttrValue, caption: &'static str, control: Html) -> Html {
    // The control has the caption as its own label.
    html! {
        <div class="field" data-pointer={pointer}>
            <span class="caption" aria-hidden="true">{caption}</span>{control}{form.remarks.at(pointer)}
        </div>
    }
}

impl<T: Copy + PartialEq + 'static> Part<'_, T> {
    pub(crate) fn select(&self, label: &str, choices: &'static [(T, &'static str)]) -> Html {
        let handle = self.handle.clone();
        let onchoose = Callback::from(move |index: usize| {
            if let Some(&(choice, _)) = choices.get(index) {
                handle.edit(move |value| *value = choice);
            }
        });
        let names: Vec<_> = choices.iter().map(|(_, name)| *name).collect();
        let chosen = choices.iter().position(|(choice, _)| choice == self.value).unwrap_or_default();
        ui::select(label, &names, chosen, (!self.form.session.read_only).then_some(onchoose))
    }
}

impl Part<'_, bool> {
    pub(crate) fn checkbox(&self, label: &'static str) -> Html {
        let handle = self.handle.clone();
        let onchange = Callback::from(move |checked| handle.edit(move |value| *value = checked));
        checkbox(self.form, &self.handle.pointer, label, *self.value, onchange)
    }
}

impl<'a, T: 'static> Part<'a, Option<T>> {
    pub(crate) fn inner(&self) -> Option<Part<'a, T>> {
        self.value.as_ref().map(|value| self.within(None, value, Option::as_mut))
    }

    /// A checkbox for whether there is a value at all.
    pub(crate) fn presence(&self, label: &'static str, fresh: fn() -> T) -> Html {
        let handle = self.handle.clone();
        let onchange = Callback::from(move |present: bool| handle.edit(move |value| *value = present.then(fresh)));
        checkbox(self.form, &self.handle.pointer, label, self.value.is_some(), onchange)
    }
}

fn checkbox(form: &Form, pointer: &AttrValue, label: &'static str, checked: bool, onchange: Callback<bool>) -> Html {
    let control = ui::checkbox(ui::prose(label), checked, (!form.session.read_only).then_some(onchange));
    html! { <div class="switch" data-pointer={pointer}>{control}</div> }
}
