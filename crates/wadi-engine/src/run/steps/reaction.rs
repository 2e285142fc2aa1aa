//! What a `template` block asks for when its file changes.

use wadi_jobspec::Section;
use wadi_scenario::Options;

const NANOSECONDS: i64 = 1_000_000_000;
/// Both the client's `wait` and a block's `splay`, where nobody sets them.
const DEFAULT_SECONDS: i64 = 5;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ChangeMode {
    Restart,
    /// With its name in capitals.
    Signal(String),
    Script,
    Noop,
}

#[derive(Clone)]
pub(crate) struct Reaction {
    pub(crate) mode: ChangeMode,
    /// For how many seconds the data has to stay unchanged before the file is written.
    pub(crate) wait: i64,
    /// At most how many seconds more pass before the task is acted on.
    pub(crate) splay: i64,
}

impl ChangeMode {
    fn named(mode: &str, signal: &str) -> Option<Self> {
        Some(match mode {
            "" | "restart" => Self::Restart,
            "signal" => Self::Signal(signal.to_uppercase()),
            "script" => Self::Script,
            "noop" => Self::Noop,
            _ => return None,
        })
    }

    /// As a report's `actions` name it.
    pub(crate) fn action(&self) -> Option<String> {
        match self {
            Self::Restart => Some("restart".into()),
            Self::Signal(name) => Some(format!("signal:{name}")),
            Self::Script => Some("script".into()),
            Self::Noop => None,
        }
    }
}

impl Reaction {
    pub(crate) fn of_block(template: &Section) -> Self {
        let string = |name| template.string(name).unwrap_or_default();
        let seconds = |nanoseconds: Option<i64>| nanoseconds.map_or(DEFAULT_SECONDS, |it| it / NANOSECONDS);
        Self {
            mode: ChangeMode::named(string("change_mode"), string("change_signal")).unwrap_or(ChangeMode::Restart),
            wait: seconds(template.child("wait").and_then(|wait| wait.whole_number("min"))),
            splay: seconds(template.whole_number("splay")),
        }
    }

    /// The error is the one with which a server refuses a block that has these settings.
    pub(crate) fn of_options(options: &Options) -> Result<Self, &'static str> {
        match ChangeMode::named(&options.change_mode(), &options.change_signal()) {
            None => Err("Invalid change mode. Must be one of the following: noop, signal, script, restart"),
            Some(ChangeMode::Signal(name)) if name.is_empty() => {
                Err("Must specify signal value when change mode is signal")
            }
            Some(ChangeMode::Signal(_)) if options.env => Err("cannot use signals with env var templates"),
            Some(mode) => Ok(Self { mode, wait: DEFAULT_SECONDS, splay: DEFAULT_SECONDS }),
        }
    }
}
