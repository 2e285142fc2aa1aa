//! Makes a double click, or a held key, act once.
//!
//! The first click often changes what lies under the pointer, such as the next row's Delete button or a dialog's backdrop.
//! So once a button has been clicked, the rest of that series of clicks is dropped wherever it lands. A button with the
//! class `repeats`, such as Undo, takes every click.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// It holds for as long as the listeners are kept.
pub(crate) fn act_once() -> [EventListener; 3] {
    let began_on_button = Rc::new(Cell::new(false));
    ["mousedown", "click", "keydown"].map(|name| {
        let began_on_button = Rc::clone(&began_on_button);
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        EventListener::new_with_options(&window(), name, options, move |event| {
            let is_repeat = match (event.dyn_ref::<MouseEvent>(), event.dyn_ref::<KeyboardEvent>()) {
                (Some(click), _) if click.detail() > 1 => began_on_button.get(),
                (_, Some(key)) => key.repeat() && key.key() == "Enter" && is_on_button(event),
                _ => {
                    began_on_button.set(is_on_button(event));
                    false
                }
            };
            if is_repeat {
                event.prevent_default();
                event.stop_propagation();
            }
        })
    })
}

fn is_on_button(event: &Event) -> bool {
    event
        .target_dyn_into::<Element>()
        .is_some_and(|target| matches!(target.closest("button:not(.repeats)"), Ok(Some(_))))
}
