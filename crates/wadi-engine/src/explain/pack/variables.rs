//! A pack's declarations, and values from var files, flags and the environment.

use wadi_hcl::{Library, Span, Type, Value};
use wadi_pack::{ENV_PREFIX, Ignored, Origin, Refusal, Variable, VariableId};
use wadi_scenario::PatchOperation;

use super::{LoadedPack, MAX_COMPARED, guesses, pointer_of, setting, stored, type_or_header};
use crate::explain::job::hcl::UNKNOWN_FUNCTION;
use crate::explain::job::variables::{UNDECLARED, VALUE};
use crate::explain::job::{hcl, variables as of_job};
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::source::span_of;

problems! {
    /// nomad-pack takes a var file's value as it is written, and never converts it to the declared type.
    TYPE_IGNORED = "var-file-ignores-type", with_var_file(pack("a"), "site.hcl", "port = \"8080\"");

    /// A name in a var file has no prefix for the pack's own variables, and the alias of a dependency for that one's. A
    /// line with any other prefix has no effect.
    LINE_IGNORED = "var-file-line-ignored", with_var_file(pack("a"), "site.hcl", "shop.port = 80");

    /// A var file's name has to end in `.hcl` or `.json`, and its text must not begin with a byte order mark.
    FILE_FORMAT = "var-file-format", with_var_file(pack("a"), "site.vars", "port = 80");

    /// Outside `default`, nomad-pack fills in the defaults of `optional()` only where the whole value is an object.
    DEFAULTS_SKIPPED = "optional-defaults-not-filled",
        pack_storing("type = list(object({ port = optional(number, 443) }))", "[{}]");

    /// Of two `variable` blocks with one name, the later counts.
    REDECLARED = "variable-declared-twice",
        pack_declaring("variable \"a\" { default = 1 }\nvariable \"a\" { default = 2 }");

    /// nomad-pack panics at a null in a list of objects or maps, and at a stored collection whose elements differ in
    /// type.
    pub(super) CRASH = "pack-crashes-on-value", pack_storing("type = list(map(string))", "[{}, null]");
}

impl LoadedPack<'_> {
    /// The variable that a flag's name was meant for.
    fn meant(self, name: &str) -> Option<String> {
        let resolved = self.resolved;
        let names = || resolved.variables().map(|(id, _)| resolved.flag_name(id));
        let (prefix, last) = name.rsplit_once('.').unwrap_or(("", name));
        // The root's name is no prefix, and a dependency goes by its alias.
        let is_named = |id: VariableId| {
            let pack = &resolved.packs[id.pack];
            [pack.metadata.name.as_str(), &pack.key, if id.pack == 0 { "my" } else { "" }].contains(&prefix)
        };
        let by_pack = resolved.variables().find(|(id, variable)| variable.name == last && is_named(*id));
        by_pack.map(|(id, _)| resolved.flag_name(id)).or_else(|| nearest(name, names().take(MAX_COMPARED)))
    }
}

pub(super) fn in_hcl(loaded: LoadedPack<'_>, error: &wadi_hcl::Error) -> Finding {
    let Some(span) = &error.span else { return hcl::explain(error, &loaded.scenario.files) };
    let is_var_file = loaded.scenario.var_files.iter().any(|path| path == span.source.name());
    if is_var_file && span.source.text().starts_with('\u{feff}') {
        let (mark, help) =
            (span.source.span(0..'\u{feff}'.len_utf8()), "nomad-pack reads it as part of the first name.");
        let removal = Repair::new("Remove it").replace(span_of(&mark), "");
        return FILE_FORMAT.in_hcl(&mark, "The var file begins with a byte order mark", help).repair(removal);
    }
    let wadi_hcl::ErrorKind::UnknownFunction = error.kind else { return hcl::explain(error, &loaded.scenario.files) };
    let meant = nearest(span.text(), Library::PackValidation.names());
    let help = format!(
        "A pack's `validation` has fewer functions than Terraform's, and neither `can` nor `try`. Test a pattern with \
         `length(regexall(pattern, text)) > 0`.{}",
        did_you_mean(meant)
    );
    UNKNOWN_FUNCTION
        .in_hcl(span, format!("A validation has no function {}", code(span.text())), help)
        .repair(meant.map(|meant| Repair::using(span_of(span), meant)))
        .repair(without_can(span))
}

/// Rewrites `can(regex(…))`, which is how Terraform tests a pattern.
fn without_can(name: &Span) -> Option<Repair> {
    const OPENING: &str = "can(regex(";
    let line = name.rest_of_line().trim_end();
    let arguments = line.strip_prefix(OPENING)?.strip_suffix("))")?;
    let whole = wadi_template::Span::new(name.start, name.start + line.len());
    Some(Repair::new("Use `regexall`").replace(whole, format!("length(regexall({arguments})) > 0")))
}

