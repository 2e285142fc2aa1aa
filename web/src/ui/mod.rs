//! The controls that the panes and dialogs are made of.

mod buttons;
mod dialog;
mod fields;
mod files;
mod icon;
mod input;
mod once;
mod paging;
mod tabs;
mod text;
mod typing;

use yew::prelude::*;

pub(crate) use self::buttons::{CopyButton, button, icon_and_text, icon_button, toggle};
pub(crate) use self::dialog::Dialog;
pub(crate) use self::fields::{checkbox, search_box, select, text_box, typed};
pub(crate) use self::files::{Choice, FileButton, Files, OnFiles, allow_drop, on_dropped_files, save_button};
pub(crate) use self::icon::Icon;
pub(crate) use self::input::{Accept, Input, Shape};
pub(crate) use self::once::act_once;
pub(crate) use self::paging::{Paging, use_paging};
pub(crate) use self::tabs::{Tab, segments, tab_panel, tabs};
pub(crate) use self::text::{badge, code, count, empty, note, prose, table, type_name};
pub(crate) use self::typing::{Draft, Streak, Typed, claims_as_undo};

/// A callback that puts its input in a state.
pub(crate) fn setter<T: 'static>(state: &UseStateHandle<T>) -> Callback<T> {
    let setter = state.setter();
    Callback::from(move |value| setter.set(value))
}
