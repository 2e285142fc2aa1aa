//! The page's JavaScript, whose source is in `web/bridge`.

use js_sys::{Array, JsString, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Element, FileList, HtmlElement};

#[wasm_bindgen(raw_module = "./bridge.js")]
extern "C" {
    #[wasm_bindgen(js_name = callEngine)]
    pub(crate) fn call_engine(lane: &str, method: &str, arguments: &Array) -> Promise;

    #[wasm_bindgen(js_name = readChosenFiles)]
    pub(crate) fn read_chosen_files(chosen: &FileList) -> Promise;

    #[wasm_bindgen(js_name = readDroppedFiles)]
    pub(crate) fn read_dropped_files(transfer: &DataTransfer) -> Promise;

    #[wasm_bindgen(js_name = saveFile)]
    pub(crate) fn save_file(name: &str, text: &str);

    #[wasm_bindgen(js_name = joinHost)]
    pub(crate) fn join_host();

    #[wasm_bindgen(js_name = prepareOffline)]
    pub(crate) fn prepare_offline();

    #[wasm_bindgen(js_name = listDrafts)]
    pub(crate) fn list_drafts() -> JsValue;

    #[wasm_bindgen(js_name = draftToResume)]
    pub(crate) fn draft_to_resume() -> Option<String>;

    #[wasm_bindgen(js_name = deleteDrafts)]
    pub(crate) fn delete_drafts(id: Option<&str>);

    #[wasm_bindgen(js_name = hostNotices)]
    pub(crate) fn host_notices(home: &Element, host: &Element, on_dialog: &Closure<dyn Fn()>);

    #[wasm_bindgen(js_name = keepCurrentInView)]
    pub(crate) fn keep_current_in_view(list: &Element);

    /// Reads the tab's own storage, which may be blocked.
    pub(crate) fn recall(key: &str) -> Option<String>;

    pub(crate) fn remember(key: &str, text: &str);

    /// Gives a [`Transfer`].
    #[wasm_bindgen(js_name = loadTransfer)]
    pub(crate) fn load_transfer() -> Promise;

    #[derive(Clone, PartialEq)]
    pub(crate) type Transfer;

    #[wasm_bindgen(method, catch)]
    pub(crate) fn replies(this: &Transfer, scenario: &JsString) -> Result<Replies, JsValue>;

    pub(crate) type Replies;

    #[wasm_bindgen(method)]
    pub(crate) fn of(this: &Replies, pointer: &str) -> Option<Vec<String>>;

    #[wasm_bindgen(method)]
    pub(crate) fn free(this: &Replies);

    pub(crate) type Draft;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new() -> Draft;

    #[wasm_bindgen(method)]
    pub(crate) fn id(this: &Draft) -> Option<String>;

    #[wasm_bindgen(method, catch)]
    pub(crate) fn open(this: &Draft, id: &str) -> Result<Vec<String>, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub(crate) fn save(this: &Draft, description: JsValue, scenarios: Vec<String>) -> Result<(), JsValue>;

    pub(crate) type Editor;

    #[wasm_bindgen(constructor)]
    pub(crate) fn new(
        parent: &HtmlElement,
        on_change: &Closure<dyn Fn(String)>,
        on_point: &Closure<dyn Fn(Option<usize>)>,
    ) -> Editor;

    #[wasm_bindgen(method)]
    pub(crate) fn configure(this: &Editor, settings: JsValue);

    #[wasm_bindgen(method, js_name = setText)]
    pub(crate) fn set_text(this: &Editor, text: &str);

    #[wasm_bindgen(method, js_name = setEditedFile)]
    pub(crate) fn set_edited_file(this: &Editor, scenario: &JsString, file: &str);

    #[wasm_bindgen(method, js_name = setProblems)]
    pub(crate) fn set_problems(this: &Editor, problems: JsValue);

    #[wasm_bindgen(method, js_name = setNeverRan)]
    pub(crate) fn set_never_ran(this: &Editor, spans: JsValue);

    #[wasm_bindgen(method, js_name = setTraced)]
    pub(crate) fn set_traced(this: &Editor, spans: JsValue);

    #[wasm_bindgen(method)]
    pub(crate) fn show(this: &Editor, offset: usize);

    #[wasm_bindgen(method)]
    pub(crate) fn select(this: &Editor, start: usize, end: usize);

    #[wasm_bindgen(method)]
    pub(crate) fn destroy(this: &Editor);
}

pub(crate) fn to_js(value: &impl serde::Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}

/// Waits for a promise of the bridge and reads its value. An error is a phrase for a notice.
pub(crate) async fn settle<T: serde::de::DeserializeOwned>(promise: Promise) -> Result<T, String> {
    let value = wasm_bindgen_futures::JsFuture::from(promise).await.map_err(reason)?;
    serde_wasm_bindgen::from_value(value).map_err(|error| reason(error.into()))
}

pub(crate) fn reason(error: JsValue) -> String {
    match error.dyn_into::<js_sys::Error>() {
        Ok(error) => error.message().into(),
        Err(other) => other.as_string().unwrap_or_default(),
    }
}