pub(super) fn file_format(loaded: LoadedPack<'_>, index: usize) -> Finding {
    let title = format!("nomad-pack cannot tell the format of {}", code(&loaded.scenario.var_files[index]));
    FILE_FORMAT
        .in_hcl(None, title, "Rename the file so that it ends in `.hcl` or `.json`.")
        .pointer(format!("/var_files/{index}"))
}

pub(super) fn refused(loaded: LoadedPack<'_>, id: VariableId, offer: usize) -> Finding {
    let (variable, name) = (loaded.resolved.variable(id), loaded.resolved.flag_name(id));
    let (offer, ty) = (&variable.offers[offer], variable.declared_type().unwrap_or(&Type::Any));
    let finding = match (&offer.origin, &offer.value) {
        (Origin::Store(_, entry), Err(refusal)) => return stored::refused(loaded, variable, offer, entry, refusal),
        (origin, Err(Refusal::Mismatch(value, why))) => {
            let (span, subject) = match origin {
                Origin::Default(span) => (span, "default"),
                _ => (type_or_header(variable), "value"),
            };
            let optional = if *ty == ty.concrete() || matches!(origin, Origin::Default(_)) {
                ""
            } else {
                " In a flag or an environment variable, an `optional()` attribute has to be written too, if only as \
                 `null`."
            };
            let help = format!("It is declared as {}, and {why}.{optional}", code(ty.to_string()));
            let title = format!("The {subject} of {} does not fit its type", code(&name));
            VALUE.in_hcl(span, title, help).types(&ty.to_string(), &value.type_of().to_string())
        }
        _ => {
            let help = format!(
                "Only a string or a number can be written as plain text. For {}, the value has to be an HCL expression such as {}.",
                code(ty.to_string()),
                code(of_job::placeholder("a", ty))
            );
            VALUE.in_hcl(type_or_header(variable), format!("The value of {} is not valid HCL", code(&name)), help)
        }
    };
    let (pointer, text) =
        (pointer_of(&offer.origin), String::from_utf8_lossy(offer.text.as_deref().unwrap_or_default()));
    let rewritten = pointer
        .clone()
        .zip(guesses::as_meant(&text, ty))
        .map(|(path, value)| setting(format!("Use {}", code(value.to_string())), path, &value.to_string()));
    finding.pointer(pointer).repair(rewritten)
}

pub(super) fn undeclared(loaded: LoadedPack<'_>, name: &str, origin: &Origin) -> Finding {
    let (meant, pointer) = (loaded.meant(name), pointer_of(origin));
    let help = format!(
        "nomad-pack refuses a value that has no `variable` block. The variables are {}.{}",
        listed(loaded.resolved.variables().map(|(id, _)| loaded.resolved.flag_name(id))),
        did_you_mean(meant.as_ref())
    );
    let key = if let Origin::File { key, .. } = origin { Some(key) } else { None };
    let finding = UNDECLARED.in_hcl(key, format!("{} is set, but not declared", code(name)), help);
    let removal = pointer.clone().map(|path| PatchOperation::Remove { path });
    let renamed = meant.and_then(|meant| {
        let (text, other) = match origin {
            Origin::Flag(key) => (loaded.scenario.vars.get(key)?, Origin::Flag(meant.clone())),
            Origin::Env(key) => (loaded.scenario.env.get(key)?, Origin::Env(format!("{ENV_PREFIX}{meant}"))),
            _ => return key.map(|key| rename(key, &meant)),
        };
        Some(setting(format!("Use {}", code(&meant)), pointer_of(&other)?, text).patch(removal.clone()))
    });
    let removed = removal.map(|removal| Repair::new("Remove the value").patch([removal]));
    finding.pointer(pointer).repair(renamed).repair(removed)
}

fn rename(key: &Span, name: &str) -> Repair {
    let quote = if key.text().starts_with('"') { "\"" } else { "" };
    Repair::new(format!("Use {}", code(name))).replace(span_of(key), [quote, name, quote].concat())
}

pub(super) fn ignored(loaded: LoadedPack<'_>, Ignored { name, key }: &Ignored) -> Finding {
    let meant = loaded.meant(name);
    let help = format!(
        "What stands before the last dot has to be a dependency's alias, or its name if it has none. The pack's own \
         variables take no prefix. nomad-pack silently ignores a line with any other prefix.{}",
        did_you_mean(meant.as_ref())
    );
    LINE_IGNORED
        .in_hcl(key, format!("{} sets nothing", code(name)), help)
        .repair(meant.map(|meant| rename(key, &meant)))
}

/// Links a problem to the layer that gave a variable its value.
fn with_winner(loaded: LoadedPack<'_>, finding: Finding, variable: &Variable) -> Finding {
    match variable.winner().map(|offer| &offer.origin) {
        Some(Origin::Default(span) | Origin::File { value: span, .. }) => {
            loaded.related(finding, "The value is set here", span)
        }
        origin => finding.pointer(origin.and_then(pointer_of)),
    }
}

