//! The way to change the state, which every component gets from its context.

use wadi_scenario::Scenario;
use yew::prelude::*;

use super::{Action, Notice, State};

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
        let only_looks = matches!(
            action,
            Action::ChooseFile(_)
                | Action::ChooseStep(_)
                | Action::Pin(_)
                | Action::Reveal(_)
                | Action::Notify(_)
                | Action::DropNews
        );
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

    /// Opens what can be had again, such as an example, and says so with an offer to undo it.
    pub(crate) fn open(&self, scenario: Scenario, name: &str) {
        self.send(Action::Open { scenario: Box::new(scenario), origin: name.to_owned(), is_kept: false });
        self.notify(Notice::Undoable(format!("Opened {name}.")));
    }

    /// Opens what came from the person's files, as a draft. `news` begins the notice.
    pub(crate) fn open_files(&self, scenario: Scenario, name: &str, news: &str) {
        self.send(Action::Open { scenario: Box::new(scenario), origin: name.to_owned(), is_kept: true });
        self.notify(Notice::Undoable(format!("{} This is a new draft.", news.trim_end())));
    }
}

#[hook]
pub(crate) fn use_session() -> Session {
    use_context().expect("the app provides a session to every component")
}
