//! The errors in decoding a `config`, in plain words. Nomad's own speak of JSON that nobody wrote.

use wadi_hcl::{Attribute, Block, Error, ErrorKind, Scope, Span, Type, Value};

use crate::field::Field;
use crate::objection::listed;
use crate::review::{Review, rules};
use crate::schema::{DRIVERS, Layout};
use crate::{Section, Task};

/// Where in a config an error arose.
pub(super) struct Place<'a> {
    pub(super) task: &'a Task,
    pub(super) section: &'a Section,
    pub(super) attribute: Option<&'a Attribute>,
    pub(super) scope: &'a Scope<'a>,
}

fn main_setting(task: &Task) -> &'static str {
    match task.driver.as_str() {
        "docker" => "image",
        "java" => "jar_path",
        _ => "command",
    }
}

pub(super) fn no_config(review: &mut Review, task: &Task) {
    let (needed, driver) = (main_setting(task), &task.driver);
    let place = task.section.child("config").unwrap_or(&task.section);
    rules! { review, ConfigMissing:
        true => [place],
            "Root value must be object: The root value in a JSON-based configuration must be either a JSON object or a JSON array of objects.",
            "The driver `{driver}` has to be told what to run, in a `config` block with `{needed}`.",
            titled(&format!("This task has no `{needed}` in a `config` block"));
    }
}

/// Nomad names a place in its JSON, which varies from run to run. This is the place when the block comes first.
pub(super) fn repeated(review: &mut Review, first: &Section, Block { name, body, .. }: &Block) {
    let (column, brace) = (name.len() + 5, body.span().first());
    let end = column + 1;
    rules! { review, ConfigName:
        true => [brace],
            "Duplicate {name} block: Only one block of type \"{name}\" is allowed. Previous definition was at :1,{column}-{end}.",
            "Put all of its settings in one block.",
            titled(&format!("There can be only one `{name}` block")), repeats(&first.block.body.span().first());
    }
}

pub(super) fn explain(review: &mut Review, error: &Error, place: &Place) {
    let summary = if error.summary == "Extraneous JSON object property" { "Invalid label" } else { &error.summary };
    let message = format!("{summary}: {}", error.detail);
    let own = place.attribute.map_or(&place.section.block.header, |attribute| attribute.expr.span());
    // The parts of a string may have been typed far apart.
    let span = error.span.as_ref().filter(|span| !span.text().is_empty()).unwrap_or(own);
    match (&error.kind, place.attribute) {
        (ErrorKind::UnknownName { known, .. }, None) => unknown_name(review, &message, span, known, place),
        (_, None) if summary == "Missing required argument" => {
            let needed = main_setting(place.task);
            rules! { review, ConfigMissing:
                true => [place.section], "{message}", "The driver has to be told what to run.",
                    titled(&format!("This `config` has no `{needed}`"));
            }
        }
        (_, None) => not_a_block(review, &message, span, place),
        (ErrorKind::WrongType { expected, actual }, Some(attribute)) if error.sequence.is_none() => {
            wrong_type(review, &message, attribute, expected, actual);
        }
        (_, Some(attribute)) => unresolved(review, &message, error, span, attribute, place),
    }
}

fn unknown_name(review: &mut Review, message: &str, span: &Span, known: &[&str], Place { task, section, .. }: &Place) {
    let (name, driver, block) = (span.text().trim_matches('"'), &task.driver, &section.block.name);
    let has_it = |layout: &&str| **block == *"config" && Layout::named(layout).is_some_and(|layout| layout.has(name));
    let cause = match DRIVERS.into_iter().find(has_it) {
        _ if name == "dynamic" => {
            "Nomad makes no `dynamic` blocks in a `config`. Give the setting a list of maps.".to_owned()
        }
        _ if let Some(dating) = section.layout.and_then(|layout| layout.dating(name)) => format!("It {dating}."),
        _ if has_it(&"task") => "It belongs in the task itself, beside `config`.".to_owned(),
        Some(other) => format!("It is a setting of the driver `{other}`, and this task has `{driver}`."),
        None if known.len() > 12 => {
            "Only the client knows the driver's settings, so the server takes the job all the same.".to_owned()
        }
        None => format!("This block can still take {}.", listed(known)),
    };
    rules! { review, ConfigName:
        true => [span], "{message}", "{cause}",
            titled(&format!("The driver `{driver}` has no setting `{name}` here")), among(name, known);
    }
}

/// The setting is a block, or a list of them, but something else stands at `span`.
fn not_a_block(review: &mut Review, message: &str, span: &Span, Place { section, .. }: &Place) {
    let text = section.block.body.span().text();
    let is_path_list = matches!(section.block.name.as_str(), "mount" | "mounts") && text.starts_with('"');
    let advice = match section.block.name.as_str() {
        _ if is_path_list => {
            "A list of `source:target` strings goes in `volumes`. A `mount` is a block with `type`, `source` and `target`."
        }
        "devices" => "Each device is a block, or a map in a list, with `host_path` and `container_path`.",
        _ => "This setting is a block with arguments of its own.",
    };
    let place = if text.starts_with('"') { section.block.body.span() } else { span };
    rules! { review, ConfigType:
        is_path_list => [place], "{message}", "{advice}", titled("A mount is not a string"),
            replace("Use `volumes`", section.block.name_span.clone(), "volumes");
        !is_path_list => [place], "{message}", "{advice}", titled("The driver expects a block here");
    }
}

