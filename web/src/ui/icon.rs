//! Line icons on a grid of 16.

use yew::prelude::*;

/// The outline of an icon, as SVG path data.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Icon(&'static str);

impl Icon {
    pub(crate) const ADD: Self = Self("M8 3v10M3 8h10");
    pub(crate) const CLOSE: Self = Self("M4 4l8 8M12 4l-8 8");
    pub(crate) const COPY: Self = Self("M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1");
    pub(crate) const DELETE: Self = Self("M3 4.5h10M6.5 4V2.5h3V4M4.5 5l.5 8.5h6l.5-8.5");
    pub(crate) const DONE: Self = Self("M3 8.5l3.5 3.5L13 4.5");
    pub(crate) const ERROR: Self = Self("M8 1.7a6.3 6.3 0 1 0 .01 0M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4");
    pub(crate) const FILE: Self = Self("M3.5 2H9l3.5 3.5V14h-9zM8 11.5V7M6 9l2-2 2 2");
    pub(crate) const FIX: Self = Self("M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z");
    pub(crate) const FOLDER: Self = Self("M2 3.5h4.5L8 5h6v7.5H2z");
    pub(crate) const HINT: Self = Self("M8 1.7a6.3 6.3 0 1 0 .01 0M8 7.5V11M8 5v.1");
    pub(crate) const REDO: Self = Self("M10 3l3 3-3 3M13 6H6.5a3.5 3.5 0 0 0 0 7H9");
    pub(crate) const RENAME: Self = Self("M2.5 13.5l.5-3L11 2.5 13.5 5l-8 8z");
    pub(crate) const SAVE: Self = Self("M8 2v8M4.5 6.5L8 10l3.5-3.5M2.5 11v2.5h11V11");
    pub(crate) const UNDO: Self = Self("M6 3L3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7");
    pub(crate) const UP: Self = Self("M8 13V3M4 7l4-4 4 4");
    pub(crate) const WAITING: Self = Self("M8 1.7a6.3 6.3 0 1 0 .01 0M8 4.5V8l2.5 1.5");
    pub(crate) const WARNING: Self = Self("M8 2l6.5 11.5h-13zM8 6.5v3M8 11.4v.1");

    pub(crate) fn html(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}
