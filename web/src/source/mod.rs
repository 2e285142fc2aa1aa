//! The Source pane: the scenario's files and their editor.

mod actions;
mod list;
mod opening;
mod recognition;
mod var_files;

use std::collections::BTreeMap;

use wadi_scenario::{JOB_FILE, Mode, Scenario, TEMPLATE_FILE};
use yew::prelude::*;

use self::actions::FileActions;
use self::list::FileList;
use self::opening::{ImportOffer, Opener, use_opener};
pub(crate) use self::recognition::block_label;
use self::recognition::is_jobspec;
use self::var_files::VarFileOffer;
use crate::analysis::{Rendered, diagnostics, with_jobs};
use crate::editor::{ByteRange, Editor, EditorSettings, Syntax, Underline};
use crate::engine::Snapshot;
use crate::layout::{Pane, pane};
use crate::shared::Shared;
use crate::state::{Action, Target, use_session};
use crate::trace::{Pointing, Trace};
use crate::ui::{self, Icon, allow_drop, on_dropped_files};

#[derive(PartialEq, Properties)]
pub(crate) struct SourceProps {
    pub(crate) snapshot: Shared<Snapshot>,
    pub(crate) file: AttrValue,
    /// How many scenarios have been opened.
    pub(crate) opened: usize,
    pub(crate) held_back: Shared<BTreeMap<String, String>>,
    pub(crate) rendered: Option<Rendered>,
    pub(crate) trace: Shared<Trace>,
    pub(crate) target: Option<Shared<Target>>,
    pub(crate) onpoint: Callback<Option<Pointing>>,
}

#[component]
pub(crate) fn SourcePane(props: &SourceProps) -> Html {
    let session = use_session();
    let (scenario, file) = (&props.snapshot.scenario, &props.file);
    let text = Shared::from(use_memo((scenario.clone(), file.clone()), |(scenario, file)| {
        scenario.files.get(file.as_str()).cloned().unwrap_or_default()
    }));

    let name = file.clone();
    let onchange = session.on(move |text| {
        let key = name.to_string();
        Action::typing(&name, |scenario| drop(scenario.files.insert(key, text)))
    });
    let name = file.to_string();
    let onpoint = props
        .onpoint
        .reform(move |offset: Option<usize>| Some(Pointing::Source { file: name.clone(), offset: offset? }));
    let settings = EditorSettings {
        label: format!("Text of {file}"),
        syntax: syntax_of(scenario, file),
        read_only: session.read_only,
        whitespace: false,
    };
    let underlines = props.rendered.as_ref().map_or(Some(Vec::new()), |rendered| underlines(rendered, file, &text));
    let never_ran = props.rendered.as_ref().map_or(Some(Vec::new()), |rendered| never_ran(rendered, file, &text));
    let target =
        props.target.clone().filter(|target| matches!(&**target, Target::Place(place) if place.file == **file));
    let is_misplaced = scenario.mode == Mode::Template && file == TEMPLATE_FILE && is_jobspec(&text);

    let Opener { onfiles, dialog } = use_opener(scenario);
    let list = html! { <FileList scenario={scenario.clone()} open={file} rendered={props.rendered.clone()} /> };
    let (tabs, tree) = if scenario.mode == Mode::Pack { (None, Some(list)) } else { (Some(list), None) };
    let head = html! {
        <>
            {tabs.unwrap_or_else(|| html! { <code class="file-name">{file}</code> })}
            <FileActions scenario={scenario.clone()} {file} onfiles={&onfiles} />
        </>
    };
    let body = html! {
        <>
            if is_misplaced {
                {banner("This looks like a whole jobspec. Job mode renders each of its templates.",
                    ui::button("primary", "Switch to Job mode", session.on(|_| Action::MoveTemplateToJob)), None)}
            }
            if !props.held_back.is_empty() { <ImportOffer texts={props.held_back.clone()} scenario={scenario.clone()} /> }
            <><VarFileOffer key={props.opened} scenario={scenario.clone()} open={file} /></>
            {dialog}
            <div class="beside" ondragover={allow_drop} ondrop={on_dropped_files(&onfiles)}>
                <div class="side">{tree}</div>
                <div class="main">
                    <Editor key={file.as_str()} {text} {settings} {underlines} {never_ran} {target} {onchange} {onpoint}
                        traced={props.trace.in_source(file)} follow={props.trace.origin == Some(Pane::Output)}
                        edited={(props.snapshot.clone(), file.clone())} />
                </div>
            </div>
        </>
    };
    pane(Pane::Source, head, body)
}

/// An offer above the editor, which can be declined if it has a callback for that.
fn banner(text: &str, buttons: Html, ondecline: Option<&Callback<()>>) -> Html {
    let decline = ondecline.map(|decline| ui::icon_button("", Icon::CLOSE, "No, thanks", Some(decline.reform(drop))));
    html! {
        <div class="banner offer edits">
            <p role="status">{ui::prose(text)}</p>
            <div class="actions">{buttons}{decline.unwrap_or_default()}</div>
        </div>
    }
}

/// `None` when the report is about another text.
fn underlines(rendered: &Rendered, file: &str, text: &String) -> Option<Vec<Underline>> {
    rendered.scenario.files.get(file).filter(|reported| *reported == text)?;
    let underlines = diagnostics(&rendered.answer).filter_map(|problem| {
        let place = problem.place.as_ref().filter(|place| place.file == file)?;
        Some(Underline { span: place.into(), severity: problem.severity, title: problem.title.clone() })
    });
    Some(underlines.collect())
}

/// `None` when the report is about another text.
fn never_ran(rendered: &Rendered, file: &str, text: &String) -> Option<Vec<ByteRange>> {
    rendered.scenario.files.get(file).filter(|reported| *reported == text)?;
    let places = with_jobs(&rendered.answer).flat_map(|(_, report)| &report.never_ran);
    Some(places.filter(|place| place.file == file).map(ByteRange::from).collect())
}

fn syntax_of(scenario: &Scenario, file: &str) -> Syntax {
    let pack = scenario.mode == Mode::Pack && file.ends_with(".tpl");
    if file == JOB_FILE || file.ends_with(".nomad") || file.ends_with(".nomad.tpl") {
        return Syntax { pack, ..Syntax::jobspec() };
    }
    if file.ends_with(".hcl") || scenario.var_files.iter().any(|var_file| var_file == file) {
        return Syntax { hcl: true, ..Syntax::default() };
    }
    let options = &scenario.options;
    let delimiters = [(&options.left_delimiter, "{{"), (&options.right_delimiter, "}}")]
        .map(|(chosen, default)| if chosen.is_empty() { default } else { chosen }.to_owned());
    Syntax { pack, hcl: false, delimiters: Some(delimiters) }
}
