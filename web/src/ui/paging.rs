//! Long lists are drawn only at their start, with a button for more.

use yew::prelude::*;

use super::button;

#[derive(Clone)]
pub(crate) struct Paging {
    /// How many items of a list to draw.
    pub(crate) size: usize,
    grow: Callback<MouseEvent>,
}

impl Paging {
    /// What follows a list of `total` items.
    pub(crate) fn footer(&self, total: usize) -> Html {
        if total <= self.size {
            return Html::default();
        }
        let shown = format!("Showing {} of {total}. ", self.size);
        html! { <p class="note">{shown}{button("link repeats", "Show more", self.grow.clone())}</p> }
    }
}

#[hook]
pub(crate) fn use_paging(step: usize) -> Paging {
    let size = use_state(|| step);
    Paging { size: *size, grow: Callback::from(move |_| size.set(*size + step)) }
}
