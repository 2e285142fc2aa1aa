//! The worker's answer to a question that changes.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use yew::platform::spawn_local;
use yew::prelude::*;

use crate::engine::Answer;
use crate::ui;

pub(crate) struct Latest<T> {
    answer: Option<Rc<Result<T, String>>>,
    /// False while the answer is that to an earlier question.
    pub(crate) is_current: bool,
}

impl<T> Latest<T> {
    pub(crate) fn value(&self) -> Option<&T> {
        self.answer.as_deref()?.as_ref().ok()
    }

    /// Draws the answer, or says why there is none.
    pub(crate) fn draw(&self, draw: impl FnOnce(&T) -> Html) -> Html {
        match self.answer.as_deref() {
            None => ui::note("Working…"),
            Some(Ok(value)) => draw(value),
            Some(Err(reason)) => failure(reason),
        }
    }
}

pub(crate) fn failure(reason: &str) -> Html {
    ui::note(&format!("That did not work: {reason}."))
}

#[hook]
pub(crate) fn use_latest<Q, T, A, F>(question: Q, ask: A) -> Latest<T>
where
    Q: Clone + PartialEq + 'static,
    T: 'static,
    A: FnOnce(Q) -> F + 'static,
    F: Future<Output = Answer<T>> + 'static,
{
    let answered = use_state(|| None::<(Q, Rc<Result<T, String>>)>);
    let set_answered = answered.setter();
    use_effect_with(question.clone(), |question| {
        let (question, outdated) = (question.clone(), Rc::new(Cell::new(false)));
        let is_outdated = Rc::clone(&outdated);
        spawn_local(async move {
            // Outdated work must stop, or its next call would overtake that of the newer question.
            let mut work = pin!(ask(question.clone()));
            let answer =
                poll_fn(|waker| if is_outdated.get() { Poll::Ready(Ok(None)) } else { work.as_mut().poll(waker) });
            if let Some(answer) = answer.await.transpose() {
                set_answered.set(Some((question, Rc::new(answer))));
            }
        });
        move || outdated.set(true)
    });
    Latest {
        is_current: answered.as_ref().is_some_and(|(asked, _)| *asked == question),
        answer: answered.as_ref().map(|(_, answer)| Rc::clone(answer)),
    }
}