pub(super) fn invalid(loaded: LoadedPack<'_>, id: VariableId, condition: &Span, message: &str) -> Finding {
    let variable = loaded.resolved.variable(id);
    let title = format!("The value of {} fails its validation", code(loaded.resolved.flag_name(id)));
    let help = format!("{message} The value is {}.", code(variable.value().map(Value::to_string).unwrap_or_default()));
    with_winner(loaded, VALUE.in_hcl(condition, title, help), variable)
}

pub(super) fn required(loaded: LoadedPack<'_>, id: VariableId) -> Finding {
    let (variable, name) = (loaded.resolved.variable(id), loaded.resolved.flag_name(id));
    let help = if variable.winner().is_some() {
        "Its value is `null`, which nomad-pack counts as none, even as a default. Use an empty value such as `\"\"`, `[]` \
         or `{}` for one that is optional."
    } else {
        "It has no default, so it needs a value from a source, a var file, the environment or `--var`, even if nothing \
         uses it."
    };
    let ty = variable.declared_type().map(Type::concrete);
    with_winner(loaded, of_job::unset(&name, ty.as_ref(), Some(&variable.header), help), variable)
}

pub(super) fn null_among_objects(loaded: LoadedPack<'_>, id: VariableId) -> Finding {
    let variable = loaded.resolved.variable(id);
    let title = format!("nomad-pack panics at a null in {}", code(loaded.resolved.flag_name(id)));
    let help = "nomad-pack expects every element of this list to be an object or a map. Remove the null from the list.";
    with_winner(loaded, CRASH.in_hcl(type_or_header(variable), title, help), variable)
}

pub(super) fn redeclared(loaded: LoadedPack<'_>, variable: &Variable) -> Option<Finding> {
    let earlier = variable.replaces.as_ref()?;
    let title = format!("This declaration of {} has no effect", code(&variable.name));
    let finding =
        REDECLARED.in_hcl(earlier, title, "A later block has the same name, and nomad-pack uses only that one.");
    Some(loaded.related(finding, "This one counts", &variable.header))
}

/// A value that the template does not get as its declaration promises.
pub(super) fn surprise(loaded: LoadedPack<'_>, variable: &Variable) -> Option<Finding> {
    let (ty, offer, name) = (variable.declared_type()?, variable.winner()?, code(&variable.name));
    let value = offer.value.as_ref().ok().filter(|_| !matches!(offer.origin, Origin::Default(_)))?;
    if let Origin::File { value: span, .. } = &offer.origin {
        let converted = value.convert(ty);
        if converted.as_ref().map_or(true, |converted| !is_alike(value, converted)) {
            return Some(loaded.declared(type_ignored(span, &name, ty, value, converted), variable));
        }
    }
    let filled = ty.fill_defaults(value);
    (filled.to_string() != value.to_string()).then(|| {
        let help = format!(
            "nomad-pack fills in `optional()` defaults in a variable's `default`. In other values it does so only if the whole value is an object. Write every \
             attribute out, as in {}.",
            code(filled.to_string())
        );
        let title = format!("{name} does not get its `optional()` defaults");
        with_winner(loaded, DEFAULTS_SKIPPED.in_hcl(type_or_header(variable), title, help), variable)
    })
}

/// Whether a template would see the same in both, but for a null in the place of an absent attribute.
fn is_alike(written: &Value, converted: &Value) -> bool {
    match (written.entries(), converted.entries(), written) {
        (Some(ours), Some(theirs), _) => {
            ours.iter().all(|(key, ours)| theirs.get(key).is_some_and(|it| is_alike(ours, it)))
        }
        (.., Value::Sequence(_)) => {
            let (ours, theirs) = (written.items(), converted.items());
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| is_alike(ours, theirs))
        }
        _ => written == converted,
    }
}

fn type_ignored(span: &Span, name: &str, ty: &Type, value: &Value, converted: Result<Value, String>) -> Finding {
    let instead = match &converted {
        Ok(converted) => format!("As a default, it would become {}.", code(converted.to_string())),
        Err(why) => format!("As a default, it would be refused: {why}."),
    };
    let help =
        format!("nomad-pack does not check a var file against the declared type, and converts nothing. {instead}");
    let title = format!(
        "{name} gets {} as it stands, though it is declared as {}",
        code(value.to_string()),
        code(ty.to_string())
    );
    let repair = converted.ok().or_else(|| guesses::as_meant(value.as_text()?, ty)).and_then(|meant| {
        let text = if span.source.name().ends_with(".json") { guesses::as_json(&meant)? } else { meant.to_string() };
        Some(Repair::using(span_of(span), text))
    });
    TYPE_IGNORED.in_hcl(span, title, help).types(&ty.to_string(), &value.type_of().to_string()).repair(repair)
}
