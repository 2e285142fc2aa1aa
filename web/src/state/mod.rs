//! The one reducer that owns the scenario, with undo, and what the page is asked to show of it.

mod document;
mod history;
mod session;
mod stage;
mod target;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::rc::Rc;

use wadi_scenario::{Fix, JOB_FILE, Mode, Scenario, Step};
use yew::prelude::*;

pub(crate) use self::document::{Document, MODES, PACK_METADATA, main_file, mode_name, required_file};
use self::history::{History, Keystroke};
pub(crate) use self::session::{Session, use_session};
pub(crate) use self::stage::Stage;
pub(crate) use self::target::Target;
use crate::shared::Shared;

#[derive(Clone)]
pub(crate) struct State {
    history: History<Document>,
    chosen_file: String,
    pub(crate) stage: Shared<Stage>,
    /// How many scenarios have been opened.
    pub(crate) opened: usize,
    /// Where the person last asked to go. Each request is a new value, even for the same place.
    pub(crate) target: Option<Shared<Target>>,
    /// The pointer of the entry being worked on, which no filter or paging may hide.
    pub(crate) pinned: AttrValue,
    pub(crate) notice: Option<Notice>,
    /// Files that were dropped on Source and look like store data, until the person says what they are.
    pub(crate) held_back: Shared<BTreeMap<String, String>>,
    /// Gets every document, including one that is replaced before it is drawn. It must not send an action.
    pub(crate) onchange: Callback<Document>,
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
    /// Applies a fix that was made for `basis`.
    Fix {
        fix: Fix,
        basis: Shared<Scenario>,
    },
    /// Begins new work, in one step that can be undone.
    Open {
        scenario: Box<Scenario>,
        origin: String,
        /// Whether it gets its draft at once, rather than at its first edit.
        is_kept: bool,
    },
    /// Puts other work on show, in one step that can be undone.
    Restore(Document),
    SwitchMode(Mode),
    MoveTemplateToJob,
    /// Adds a step after all others, and chooses it.
    AddStep,
    /// Adds a step before all others, and chooses it.
    TryStep(Step),
    /// Removes the chosen step.
    RemoveStep,
    /// Goes to a step by its number, or with 0 to the start.
    ChooseStep(usize),
    Undo,
    Redo,
    ChooseFile(String),
    Pin(String),
    Reveal(Target),
    Notify(Option<Notice>),
    /// Takes the notice away, unless it is an error.
    DropNews,
    HoldBack(BTreeMap<String, String>),
}

impl Action {
    /// A change that is one step of undo.
    pub(crate) fn edit(change: impl FnOnce(&mut Scenario) + 'static) -> Self {
        Self::Edit { change: Box::new(change), keystroke: None }
    }
}

impl State {
    pub(crate) fn new(document: Document) -> Self {
        Self {
            stage: Shared::new(Stage::of(&document.scenario, 0)),
            history: History::new(document),
            chosen_file: String::new(),
            opened: 0,
            target: None,
            pinned: AttrValue::default(),
            notice: None,
            held_back: Shared::default(),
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
            Action::Edit { change, keystroke } => {
                self.commit(self.document().changed(|scenario| self.stage.edit(scenario, change)), keystroke);
            }
            Action::Fix { fix, basis } => self.fix(fix, &basis),
            Action::Open { scenario, origin, is_kept } => {
                let opened = self.document().opening(*scenario, &origin);
                self.apply(Action::Restore(if is_kept { opened.kept() } else { opened }));
            }
            Action::Restore(document) => {
                self.commit(document, None);
                self.chosen_file.clear();
                self.choose_step(0);
                self.held_back = Shared::default();
                self.opened += 1;
            }
            Action::SwitchMode(mode) if mode == self.scenario().mode => {}
            Action::SwitchMode(mode) => self.commit(self.document().in_mode(mode), None),
            Action::MoveTemplateToJob => self.move_template_to_job(),
            Action::AddStep => self.insert_step(self.stage.steps.len() + 1, &Step::default()),
            Action::TryStep(step) => self.insert_step(1, &step),
            Action::RemoveStep => {
                let number = self.stage.number;
                self.commit(self.document().changed(|scenario| self.stage.remove_step(scenario)), None);
                self.notice = Some(Notice::Undoable(format!("Removed step {number}.")));
            }
            Action::ChooseStep(number) => {
                self.choose_step(number);
                self.target = None;
            }
            Action::Undo => self.travel(History::undo),
            Action::Redo => self.travel(History::redo),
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
            Action::HoldBack(texts) => self.held_back = Shared::new(texts),
            Action::DropNews => drop(self.notice.take_if(|notice| !matches!(notice, Notice::Error(_)))),
        }
    }

    fn choose_step(&mut self, number: usize) {
        if !self.stage.is(self.scenario(), number) {
            self.stage = Shared::new(Stage::of(self.scenario(), number));
        }
    }

    fn insert_step(&mut self, number: usize, step: &Step) {
        self.commit(self.document().changed(|scenario| self.stage.insert_step(scenario, number, step)), None);
        self.choose_step(number);
    }

    fn move_template_to_job(&mut self) {
        let moved = self.document().with_template_as_job();
        let is_new_work = moved.origin != self.document().origin;
        self.commit(moved, None);
        self.apply(Action::Reveal(Target::cursor(JOB_FILE, 0)));
        if is_new_work {
            self.notice = Some(Notice::Undoable("Opened the jobspec. Your earlier job is in Drafts.".to_owned()));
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
                self.commit(self.document().changed(|scenario| *scenario = fixed), None);
                if let Some(target) = Target::changed_by(&fix, basis, self.scenario()) {
                    if target.pointer().is_some() {
                        self.choose_step(0);
                    }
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

    /// Undoes or redoes an edit, and shows the file or the stage that this changes.
    fn travel(&mut self, movement: fn(&mut History<Document>)) {
        let (before, earlier) = (self.document().clone(), self.stage.clone());
        self.step(movement);
        let Document { scenario, origin, .. } = self.document().clone();
        let steps = &self.stage.steps;
        if scenario.stores != before.scenario.stores {
            self.choose_step(0);
        } else if let Some(index) = (0..steps.len()).find(|index| earlier.steps.get(*index) != steps.get(*index)) {
            self.choose_step(index + 1);
        }
        if origin == before.origin
            && scenario.mode == before.scenario.mode
            && let Some((file, _)) =
                scenario.files.iter().find(|(file, text)| before.scenario.files.get(*file) != Some(text))
        {
            self.chosen_file.clone_from(file);
        }
    }

    /// Moves through the history, and drops what spoke of the step before.
    fn step(&mut self, movement: impl FnOnce(&mut History<Document>)) {
        movement(&mut self.history);
        self.choose_step(self.stage.number);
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
