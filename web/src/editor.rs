//! CodeMirror as a component. All offsets count UTF-8 bytes; the bridge converts them.

use serde::Serialize;
use wadi_scenario::{Place, Severity};
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::bridge::{self, to_js};
use crate::engine::Snapshot;
use crate::shared::Shared;
use crate::state::Target;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ByteRange {
    pub(crate) start: usize,
    pub(crate) end: usize,
}

impl From<&Place> for ByteRange {
    fn from(place: &Place) -> Self {
        Self { start: place.start, end: place.end }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Underline {
    pub(crate) span: ByteRange,
    pub(crate) severity: Severity,
    pub(crate) title: String,
}

/// The languages to colour.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Syntax {
    pub(crate) pack: bool,
    pub(crate) hcl: bool,
    /// Those of a task's template.
    pub(crate) delimiters: Option<[String; 2]>,
}

impl Syntax {
    pub(crate) fn jobspec() -> Self {
        Self { pack: false, hcl: true, delimiters: Some(["{{".to_owned(), "}}".to_owned()]) }
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct EditorSettings {
    pub(crate) label: String,
    pub(crate) syntax: Syntax,
    pub(crate) read_only: bool,
    pub(crate) whitespace: bool,
}

#[derive(PartialEq, Properties)]
pub(crate) struct EditorProps {
    pub(crate) text: Shared<String>,
    pub(crate) settings: EditorSettings,
    pub(crate) traced: Vec<ByteRange>,
    /// Whether to scroll to what is traced.
    pub(crate) follow: bool,
    /// Gets the offset under the mouse or the cursor.
    pub(crate) onpoint: Callback<Option<usize>>,
    #[prop_or_default]
    pub(crate) onchange: Callback<String>,
    /// `None` keeps the earlier ones, which move with the text until the engine has caught up.
    #[prop_or_default]
    pub(crate) underlines: Option<Vec<Underline>>,
    /// The actions to dim. `None` keeps the earlier ones too.
    #[prop_or_default]
    pub(crate) never_ran: Option<Vec<ByteRange>>,
    /// The scenario and the file to ask about, for hover and completion.
    #[prop_or_default]
    pub(crate) edited: Option<(Shared<Snapshot>, AttrValue)>,
    /// A place to select and focus.
    #[prop_or_default]
    pub(crate) target: Option<Shared<Target>>,
}

pub(crate) enum EditorEvent {
    Changed(String),
    Pointed(Option<usize>),
}

pub(crate) struct Editor {
    host: NodeRef,
    view: Option<bridge::Editor>,
    on_change: Closure<dyn Fn(String)>,
    on_point: Closure<dyn Fn(Option<usize>)>,
}

impl Component for Editor {
    type Message = EditorEvent;
    type Properties = EditorProps;

    fn create(context: &Context<Self>) -> Self {
        let (changes, points) = (context.link().clone(), context.link().clone());
        Self {
            host: NodeRef::default(),
            view: None,
            on_change: Closure::new(move |text| changes.send_message(EditorEvent::Changed(text))),
            on_point: Closure::new(move |offset| points.send_message(EditorEvent::Pointed(offset))),
        }
    }

    fn update(&mut self, context: &Context<Self>, event: EditorEvent) -> bool {
        match event {
            EditorEvent::Changed(text) => context.props().onchange.emit(text),
            EditorEvent::Pointed(offset) => context.props().onpoint.emit(offset),
        }
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &EditorProps) -> bool {
        self.synchronise(context.props(), Some(old));
        false
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! { <div class="editor" ref={&self.host} /> }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        if first {
            self.view = self.host.cast().map(|host| bridge::Editor::new(&host, &self.on_change, &self.on_point));
            self.synchronise(context.props(), None);
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.view.take().inspect(bridge::Editor::destroy);
    }
}

impl Editor {
    /// Passes on the properties that differ from the old ones.
    fn synchronise(&self, new: &EditorProps, old: Option<&EditorProps>) {
        let Some(view) = &self.view else { return };
        if old.is_none_or(|old| old.settings != new.settings) {
            view.configure(to_js(&new.settings));
        }
        let new_text = old.is_none_or(|old| old.text != new.text);
        if new_text {
            view.set_text(&new.text);
        }
        if let Some((snapshot, file)) = &new.edited {
            view.set_edited_file(&snapshot.json, file);
        }
        if let Some(underlines) = &new.underlines
            && old.is_none_or(|old| old.underlines != new.underlines)
        {
            view.set_problems(to_js(underlines));
        }
        if let Some(actions) = &new.never_ran
            && old.is_none_or(|old| old.never_ran != new.never_ran)
        {
            view.set_never_ran(to_js(actions));
        }
        if old.is_none_or(|old| old.traced != new.traced) {
            view.set_traced(to_js(&new.traced));
            if let Some(first) = new.traced.first().filter(|_| new.follow) {
                view.show(first.start);
            }
        }
        if let Some(Target::Place(place)) = new.target.as_deref()
            && old.is_none_or(|old| old.target != new.target)
        {
            view.select(place.start, place.end);
        }
    }
}
