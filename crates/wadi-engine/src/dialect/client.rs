//! The functions that reach the task and the client that it runs on.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::ByteSlice;
use wadi_functions::strings::trim_space;
use wadi_stores::pointer::Token;
use wadi_template::limits::reserve_text;
use wadi_template::strconv::{NumError, parse_uint};
use wadi_template::{Call, CallError, Function, Str, Value, functions};

use super::Variables;

/// What `env` reads. It is worked out on first use, as many templates never ask.
pub(crate) type LazyVariables = LazyCell<Variables, Box<dyn FnOnce() -> Variables>>;

/// The client, as one template's passes find it.
#[derive(Default)]
pub(crate) struct Client {
    pub(crate) env: Option<Rc<LazyVariables>>,
    pub(crate) plugins: Rc<BTreeMap<String, String>>,
    /// What `writeToFile` has written, by the path that it was given. As on a disk, it outlasts a pass.
    pub(crate) written: BTreeMap<String, Vec<u8>>,
}

fn variable(call: &mut Call<'_>, name: &Str) -> Option<Value> {
    call.state::<Client>().env.as_ref()?.get(str::from_utf8(name).ok()?).map(Value::from)
}

functions! {
    pub(super) static FUNCTIONS;

    /// A variable of the task's environment or an attribute of its node, or an empty string.
    #[example(r#"{{ env "NOMAD_TASK_NAME" }} on {{ env "node.unique.name" }}"# => "main on node-1")]
    "env"(call, name: string) -> string { Ok(variable(call, name).unwrap_or_else(|| "".into())) }

    /// A variable of the task's environment, or a default when it is not set.
    #[example(r#"{{ envOrDefault "LOG_LEVEL" "info" }}"# => "info")]
    "envOrDefault"(call, name: string, default: string) -> string {
        Ok(variable(call, name).unwrap_or_else(|| default.into()))
    }

    /// A variable of the task's environment. It fails when that is empty or not set.
    #[example(r#"{{ mustEnv "NOMAD_JOB_NAME" }}"# => "example")]
    "mustEnv"(call, name: string) -> string {
        let value = variable(call, name).filter(Value::is_true);
        value.ok_or_else(|| format!("required environment variable {name} is empty").into())
    }

    /// Renders a defined template into a string. Clients deny it by default.
    #[example(r#"{{ define "greet" }}hi {{ . }}{{ end }}{{ executeTemplate "greet" "ada" | toUpper }}"# => "HI ADA")]
    "executeTemplate"(call, name: string; data: ...any) -> string {
        if data.len() > 1 {
            let given = data.len() + 1;
            return Err(format!("executeTemplate: wrong number of arguments, expected 1 or 2, but got {given}").into());
        }
        call.execute_template(name, data.first().cloned().unwrap_or_default())
    }

    /// Runs a program on the client and gives what it prints. Clients deny it by default.
    #[example(r#"{{ plugin "hostname" "-s" }}"# => "node-1")]
    "plugin"(call, command: string; arguments: ...string) -> string {
        if command.is_empty() {
            return Ok("".into());
        }
        let arguments = arguments.iter().map(|argument| trim_space(argument.bytes())).filter(|text| !text.is_empty());
        let line = bstr::join(" ", std::iter::once(&**command).chain(arguments)).to_str_lossy().into_owned();
        let plugins = &call.state::<Client>().plugins;
        match plugins.get(&line).or_else(|| plugins.get(&*command.lossy())) {
            Some(reply) => Ok(reply.trim().into()),
            None => Err(CallError::MockMissing {
                what: format!("a reply for the plugin `{line:.60}`"),
                pointer: format!("/plugins/{}", Token(&command.lossy())),
            }),
        }
    }

    /// Writes its last argument to a file, after the optional flags `append` and `newline`. Clients deny it by default.
    #[example(r#"{{ "hello" | writeToFile "/local/note" "" "" "0644" }}done"# => "done")]
    "writeToFile"(call, path: string, _user: string, _group: string, mode: string; rest: ...string) -> string {
        let content = rest.last().ok_or("runtime error: index out of range [-1]")?;
        if parse_uint(mode, 8)? > u32::MAX.into() {
            return Err(NumError { function: "ParseUint", input: mode.to_vec(), out_of_range: true }.into());
        }
        let has_flag = |flag: &str| matches!(rest, [flags, _] if flags.bytes().contains_str(flag));
        call.spend(1000)?;
        let file = call.state::<Client>().written.entry(path.lossy().into_owned()).or_default();
        if !has_flag("append") {
            file.clear();
        }
        reserve_text(file.len() + content.bytes().len())?;
        file.extend(content.bytes().iter().chain(has_flag("newline").then_some(&b'\n')));
        Ok("".into())
    }
}

functions! {
    static DENIED;

    /// Stands in for each function on the client's denylist.
    "denied"(_; _arguments: ...string) -> string { Err("function is disabled".into()) }
}

pub(crate) fn denied() -> &'static Function {
    &DENIED[0]
}
