//! The one reducer that owns the scenario, with undo, and what the page is asked to show of it.

mod document;
mod history;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use wadi_scenario::{Edit, Fix, Mode, PatchOperation, Place, Scenario};
use yew::prelude::*;

pub(crate) use self::document::{Document, main_file, mode_name, required_file};
use self::history::{History, Keystroke};
use crate::shared::Shared;

#[derive(Clone)]
pub(crate) struct State {
    history: History<Document>,
    chosen_file: String,
    /// How many scenarios have been opened.
    pub(crate) opened: usize,
    /// Where the person last asked to go. Each request is a new value, even for the same place.
    pub(crate) target: Option<Shared<Target>>,
    /// The pointer of the entry being worked on, which no filter or paging may hide.
    pub(crate) pinned: AttrValue,
    pub(crate) notice: Option<Notice>,
    /// Gets every document, including one that is replaced before it is drawn. It must not send an action.
    pub(crate) onchange: Callback<Document>,
}

pub(crate) enum Target {
    Place(Place),
    /// An entry or a setting, whose value gets the focus.
    Pointer(String),
    /// The pointer of something just added, whose name gets the focus.
    Added(String),
}

impl Target {
    pub(crate) fn pointer(&self) -> Option<&str> {
        match self {
            Self::Place(_) => None,
            Self::Pointer(pointer) | Self::Added(pointer) => Some(pointer),
        }
    }

