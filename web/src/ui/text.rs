//! Text that is only read.

use yew::prelude::*;

/// Text in which code stands between backticks.
pub(crate) fn prose(text: &str) -> Html {
    let part = |(index, part): (usize, &str)| if index % 2 == 1 { code(part) } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

pub(crate) fn code(text: &str) -> Html {
    html! { <code>{text}</code> }
}

/// A quiet remark, such as what an empty list is for.
pub(crate) fn note(text: &str) -> Html {
    html! { <p class="note">{prose(text)}</p> }
}

/// What a pane says in place of content.
pub(crate) fn empty(text: &str) -> Html {
    html! { <p class="empty"><span>{prose(text)}</span></p> }
}

pub(crate) fn type_name(name: &str) -> Html {
    html! { <span class="type">{name}</span> }
}

/// A small label. The tone is a class: `good`, `error`, `warning`, `accent` or none.
pub(crate) fn badge(tone: &'static str, text: &str) -> Html {
    html! { <span class={classes!("badge", tone)}>{text}</span> }
}

pub(crate) fn table(headings: &[&'static str], rows: impl Iterator<Item = Vec<Html>>) -> Html {
    fn draw(headings: &[&'static str], rows: Vec<Vec<Html>>) -> Html {
        let row = |cells: Vec<Html>| html! { <tr>{for cells.into_iter().map(|cell| html! { <td>{cell}</td> })}</tr> };
        html! {
            <table class="samples">
                <thead><tr>{for headings.iter().map(|heading| html! { <th scope="col">{*heading}</th> })}</tr></thead>
                <tbody>{for rows.into_iter().map(row)}</tbody>
            </table>
        }
    }
    draw(headings, rows.collect())
}

/// Such as `1 error` or `2 errors`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
