//! Two columns of two panes, of which any may be left out, with borders that can be dragged.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

/// The least and the most of the room, in percent, that the first side of a split can have.
const SHARE_RANGE: (u8, u8) = (15, 85);
const KEY_STEP: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pane {
    Source,
    Stores,
    Output,
    Problems,
}

impl Pane {
    pub(crate) const ALL: [Self; 4] = [Self::Source, Self::Stores, Self::Output, Self::Problems];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Stores => "Stores",
            Self::Output => "Output",
            Self::Problems => "Problems",
        }
    }
}

/// A pane's landmark. `head` follows its title.
pub(crate) fn pane(pane: Pane, head: Html, body: Html) -> Html {
    html! {
        <section class={classes!("pane", pane.name().to_ascii_lowercase())} aria-label={pane.name()}>
            <div class="pane-head"><h2>{pane.name()}</h2>{head}</div>
            {body}
        </section>
    }
}

pub(crate) fn arrange(shown: &[Pane], draw: impl Fn(Pane) -> Html) -> Html {
    let drawn = |pane| shown.contains(&pane).then(|| draw(pane));
    let left = split("Height of Source", true, drawn(Pane::Source), drawn(Pane::Stores));
    let right = split("Height of Output", true, drawn(Pane::Output), drawn(Pane::Problems));
    html! { <main>{split("Width of Source and Stores", false, left, right)}</main> }
}

fn split(label: &'static str, stacked: bool, first: Option<Html>, second: Option<Html>) -> Option<Html> {
    match (first, second) {
        (Some(first), Some(second)) => Some(html! { <Split {label} {stacked} {first} {second} /> }),
        (first, second) => first.or(second),
    }
}

#[derive(PartialEq, Properties)]
struct SplitProps {
    label: &'static str,
    stacked: bool,
    first: Html,
    second: Html,
}

#[component]
fn Split(props: &SplitProps) -> Html {
    let (node, stacked) = (use_node_ref(), props.stacked);
    let share = use_state_eq(|| if stacked { 55 } else { 50 });
    use_effect_with((node.clone(), *share), |(node, share)| {
        // Set through the object model, since a strict Content-Security-Policy forbids style attributes.
        node.cast::<HtmlElement>().map(|split| split.style().set_property("--share", &format!("{share}%")));
    });

    let resize = crate::ui::setter(&share).reform(|share: u8| share.clamp(SHARE_RANGE.0, SHARE_RANGE.1));
    let onpointerdown = |event: PointerEvent| {
        event.prevent_default();
        event.target_unchecked_into::<Element>().set_pointer_capture(event.pointer_id()).ok();
    };
    let (split, drag) = (node.clone(), resize.clone());
    let onpointermove = move |event: PointerEvent| {
        let dragging = event.target_unchecked_into::<Element>().has_pointer_capture(event.pointer_id());
        let Some(split) = split.cast::<Element>().filter(|_| dragging) else { return };
        let room = split.get_bounding_client_rect();
        let (x, y) = (f64::from(event.client_x()) - room.left(), f64::from(event.client_y()) - room.top());
        drag.emit((100.0 * if stacked { y / room.height() } else { x / room.width() }) as u8);
    };
    let now = *share;
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" | "ArrowUp" => resize.emit(now - KEY_STEP),
        "ArrowRight" | "ArrowDown" => resize.emit(now + KEY_STEP),
        _ => {}
    };
    let orientation = if stacked { "horizontal" } else { "vertical" };
    html! {
        <div class={classes!("split", stacked.then_some("stacked"))} ref={node}>
            {props.first.clone()}
            <div role="separator" tabindex="0" aria-label={props.label} aria-orientation={orientation}
                aria-valuenow={now.to_string()} {onpointerdown} {onpointermove} {onkeydown} />
            {props.second.clone()}
        </div>
    }
}