    /// What a fix has changed, once it is applied.
    fn changed_by(fix: &Fix) -> Option<Self> {
        if let Some(Edit { file, start, text, .. }) = fix.edits.iter().min_by_key(|edit| edit.start) {
            let end = start + text.len();
            return Some(Self::Place(Place { file: file.clone(), start: end, end, ..Place::default() }));
        }
        let (PatchOperation::Add { path, .. } | PatchOperation::Replace { path, .. } | PatchOperation::Remove { path }) =
            fix.patch.first()?;
        Some(Self::Pointer(path.clone()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Notice {
    Plain(String),
    /// Reports the last step, and offers to undo it.
    Undoable(String),
    Error(String),
}

type Change = Box<dyn FnOnce(&mut Scenario)>;

pub(crate) enum Action {
    Edit {
        change: Change,
        keystroke: Option<Keystroke>,
    },
    /// Switches to a mode, if one is given, and makes a change there, all in one step.
    EditIn {
        mode: Option<Mode>,
        change: Change,
    },
    /// Applies a fix that was made for `basis`.
    Fix {
        fix: Fix,
        basis: Shared<Scenario>,
    },
    /// Replaces the scenario in one step that can be undone.
    Open(Box<Scenario>),
    /// Goes back to earlier work, in one step that can be undone.
    Restore(Document),
    SwitchMode(Mode),
    MoveTemplateToJob,
    Undo,
    Redo,
    ChooseFile(String),
    Pin(String),
    Reveal(Target),
    Notify(Option<Notice>),
}

impl Action {
    /// A change that is one step of undo.
    pub(crate) fn edit(change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        Self::Edit { change: Box::new(change), keystroke: None }
    }
}

impl State {
    pub(crate) fn new(document: Document) -> Self {
        let history = History::new(document);
        Self {
            history,
            chosen_file: String::new(),
            opened: 0,
            target: None,
            pinned: AttrValue::default(),
            notice: None,
            onchange: Callback::noop(),
        }
    }

    pub(crate) fn document(&self) -> &Document {
        &self.history.present
    }

    pub(crate) fn scenario(&self) -> &Shared<Scenario> {
        &self.document().scenario
    }

    /// The file in the editor.
    pub(crate) fn file(&self) -> &str {
        let scenario = self.scenario();
        if scenario.files.contains_key(&self.chosen_file) { &self.chosen_file } else { main_file(scenario) }
    }

    pub(crate) fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub(crate) fn can_redo(&self) -> bool {
        self.history.can_redo()
    }

    pub(crate) fn apply(&mut self, action: Action) {
        match action {
            Action::Edit { change, keystroke } => self.commit(self.document().changed(change), keystroke),
            Action::EditIn { mode, change } => {
                self.commit(self.document().in_mode(mode.unwrap_or(self.scenario().mode)).changed(change), None);
            }
            Action::Fix { fix, basis } => self.fix(fix, &basis),
            Action::Open(scenario) => self.apply(Action::Restore(self.document().opening(*scenario))),
            Action::Restore(document) => {
                self.commit(document, None);
                self.chosen_file.clear();
                self.opened += 1;
            }
            Action::SwitchMode(mode) if mode == self.scenario().mode => {}
            Action::SwitchMode(mode) => self.commit(self.document().in_mode(mode), None),
            Action::MoveTemplateToJob => self.commit(self.document().with_template_as_job(), None),
            Action::Undo => self.step(History::undo),
            Action::Redo => self.step(History::redo),
            Action::ChooseFile(file) => (self.chosen_file, self.target) = (file, None),
            Action::Pin(pointer) => self.pinned = pointer.into(),
            Action::Reveal(target) => {
                match &target {
                    Target::Place(place) => self.chosen_file.clone_from(&place.file),
                    Target::Pointer(pointer) | Target::Added(pointer) => self.pinned = pointer.clone().into(),
                }
                self.target = Some(Shared::new(target));
            }
            Action::Notify(notice) => self.notice = notice,
        }
    }

    fn fix(&mut self, fix: Fix, basis: &Shared<Scenario>) {
        let mut fixed = Scenario::clone(basis);
        let outcome = if basis == self.scenario() {
            fixed.apply(&fix).map_err(|error| error.to_string())
        } else {
            Err("it was made before your last edit; try it again".to_owned())
        };
        self.notice = Some(match outcome {
            Ok(()) => {
                self.commit(self.document().showing(fixed), None);
                if let Some(target) = Target::changed_by(&fix) {
                    self.apply(Action::Reveal(target));
                }
                Notice::Undoable(format!("Applied: {}", fix.title))
            }
            Err(reason) => Notice::Error(format!("The fix was not applied: {reason}.")),
        });
    }

    fn commit(&mut self, document: Document, keystroke: Option<Keystroke>) {
        self.step(|history| history.record(document, keystroke));
    }

    /// Moves through the history, and drops what spoke of the step before.
    fn step(&mut self, movement: impl FnOnce(&mut History<Document>)) {
        movement(&mut self.history);
        self.onchange.emit(self.document().clone());
        self.target = None;
        self.notice.take_if(|notice| matches!(notice, Notice::Undoable(_)));
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(mut self: Rc<Self>, action: Action) -> Rc<Self> {
        // yew holds on to the old state, so this makes a new one, as it must for the page to be drawn again.
        Rc::make_mut(&mut self).apply(action);
        self
    }
}

/// The way to change the state, which every component gets from its context.
#[derive(Clone, PartialEq)]
pub(crate) struct Session {
    dispatcher: UseReducerDispatcher<State>,
    /// Whether the scenario is only on show.
    pub(crate) read_only: bool,
}

impl Session {
    pub(crate) fn new(dispatcher: UseReducerDispatcher<State>, read_only: bool) -> Self {
        Self { dispatcher, read_only }
    }

    pub(crate) fn send(&self, action: Action) {
        let only_looks =
            matches!(action, Action::ChooseFile(_) | Action::Pin(_) | Action::Reveal(_) | Action::Notify(_));
        if only_looks || !self.read_only {
            self.dispatcher.dispatch(action);
        }
    }

    /// A callback that sends the action made from its input.
    pub(crate) fn on<T>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let session = self.clone();
        Callback::from(move |input| session.send(action(input)))
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.send(Action::Notify(Some(notice)));
    }

    /// Replaces the scenario, and says so with an offer to undo it.
    pub(crate) fn open(&self, scenario: Scenario, name: &str) {
        self.send(Action::Open(Box::new(scenario)));
        self.notify(Notice::Undoable(format!("Opened {name}.")));
    }
}

#[hook]
pub(crate) fn use_session() -> Session {
    use_context().expect("the app provides a session to every component")
}
