//! The dot of a pack's template, which holds the pack and its dependencies but no variables.

use wadi_pack::context::{CONTEXT, CONTEXTABLE, PackData};
use wadi_template::strconv::quote;
use wadi_template::syntax::{Node, Term};
use wadi_template::{ExecError, Fault, Function, Span};

use super::LoadedPack;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::Outline;
use crate::explain::template::view::values::{is_identifier, plain_type};
use crate::explain::template::view::{Lookup, PassView, Site};

problems! {
    /// `.my.port`, `.PACK.port` and `.nomad_pack.pack.name` are the syntax of nomad-pack before 0.1. Now it is
    /// `var "port" .` and `meta "pack.name" .`.
    OLD_SYNTAX = "old-pack-syntax", pack("port = [[ .my.port ]]");

    /// `var`, `meta` and their kin take the pack as their last argument. That is the dot, or `$` inside `range` and
    /// `with`.
    CONTEXT_NEEDED = "pack-context-needed", pack(r#"[[ range var "zones" . ]][[ var "port" . ]][[ end ]]"#);

    /// After the dot comes the alias of a dependency, or its name where it has no alias.
    UNKNOWN_DEPENDENCY = "unknown-dependency", pack(r#"[[ var "size" .cach ]]"#);
}

/// What the old syntax called the pack itself, and its metadata.
const OLD_OWN: &str = "my";
const OLD_METADATA: &str = "nomad_pack";

fn takes_context(function: &Function) -> bool {
    function.params.last().is_some_and(|param| [&CONTEXTABLE, &CONTEXT].contains(&param.ty))
}

/// An error about the context, or about something that was taken from it in vain.
pub(super) fn explain(loaded: LoadedPack<'_>, view: PassView<'_>, error: &ExecError) -> Option<Finding> {
    let (span, outline) = (error.span, view.outline);
    let inputs = || outline.command_at(span).map(|head| outline.inputs(head)).unwrap_or_default();
    let suspects = match &error.fault {
        Fault::Call { .. } => inputs(),
        _ => outline.site_of(span).or_else(|| outline.around(span)).into_iter().collect(),
    };
    let mut lookups = suspects.iter().flat_map(|site| outline.givers(*site)).filter_map(|site| Lookup::at(view, site));
    let absent = lookups.find_map(|lookup| lookup.receiver.is(&CONTEXT).then(|| not_in_context(loaded, &lookup))?);
    absent.or_else(|| match &error.fault {
        Fault::ArgumentCount { name, function, given, .. }
            if takes_context(function) && given + 1 == function.params.len() =>
        {
            let head = outline.command_at(span)?;
            let root = if outline.dot_setters(head.body).next().is_some() { "$" } else { "." };
            let help = format!(
                "Pass `.` for the pack, or `$` inside `range` and `with`. The function is `{}`.",
                function.signature(name)
            );
            let repair = Repair::new(format!("Add {}", code(root))).insert(span.end, format!(" {root}"));
            let is_bare = head.argument.is_none();
            is_bare.then(|| {
                CONTEXT_NEEDED
                    .at(span, format!("{} needs the pack as its last argument", code(name)), help)
                    .repair(repair)
            })
        }
        Fault::WrongType { expected, .. } | Fault::WrongLiteral { expected, .. }
            if [&CONTEXTABLE, &CONTEXT].contains(expected) =>
        {
            Some(not_the_pack(view, outline.site_of(span)?))
        }
        Fault::Call { function, arguments, .. } if takes_context(function) && arguments.last()?.is_nil() => {
            Some(not_the_pack(view, *suspects.last()?))
        }
        _ => None,
    })
}

fn not_the_pack<'a>(view: PassView<'a>, site: Site<'a>) -> Finding {
    let (span, value) = (site.span(), view.value(site).unwrap_or_default());
    let title = format!("{} is {} here, not the pack", view.named(site), plain_type(value.ty()));
    let in_block = matches!(site.operand.term, Term::Dot) && view.outline.dot_setters(site.body).next().is_some();
    let (help, repair) = if in_block {
        let help = "Inside `range` and `with`, the dot is the new value. `$` stays what the template was given.";
        (help, Some(Repair::using(site.operand.term_span(), "$")))
    } else if view.outline.bodies[site.body].in_definition {
        let help =
            "Inside a `define`, the dot and `$` are what the `template` action passes, as in `template \"name\" .`.";
        (help, pass_the_pack(view, site))
    } else {
        let help = "The last argument says whose variables are meant: `.` for this pack, or `.alias` for a dependency.";
        (help, Some(Repair::using(span, "$")))
    };
    CONTEXT_NEEDED.at(span, title, help).types(CONTEXTABLE.name, value.type_name()).repair(repair)
}

/// Gives the pack to each call that passes nothing to the definition around a site, in whichever file.
fn pass_the_pack<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Repair> {
    let (templates, outermost) = (view.templates, view.outline.outwards(site.body).last()?);
    let definition = templates.iter().find(|template| std::ptr::eq(&template.body[..], outermost.nodes))?;
    let mut fix = wadi_scenario::Fix { title: "Pass the pack to the template".into(), ..Default::default() };
    for caller in templates.iter() {
        let is_source = |(_, text): &(&String, &String)| text.trim_start_matches('\u{feff}') == caller.source.text;
        let outline = Outline::of([caller].into_iter());
        for (index, body) in outline.bodies.iter().enumerate() {
            for node in body.nodes {
                let Node::Call(call) = node else { continue };
                if call.pipeline.is_none() && call.name == definition.name {
                    let (file, text) = view.template.scenario().files.iter().find(is_source)?;
                    let at = call.name_span.end + text.len() - caller.source.text.len();
                    let root = if outline.dot_setters(index).next().is_some() { " $" } else { " ." };
                    fix.edits.push(wadi_scenario::Edit { file: file.clone(), start: at, end: at, text: root.into() });
                }
            }
        }
    }
    fix.edits.dedup();
    Some(fix.into())
}

/// A key that a context lacked, in a run that went on.
pub(super) fn absent_key(loaded: LoadedPack<'_>, lookup: &Lookup<'_>) -> Option<Finding> {
    let finding = not_in_context(loaded, lookup)?;
    // A test is how a template asks whether a dependency is enabled.
    (finding.diagnostic.code == OLD_SYNTAX.0 || !lookup.view.outline.is_tested(lookup.site)).then_some(finding)
}

fn not_in_context(loaded: LoadedPack<'_>, lookup: &Lookup<'_>) -> Option<Finding> {
    let Lookup { view, site, field, .. } = *lookup;
    let (name, data) = (lookup.name.as_str(), PackData::of(&lookup.receiver).ok()?);
    let pack = loaded.resolved.packs.get(data.index)?;
    let own = [OLD_OWN, &pack.metadata.name, &pack.key];
    let is_variable = pack.variables.iter().any(|variable| variable.name == name);
    if let Some(call) = field.and_then(|field| new_syntax(view, site, field, &own, is_variable)) {
        let help = format!(
            "The dot holds the pack's dependencies, not its variables. Since nomad-pack 0.1, this is written {}.",
            code(&call)
        );
        let here = Repair::new(format!("Use {}", code(&call))).replace(site.operand.span, site.in_its_place(&call));
        let title = format!("{} is nomad-pack's old syntax", code(view.of(site.operand.span)));
        return Some(OLD_SYNTAX.at(site.operand.span, title, help).repair(convert_all(view, &own)).repair(here));
    }
    let dependencies = &pack.metadata.dependencies;
    let keys = || dependencies.iter().filter(|it| it.enabled).map(|it| it.key());
    let aliased = dependencies.iter().find(|it| it.enabled && it.name == name).map(|it| it.key());
    let meant = aliased.or_else(|| nearest(name, keys()));
    let help = format!(
        "After the dot comes a dependency's alias, or its name where it has no alias. This pack has {}. A variable is read \
         with `var \"name\" .`.{}",
        listed(keys()),
        did_you_mean(meant)
    );
    let span = field.map(|index| site.operand.fields[index].span);
    let repair = span
        .zip(meant.filter(|meant| is_identifier(meant)))
        .map(|(span, meant)| Repair::using(span, format!(".{meant}")));
    let title = format!("The pack has no dependency {}", code(name));
    Some(UNKNOWN_DEPENDENCY.at(span.unwrap_or(site.span()), title, help).repair(repair))
}

/// The call that takes the place of an operand whose fields, from the one at `first`, are in the old syntax.
fn new_syntax(view: PassView<'_>, site: Site<'_>, first: usize, own: &[&str], is_variable: bool) -> Option<String> {
    let fields = site.operand.fields.get(first..)?;
    let names: Vec<_> = fields.iter().map(|field| field.name()).collect();
    let holder = view.of(Span::new(site.operand.span.start, fields.first()?.span.start));
    let (function, path) = match names[0] {
        OLD_METADATA => ("meta", &names[1..]),
        name if own.contains(&name) && (names.len() > 1 || !is_variable) => ("var", &names[1..]),
        _ if is_variable => ("var", &names[..]),
        _ => return None,
    };
    let holder = if holder.is_empty() { "." } else { holder };
    Some(match path {
        [] => format!("{function}s {holder}"),
        _ => format!("{function} {} {holder}", quote(path.join("."))),
    })
}

/// Rewrites the whole file, where it has the old syntax more than once.
fn convert_all(view: PassView<'_>, own: &[&str]) -> Option<Repair> {
    let sites = view.outline.sites.iter().filter(|site| view.outline.reads_root(**site));
    let edits: Vec<_> = sites.filter_map(|site| Some((*site, new_syntax(view, *site, 0, own, false)?))).collect();
    let whole = Repair::new(format!("Convert all {} uses in this file", edits.len()));
    (edits.len() > 1).then(|| {
        edits.iter().fold(whole, |repair, (site, call)| repair.replace(site.operand.span, site.in_its_place(call)))
    })
}