fn wrong_type(
    review: &mut Review,
    message: &str,
    Attribute { name, expr, .. }: &Attribute,
    expected: &Type,
    actual: &Type,
) {
    let (span, is_list) = (expr.span(), *expected == Type::list(Type::String));
    let text = span.text();
    let (wanted, advice, mended) = match (expected, actual) {
        (_, Type::String) if is_list => {
            let is_command_line =
                matches!(name.as_str(), "args" | "entrypoint" | "jvm_options") && !text.contains(['\\', '\'', '{']);
            let items = if is_command_line {
                text.split_whitespace().collect::<Vec<_>>().join("\", \"")
            } else {
                text.to_owned()
            };
            (
                "a list of strings",
                "A list stands in square brackets, with each word or path as a string of its own.",
                format!("[{items}]"),
            )
        }
        _ if is_list => (
            "a list of strings",
            "It is set with `=`, as in `[\"a\", \"b\"]`, and holds no maps or lists.",
            String::new(),
        ),
        (Type::String, _) => {
            let only = expr.as_tuple().filter(|items| items.len() == 1).map(|items| items[0].span().text().to_owned());
            ("one string", "A command's arguments go in `args`.", only.unwrap_or_default())
        }
        (Type::Bool, _) => {
            let meant = match text.trim_matches('"').to_lowercase().as_str() {
                "yes" | "on" | "true" => "true",
                "no" | "off" | "false" => "false",
                _ => "",
            };
            ("`true` or `false`", "There are no other words for a bool.", meant.to_owned())
        }
        (Type::Number, _) => {
            let bytes = in_bytes(text.trim_matches('"')).filter(|_| matches!(name.as_str(), "shm_size" | "size"));
            ("a number", "A number takes no unit.", bytes.map(|bytes| bytes.to_string()).unwrap_or_default())
        }
        (_, Type::Object(_)) => (
            "a list of maps",
            "A map that a variable or a function gives has to stand in square brackets.",
            format!("[{text}]"),
        ),
        _ => (
            "a map of plain values",
            "It is written as a block, or as a map such as `{ \"a.b\" = \"c\" }`.",
            String::new(),
        ),
    };
    let title = format!("`{name}` has to be {wanted}");
    rules! { review, ConfigType:
        mended.is_empty() => [span], "{message}", "{advice}", titled(&title);
        !mended.is_empty() => [span], "{message}", "{advice}", titled(&title), replace(&format!("Make it {wanted}"), span.clone(), &mended);
    }
}

/// A size as Docker's own command takes it, such as `512m`.
fn in_bytes(size: &str) -> Option<u64> {
    let size = size.to_lowercase();
    let size = size.trim_end_matches(['i', 'b']);
    let power = "kmg".find(size.chars().last()?)?;
    size[..size.len() - 1].trim().parse::<u64>().ok()?.checked_mul(1024 << (10 * power))
}

/// A `${…}` or `%{…}` that the client cannot evaluate.
/// The `env` argument of a template that has a line which assigns to `name`.
fn would_set<'t>(task: &'t Task, name: &str) -> Option<Field<'t>> {
    let assigns = |line: &str| line.trim_start().split_once('=').is_some_and(|(key, _)| key == name);
    let has_line = |template: &Section| template.text_or("data", "").lines().any(assigns);
    let templates = task.section.children("template").filter(|template| !name.is_empty() && has_line(template));
    templates.map(|template| template.field("env")).find(Field::flag)
}

fn unresolved(review: &mut Review, message: &str, error: &Error, span: &Span, attribute: &Attribute, place: &Place) {
    let (name, known): (&str, Vec<&str>) = match &error.kind {
        ErrorKind::UnknownVariable => {
            (error.detail.split('"').nth(1).unwrap_or_default(), place.scope.variable_names().collect())
        }
        ErrorKind::UnknownAttribute { name, of } => {
            (name, Value::entries(of).into_iter().flat_map(|it| it.keys()).map(String::as_str).collect())
        }
        _ => ("", Vec::new()),
    };
    if let Some(template) = would_set(place.task, name) {
        rules! { review, ConfigVariable:
            true => [span, template], "{message}",
                "A template with `env = true` has a line for `{name}`, but did not write it with this data. Look at the \
                 `range`, `if` or `with` around that line.", titled(&format!("No template set `{name}`"));
        }
        return;
    }
    let (title, cause) = match name {
        "" => (
            "The client cannot expand this text".to_owned(),
            "The client reads `${…}` and `%{…}` in a `config` as HCL once more.",
        ),
        _ if matches!(error.kind, ErrorKind::UnknownAttribute { .. }) => (
            format!("The client knows no `{name}` here"),
            "A node's properties begin with `node.`, `attr.` or `meta.`, and this node has no such one.",
        ),
        _ => (
            format!("The task has no variable `{name}`"),
            "The client expands `${…}` in a `config` from the task's environment, and a name that is not there fails the task. \
             A variable of the jobspec is `${var.NAME}`.",
        ),
    };
    let is_for_program =
        matches!(attribute.name.as_str(), "args" | "command" | "entrypoint") && !name.starts_with("NOMAD_");
    let opener =
        error.sequence.as_ref().filter(|_| is_for_program && !matches!(error.kind, ErrorKind::UnknownAttribute { .. }));
    let missing_signs = match opener.map_or("", Span::rest_of_line).as_bytes() {
        [b'$', b'{', ..] => "$$",
        [b'$', b'$', b'{', ..] => "$",
        [b'%', b'%', b'{', ..] => "%",
        _ => "",
    };
    let escape = opener.filter(|_| !missing_signs.is_empty()).map(Span::before);
    rules! { review, ConfigVariable:
        escape.is_none() => [span], "{message}", "{cause}", titled(&title), among(name, &known);
        escape.is_some() => [span], "{message}",
            "{cause} Text that is meant for the program has to be escaped twice, as `$$${{` or `%%%{{`.",
            titled(&title), among(name, &known),
            replace("Leave it to the program", escape.clone().unwrap_or_else(|| span.before()), missing_signs);
    }
}
