//! Calls of nomad-pack's own functions that fail, or that give less than was meant.

use bstr::ByteSlice;
use wadi_pack::context::PackData;
use wadi_pack::folder::{self, VARIABLES};
use wadi_pack::functions::{find_meta, find_var};
use wadi_scenario::{PatchOperation, Severity};
use wadi_template::strconv::quote;
use wadi_template::{CallError, ExecError, Fault, Value, types};

use super::{LoadedPack, MAX_COMPARED, editing};
use crate::explain::problem::stored_paths::is_storable;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::values::{field_names, is_identifier, member, shown};
use crate::explain::template::view::{PassView, Site};

problems! {
    /// `var` gives an empty string for a variable that the pack does not declare, and `must_var` fails.
    UNDECLARED = "undeclared-pack-variable", pack(r#"port = [[ var "prot" . ]]"#);

    /// `var` and `meta` give an empty string for a path that leads nowhere. A path reaches into maps, but not into
    /// lists.
    NO_SUCH_PATH = "pack-path-leads-nowhere", pack(r#"[[ meta "name" . ]]"#);

    /// `toStringList` suits only a list variable of strings. It turns the number 80 into `'P'`.
    STRING_LIST = "to-string-list-misprints", pack("[[ list 80 443 | toStringList ]]");

    /// `fileRelative` reads from the pack's folder, and `fileContents` from the folder that nomad-pack is called in.
    FILE_MISSING = "pack-file-missing", pack(r#"[[ fileRelative "baner.txt" . ]]"#);

    /// `fileContents` with a relative path works only while nomad-pack is called from the pack's own folder.
    WORKING_FOLDER = "file-contents-relative", pack(r#"[[ fileContents "banner.txt" ]]"#);

    /// `nomadVariable` fails for a variable that does not exist. It does not wait for one, as a task's template does.
    NOMAD_VARIABLE_MISSING = "nomad-variable-not-found", pack(r#"[[ nomadVariable "shop/bd" "default" ]]"#);

    /// The template stops the render on purpose, with `fail`.
    STOPPED = "template-calls-fail", pack(r#"[[ fail "Set a region first." ]]"#);
}

/// A call, with what its arguments were the last time that it ran.
struct Call<'a> {
    loaded: LoadedPack<'a>,
    view: PassView<'a>,
    head: Site<'a>,
    name: &'static str,
    inputs: Vec<(Site<'a>, Value)>,
}

impl<'a> Call<'a> {
    /// Only for a call that has run, of one of the functions that this file knows.
    fn at(loaded: LoadedPack<'a>, view: PassView<'a>, head: Site<'a>) -> Option<Self> {
        const KNOWN: [&str; 9] = [
            "var",
            "must_var",
            "meta",
            "must_meta",
            "toStringList",
            "fileRelative",
            "fileContents",
            "nomadVariable",
            "fail",
        ];
        let name = head.command().callee().filter(|_| head.argument.is_none())?.function.name;
        let inputs = KNOWN.contains(&name).then(|| view.outline.inputs(head))?;
        let inputs = inputs.into_iter().map(|site| Some((site, view.value(site)?))).collect::<Option<_>>()?;
        Some(Self { loaded, view, head, name, inputs })
    }

    fn text(&self, index: usize) -> Option<String> {
        Some(self.inputs.get(index)?.1.as_str()?.to_string())
    }

    fn pack(&self) -> Option<PackData> {
        PackData::of(&self.inputs.last()?.1).ok()
    }

    /// Puts another string in the place of a literal first argument.
    fn renamed(&self, text: &str) -> Option<Repair> {
        let (site, _) = self.inputs.first().filter(|(site, _)| site.operand.is_literal())?;
        Some(Repair::using(site.span(), quote(text)))
    }

    /// A `var` or `meta`, or one of their `must_` forms, that finds nothing.
    fn failed_lookup(&self) -> Option<Finding> {
        let (path, data) = (self.text(0)?, self.pack()?);
        let (root, found) = match self.name {
            "var" | "must_var" => (&data.vars, find_var(path.as_bytes(), &data)),
            "meta" | "must_meta" => (&data.meta, find_meta(path.as_bytes(), &data)),
            _ => return None,
        };
        found.err()?;
        let first = path.split('.').next()?;
        let is_undeclared = self.name.ends_with("var") && member(root, first).is_none();
        if is_undeclared { self.undeclared(&path, first, &data) } else { self.no_such_path(&path, root) }
    }

    fn effect(&self) -> &'static str {
        if self.name.starts_with("must_") {
            ""
        } else {
            " nomad-pack gives an empty string for it, and reports no error."
        }
    }

    fn undeclared(&self, path: &str, name: &str, data: &PackData) -> Option<Finding> {
        let packs = &self.loaded.resolved.packs;
        let (pack, rest) = (packs.get(data.index)?, &path[name.len()..]);
        let names = || pack.variables.iter().map(|variable| &variable.name);
        let declares = |other: &&wadi_pack::Pack, name: &str| other.variables.iter().any(|it| it.name == name);
        let mut children = packs.iter().filter(|other| other.parent == Some(data.index) && is_identifier(&other.key));
        let in_child = children.find_map(|child| {
            let inner = rest.strip_prefix('.').filter(|_| child.key == name).unwrap_or(path);
            declares(&child, inner.split('.').next()?).then_some((child, inner))
        });
        let meant = nearest(name, names().take(MAX_COMPARED));
        let (cause, repair) = match (meant, in_child) {
            (Some(meant), _) => (did_you_mean(Some(meant)), self.renamed(&format!("{meant}{rest}"))),
            (_, Some((child, inner))) => {
                let (context, _) = self.inputs.last()?;
                let holder = format!("{}.{}", self.view.of(context.span()).trim_end_matches('.'), child.key);
                let repair = self.renamed(inner).map(|repair| repair.replace(context.span(), &holder));
                let title = format!("Use {}", code(format!("{} {} {holder}", self.name, quote(inner))));
                (format!(" The dependency {} has it.", code(&child.key)), repair.map(|repair| repair.titled(title)))
            }
            _ if pack.parent.is_some_and(|parent| declares(&&packs[parent], name)) => {
                (" Its parent has it, but a dependency sees only its own variables.".into(), None)
            }
            _ => (String::new(), None),
        };
        let file = pack.path(VARIABLES);
        let end = self.loaded.scenario.files.get(&file).map_or(0, String::len);
        let block = format!("\nvariable {} {{\n  type    = string\n  default = \"\"\n}}\n", quote(name));
        let help = format!("{} declares {}.{}{cause}", code(&file), listed(names()), self.effect());
        let finding = UNDECLARED.at(self.head.command().span, format!("The pack has no variable {}", code(name)), help);
        let finding =
            finding.sure(repair.is_some() || self.view.outline.consuming_function(self.head) != Some("default"));
        Some(finding.repair(repair).repair(editing(format!("Declare {}", code(name)), &file, end..end, block)))
    }

    fn no_such_path(&self, path: &str, root: &Value) -> Option<Finding> {
        let (mut holder, mut steps, mut taken) = (root.clone(), path.split('.').peekable(), Vec::new());
        while let Some(inner) = steps.peek().and_then(|step| member(&holder, step)) {
            holder = inner;
            taken.extend(steps.next());
        }
        let (step, names) = (steps.next().unwrap_or_default(), field_names(&holder));
        let in_pack = (self.name.ends_with("meta") && taken.is_empty()).then(|| format!("pack.{step}"));
        let in_pack = in_pack.filter(|_| member(root, "pack").is_some_and(|pack| member(&pack, step).is_some()));
        let alike =
            nearest(step, &names).map(|near| [&taken[..], &[near], &steps.collect::<Vec<_>>()].concat().join("."));
        let meant = in_pack.or(alike);
        let cause = match holder.as_list() {
            Some(_) => "A path cannot reach into a list. Use `index` for that.".to_owned(),
            None if holder.as_map().is_none() => format!("{} is {}.", code(taken.join(".")), shown(&holder)),
            None if names.is_empty() => format!("{} is an empty map.", code(taken.join("."))),
            None if taken.is_empty() => format!("A path begins with one of {}.", listed(&names)),
            None => format!("{} has the keys {}.", code(taken.join(".")), listed(&names)),
        };
        let help = format!("{cause}{}{}", self.effect(), did_you_mean(meant.as_ref()));
        // A map that lacks a key is often the plan, where the template allows for it.
        let is_expected = holder.as_list().is_none() && meant.is_none() && self.view.outline.is_tested(self.head);
        let finding = NO_SUCH_PATH.at(self.head.command().span, format!("{} leads to no value", code(path)), help);
        let must_find = self.name.starts_with("must_") || self.view.pass.error.is_some();
        (must_find || !is_expected).then(|| finding.repair(meant.and_then(|meant| self.renamed(&meant))))
    }

    fn string_list(&self) -> Option<Finding> {
        let (_, value) = self.inputs.first()?;
        let items = value.as_list().filter(|_| value.is(&types::LIST)).map_or(std::slice::from_ref(value), |list| list);
        items.iter().find(|item| item.as_str().is_none() && !item.as_list().is_some_and(|list| list.is_empty()))?;
        let title = format!("`toStringList` makes {} of {}", shown(&self.view.value(self.head)?), shown(value));
        let help = "`toStringList` suits only a list of strings, and garbles any other value. `toJson` writes any value as \
                    HCL reads it.";
        let name = self.head.operand.span;
        Some(STRING_LIST.at(name, title, help).repair(Repair::using(name, "toJson")))
    }

    fn working_folder(&self) -> Option<Finding> {
        let (site, _) = self.inputs.first().filter(|(site, _)| site.operand.is_literal() && site.argument.is_some())?;
        self.text(0).filter(|path| !path.starts_with('/'))?;
        let help = "The path is relative to the folder in which nomad-pack is run, and Wadi assumes that this is the pack's folder. \
 The path of `fileRelative` is always relative to the pack's folder.";
        let repair = Repair::new("Use `fileRelative`")
            .replace(self.head.operand.span, "fileRelative")
            .insert(site.span().end, " $");
        let finding =
            WORKING_FOLDER.at(self.head.command().span, "This file is found only from the pack's folder", help);
        Some(finding.severity(Severity::Hint).repair(repair))
    }

    fn missing_file(&self) -> Option<Finding> {
        let (path, files) = (self.text(0)?, &self.loaded.scenario.files);
        let base =
            self.pack().and_then(|data| self.loaded.resolved.packs.get(data.index)).map_or("", |pack| &pack.folder);
        let beside = || files.keys().filter_map(|other| other.strip_prefix(base));
        let file_name = path.rsplit('/').next()?;
        let meant =
            nearest(&path, beside()).or_else(|| beside().find(|other| other.rsplit('/').next() == Some(file_name)));
        let help =
            format!("Wadi sees only the pack's own files, which are {}.{}", listed(beside()), did_you_mean(meant));
        let created = folder::relative(&[base, &path].concat())
            .map(|new| editing(format!("Create {}", code(&new)), &new, 0..0, ""));
        let finding = FILE_MISSING.at(self.head.command().span, format!("There is no file {}", code(&path)), help);
        Some(finding.repair(meant.and_then(|meant| self.renamed(meant))).repair(created))
    }

    fn missing_nomad_variable(&self) -> Option<Finding> {
        let (path, namespace, all) = (self.text(0)?, self.text(1)?, &self.loaded.scenario.stores.nomad.variables);
        let paths = || all.iter().filter(|it| it.namespace() == namespace).map(|it| &it.path);
        let meant = nearest(&path, paths());
        let help = format!(
            "The first argument is the path, and the second is the namespace. That namespace has {}.{}",
            listed(paths()),
            did_you_mean(meant)
        );
        let value = serde_json::json!({ "namespace": namespace, "path": path, "items": {} });
        let add = Repair::new("Add it to the store")
            .patch([PatchOperation::Add { path: "/stores/nomad/variables/-".into(), value }]);
        let title = format!("Nomad has no variable {} in {}", code(&path), code(&namespace));
        let finding = NOMAD_VARIABLE_MISSING.at(self.head.command().span, title, help);
        Some(finding.repair(meant.and_then(|meant| self.renamed(meant))).repair(is_storable(&path).then_some(add)))
    }
}

/// The failure of one of these calls, or an error that comes of a lookup's empty string.
pub(super) fn explain<'a>(loaded: LoadedPack<'a>, view: PassView<'a>, error: &ExecError) -> Option<Finding> {
    let site = view.outline.blamed(error.span)?;
    let is_blank = |value: &Value| value.as_str().is_some_and(|text| text.is_empty());
    let has_blank = match &error.fault {
        Fault::Call { arguments, error: CallError::Failed(reason), .. } => {
            let own = Call::at(loaded, view, view.outline.command_at(error.span)?).and_then(|call| match call.name {
                "fileRelative" | "fileContents" => call.missing_file(),
                "nomadVariable" => call.missing_nomad_variable(),
                "fail" => {
                    let reason = reason.as_bytes().lines().next().unwrap_or_default().as_bstr();
                    Some(STOPPED.at(error.span, "The template stops the render", format!("It says: {reason}")))
                }
                _ => call.failed_lookup(),
            });
            if own.is_some() {
                return own;
            }
            arguments.iter().any(is_blank)
        }
        Fault::CannotRange { value } | Fault::WrongType { value, .. } | Fault::NoField { receiver: value, .. } => {
            is_blank(value)
        }
        _ => false,
    };
    let mut upstream = has_blank.then(|| view.outline.upstream(site))?.into_iter();
    upstream.find_map(|site| Call::at(loaded, view, site)?.failed_lookup())
}

/// A call that went through, but not as meant.
pub(super) fn surprise<'a>(loaded: LoadedPack<'a>, view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let call = Call::at(loaded, view, site).filter(|_| view.value(site).is_some())?;
    match call.name {
        "toStringList" => call.string_list(),
        "fileContents" => call.working_folder(),
        _ => call.failed_lookup(),
    }
}
