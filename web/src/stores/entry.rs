//! The frame of a store's entry: its mark, its part in a trace, and its three views.

use yew::prelude::*;

use super::StoresProps;
use super::replies::Replies;
use super::samples::AsTemplateSeesIt;
use crate::engine::Snapshot;
use crate::pointers::touches;
use crate::shared::Shared;
use crate::state::Session;
use crate::steps::Marks;
use crate::trace::Pointing;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum View {
    Edit,
    Wire,
    Template,
}

impl View {
    pub(super) const ALL: [(Self, &str); 3] =
        [(Self::Edit, "Edit"), (Self::Wire, "On the wire"), (Self::Template, "As a template sees it")];
}

pub(super) struct Entries<'a> {
    pub(super) props: &'a StoresProps,
    /// Present while a step is chosen.
    pub(super) marks: Option<&'a Marks>,
    pub(super) session: &'a Session,
    pub(super) view: View,
    /// Present in every view but the forms.
    pub(super) snapshot: Option<Shared<Snapshot>>,
    pub(super) replies: &'a Replies,
}

pub(super) struct Entry<'a> {
    pub(super) pointer: &'a AttrValue,
    pub(super) name: &'a str,
    /// The controls of its first line.
    pub(super) head: Html,
    pub(super) delete: Html,
    pub(super) body: Html,
}

impl Entries<'_> {
    pub(super) fn draw(&self, Entry { pointer, name, head, delete, body }: Entry) -> Html {
        let view = match (self.view, &self.snapshot) {
            (View::Edit, _) | (_, None) => None,
            (View::Wire, Some(snapshot)) => Some(self.replies.draw(self.session, &snapshot.scenario, pointer)),
            (View::Template, Some(snapshot)) => {
                Some(html! { <AsTemplateSeesIt snapshot={snapshot.clone()} {pointer} /> })
            }
        };
        let (head, body) = view.map_or((head, body), |view| (html! { <code class="entry-name">{name}</code> }, view));
        let mark = match self.marks {
            Some(marks) => marks.words.get(pointer.as_str()).copied(),
            None => self.props.reads.mark(pointer, &self.props.declared.denials),
        };
        let entry = pointer.to_string();
        let point = self.props.onpoint.reform(move |()| Some(Pointing::Entry(entry.clone())));
        let leave = self.props.onpoint.reform(|()| None);
        html! {
            <div class={classes!("entry", touches(&self.props.traced, pointer).then_some("traced"))}
                role="group" aria-label={name.to_owned()} data-pointer={pointer}
                onmouseenter={point.reform(drop)} onmouseleave={leave.reform(drop)}
                onfocusin={point.reform(drop)} onfocusout={leave.reform(drop)}>
                <div class="entry-head">
                    <div class="entry-title">{head}</div>
                    <span class={classes!("mark", mark)}>{mark.unwrap_or_default()}</span>
                    {delete}
                </div>
                {body}
            </div>
        }
    }
}
