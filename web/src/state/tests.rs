use wadi_scenario::{Edit, PatchOperation, TEMPLATE_FILE};

use super::*;

fn state_of(template: &str) -> State {
    State::new(Document::new(Scenario::template(template), "a test"))
}

fn text(state: &State) -> &str {
    &state.scenario().files[state.file()]
}

fn append_fix(state: &State) -> Action {
    let edit = Edit { file: TEMPLATE_FILE.to_owned(), start: 1, end: 1, text: "b".to_owned() };
    Action::Fix { fix: Fix { edits: vec![edit], ..Fix::default() }, basis: state.scenario().clone() }
}

#[test]
fn switching_modes_keeps_each_ones_sources_and_shares_the_stores() {
    let mut state = state_of("mine");
    state.apply(Action::SwitchMode(Mode::Job));
    state.apply(Action::edit(|scenario| {
        scenario.vars.insert("count".into(), "2".into());
        std::sync::Arc::make_mut(&mut scenario.stores).consul.kv.insert("key".into(), "value".into());
    }));
    state.apply(Action::SwitchMode(Mode::Pack));
    assert!(state.scenario().vars.is_empty() && !state.scenario().files.contains_key(JOB_FILE));
    state.apply(Action::SwitchMode(Mode::Template));
    assert_eq!((text(&state), state.scenario().stores.consul.kv.len()), ("mine", 1));
    state.apply(Action::SwitchMode(Mode::Job));
    assert_eq!(state.scenario().vars["count"], "2");
}

#[test]
fn a_pasted_jobspec_moves_to_job_mode_in_one_step() {
    let mut state = state_of("job \"a\" {}");
    state.apply(Action::MoveTemplateToJob);
    assert_eq!((state.file(), text(&state)), (JOB_FILE, "job \"a\" {}"));
    state.apply(Action::Undo);
    assert_eq!((state.file(), text(&state), state.can_undo()), (TEMPLATE_FILE, "job \"a\" {}", false));
}

#[test]
fn a_pasted_jobspec_is_new_work_only_where_it_would_replace_a_job() {
    for is_job_edited in [false, true] {
        let mut state = state_of("job \"a\" {}");
        state.apply(Action::SwitchMode(Mode::Job));
        if is_job_edited {
            state.apply(Action::edit(|job| drop(job.vars.insert("count".into(), "2".into()))));
        }
        state.apply(Action::SwitchMode(Mode::Template));
        let origin = state.document().origin.clone();
        state.apply(Action::MoveTemplateToJob);
        assert_eq!((state.document().origin != origin, state.scenario().vars.len()), (is_job_edited, 0));
    }
}

#[test]
fn each_mode_has_an_environment_of_its_own_and_switching_is_no_edit() {
    let port = [("NOMAD_PORT_http".to_owned(), "1".to_owned())];
    let mut state = State::new(Document::new(Scenario { env: port.into(), ..Scenario::template("") }, "a test"));
    for (mode, variables) in [(Mode::Job, 0), (Mode::Pack, 0), (Mode::Template, 1)] {
        state.apply(Action::SwitchMode(mode));
        assert_eq!((state.scenario().env.len(), state.document().last_edit.is_none()), (variables, true));
    }
}

#[test]
fn a_file_that_a_fix_creates_is_opened() {
    let mut state = state_of("a");
    let Action::Fix { mut fix, basis } = append_fix(&state) else { unreachable!() };
    fix.patch.push(PatchOperation::Add { path: "/files/conf~1a.tpl".into(), value: "new".into() });
    state.apply(Action::Fix { fix, basis });
    assert_eq!((state.file(), text(&state)), ("conf/a.tpl", "new"));
}

#[test]
fn a_fix_is_one_step() {
    let mut state = state_of("a");
    state.apply(append_fix(&state));
    assert_eq!(text(&state), "ab");
    state.apply(Action::Undo);
    assert_eq!((text(&state), &state.notice), ("a", &None));
    state.apply(Action::Redo);
    assert_eq!(text(&state), "ab");
}

#[test]
fn a_fix_for_an_earlier_text_is_refused() {
    let mut state = state_of("a");
    let outdated = append_fix(&state);
    state.apply(Action::edit(|scenario| *scenario = Scenario::template("xyz")));
    state.apply(outdated);
    assert_eq!(text(&state), "xyz");
    assert!(matches!(state.notice, Some(Notice::Error(_))));
}

#[test]
fn undo_shows_the_file_that_it_changes() {
    let mut state = state_of("a");
    for text in ["first", "second"] {
        state.apply(Action::edit(|scenario| drop(scenario.files.insert("other".into(), text.into()))));
    }
    state.apply(Action::Undo);
    assert_eq!((state.file(), text(&state)), ("other", "first"));
}

#[test]
fn an_edit_of_the_stores_goes_into_the_chosen_step_and_undo_returns_there() {
    let put = |value: &'static str| {
        Action::edit(move |all| {
            drop(std::sync::Arc::make_mut(&mut all.stores).consul.kv.insert("k".into(), value.into()))
        })
    };
    let values = |state: &State| -> Vec<_> {
        state.scenario().stages().iter().map(|stores| stores.consul.kv["k"].as_text().unwrap().to_owned()).collect()
    };
    let mut state = state_of("a");
    for action in [put("1"), Action::AddStep, put("2"), Action::AddStep, put("3"), Action::SwitchMode(Mode::Job)] {
        state.apply(action);
    }
    assert_eq!(values(&state), ["1", "2", "3"]);
    for action in [Action::ChooseStep(1), Action::RemoveStep, Action::ChooseStep(0)] {
        state.apply(action);
    }
    assert_eq!(values(&state), ["1", "3"]);
    state.apply(Action::Undo);
    assert_eq!((values(&state).len(), state.stage.number), (3, 1));
}
