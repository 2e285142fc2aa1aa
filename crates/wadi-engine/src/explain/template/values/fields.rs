//! Names after a dot that lead nowhere.

use wadi_reads::types::{SECRET_POINTER, VAR_ITEM, VAR_ITEMS};
use wadi_template::syntax::Keyword;
use wadi_template::{ExecError, Fault, Span, Value};

use super::key_lists;
use super::scope;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::flow::Consumer;
use crate::explain::template::view::outline::Purpose;
use crate::explain::template::view::values::{
    field_names, follow, looks_like_json, member, methods, plain_type, text_field, text_in,
};
use crate::explain::template::view::values::{is_versioned, secret_fields_path};
use crate::explain::template::view::{Lookup, PassView, Site, placeholder};

problems! {
    /// Vault's KV version 2 puts a secret's fields under `.Data.data`, beside `.Data.metadata`.
    KV2_NESTING = "kv2-fields-under-data", template(r#"{{ with secret "secret/app" }}{{ .Data.password }}{{ end }}"#);

    /// Vault's KV version 1 and its other engines put a secret's fields right under `.Data`.
    KV1_NESTING = "kv1-has-no-data", template(r#"{{ with secret "kv/app" }}{{ .Data.data.user }}{{ end }}"#);

    /// An item of a Nomad variable is read as `.name`, without `.Items` or `.Data` before it.
    ITEMS_NESTING = "nomad-var-items-at-top", template(r#"{{ with nomadVar "nomad/jobs/example" }}{{ .Items.user }}{{ end }}"#);

    /// A stored string stays a string, even when it looks like JSON. `parseJSON` makes a map of it.
    JSON_TEXT = "json-text-not-parsed", template(r#"{{ with key "app/db" }}{{ .host }}{{ end }}"#);

    /// A key with a dot in it is read as two fields. `index` takes it whole.
    DOTTED_KEY = "dot-in-name", template(r#"{{ with secret "kv/app" }}{{ .Data.tls.crt }}{{ end }}"#);

    /// A secret, variable or map lacks this key, but has one much like it.
    MISSPELT_KEY = "misspelt-field", template(r#"{{ with secret "secret/app" }}{{ .Data.data.passwd }}{{ end }}"#);

    /// A secret, variable or map lacks this key. That is no error: it prints as `<no value>`, or as nothing for a Nomad item.
    ABSENT_KEY = "absent-field", template(r#"{{ with secret "kv/app" }}{{ .Data.token }}{{ end }}"#);

    /// The value's type has no field or method of this name. Names are case-sensitive.
    UNKNOWN_FIELD = "unknown-field", template(r#"{{ range service "web" }}{{ .address }}{{ end }}"#);

    /// A list has no fields; its elements do. `range` visits each of them.
    FIELD_OF_LIST = "field-of-list", template(r#"{{ with service "web" }}{{ .Address }}{{ end }}"#);
}

/// In a larger map, a key that is expected to be absent now and then is not taken for a slip.
const MAX_KEYS_COMPARED: usize = 1000;
const MAX_DOTS_IN_KEY: usize = 20;
const KV2_HELP: &str = "This mount is KV version 2, whose `.Data` holds only `data` and `metadata`. The secret's fields are in `.Data.data`.";

impl Lookup<'_> {
    /// A cause that shows in the receiver's shape.
    fn misplaced(&self) -> Option<Finding> {
        let changed_dot = || scope::changed_dot(self.view, self.site, &self.name);
        self.wrong_level_of_data()
            .or_else(|| self.skipped_data())
            .or_else(|| self.needless_wrapper())
            .or_else(|| self.dotted_key())
            .or_else(|| (self.field == Some(0)).then(changed_dot)?)
    }

    /// A secret's `.Data` is read as if its mount were of the other KV version.
    fn wrong_level_of_data(&self) -> Option<Finding> {
        let (span, is_nested) = (self.span(), is_versioned(&self.receiver));
        let own = self.receiver.as_map().filter(|_| is_nested || self.name == "data")?;
        let (_, read) = self.view.source(self.site)?;
        if !read.value.field("Data").as_map()?.is_same(own) {
            return None;
        }
        if is_nested {
            let finding = KV2_NESTING.at(span, format!("{} lies under `.Data.data`", code(&self.name)), KV2_HELP);
            return Some(finding.repair(self.go_through(".data")));
        }
        let help = "Only KV version 2 nests a secret's fields under `.Data.data`. Here they are right under `.Data`.";
        let repair = self.field.map(|_| Repair::new("Remove `.data`").replace(span, ""));
        Some(KV1_NESTING.at(span, "This secret has no `.Data.data`", help).repair(repair))
    }

    /// A secret's field is taken straight from Vault's reply.
    fn skipped_data(&self) -> Option<Finding> {
        if !self.receiver.is(&SECRET_POINTER) || ["data", "Data"].contains(&self.name.as_str()) {
            return None;
        }
        let path = secret_fields_path(&self.receiver);
        member(&follow(&self.receiver, path)?, &self.name)?;
        let kind = if path == ".Data" { KV1_NESTING } else { KV2_NESTING };
        let title = format!("{} lies under `{path}`", code(&self.name));
        let help =
            format!("`secret` gives Vault's whole reply, with its lease. The secret's own fields are in `{path}`.");
        Some(kind.at(self.span(), title, help).repair(self.go_through(path)))
    }

    /// A Nomad variable is read as if its items lay a level down, as in Vault or in Nomad's API.
    fn needless_wrapper(&self) -> Option<Finding> {
        let fields = self.site.operand.fields[self.field.filter(|_| self.receiver.is(&VAR_ITEMS))?..].iter();
        let last = fields.take_while(|field| ["Items", "Data", "data", "items"].contains(&field.name())).last()?;
        let title = format!("A Nomad variable has no {}", code(format!(".{}", self.name)));
        let help = "`nomadVar` gives the variable's items directly, so an item is read as `.name`.";
        Some(ITEMS_NESTING.at(self.span(), title, help).repair(self.remove(self.span().to(last.span))))
    }

    fn dotted_key(&self) -> Option<Finding> {
        let mut key = self.name.clone();
        let taken = 1 + self.later_fields().iter().take(MAX_DOTS_IN_KEY).position(|field| {
            key.extend([".", field.name()]);
            member(&self.receiver, &key).is_some()
        })?;
        let title = format!("The key {} has a dot in its name", code(&key));
        let help = "Each dot begins a new field. `index` takes the key as one string.";
        Some(DOTTED_KEY.at(self.span(), title, help).repair(self.rename(&key, taken)))
    }

    fn absent_key(&self) -> Finding {
        let (names, pointer) = (field_names(&self.receiver), self.view.pointer(self.site));
        let effect = match self.receiver.is(&VAR_ITEMS) {
            true => "An item that is absent prints as nothing. It is an error only with `error_on_missing_key`.",
            false => self.view.template.dialect.words.absent_key,
        };
        let help = match names.is_empty() {
            true => format!("It is empty. {effect}"),
            false => format!("It has {}. {effect}", listed(&names)),
        };
        let holder = if self.receiver.is(&VAR_ITEMS) { "variable has no item" } else { "map has no key" };
        let title = format!("This {holder} {}", code(&self.name));
        let finding = match nearest(&self.name, &names) {
            Some(meant) => {
                MISSPELT_KEY.at(self.span(), title, help + &did_you_mean(Some(meant))).repair(self.rename(meant, 0))
            }
            None => ABSENT_KEY.at(self.span(), title, help),
        };
        let add = |operation| Repair::new(format!("Add {} to the store", code(&self.name))).patch([operation]);
        finding.pointer(pointer).repair(placeholder::field(self).map(add))
    }

    fn no_field(&self) -> Finding {
        let (span, receiver) = (self.span(), self.receiver.indirect());
        let title = format!("{} has no field {}", capitalized(plain_type(self.receiver.ty())), code(&self.name));
        if text_in(receiver).is_some_and(|text| looks_like_json(&text)) {
            let holder = Span::new(self.site.operand.span.start, span.start);
            let (field, parse) = (text_field(receiver), self.view.template.dialect.name_of("parseJSON"));
            let dot = if holder.start == holder.end && field.is_empty() { "." } else { "" };
            let repair = Repair::new(format!("Parse it with `{parse}`")).wrap(
                holder,
                format!("({parse} {dot}"),
                format!("{field})"),
            );
            return json_text(self.view, span)
                .pointer(self.view.pointer(self.site))
                .repair(self.parse_in_head())
                .repair(repair);
        }
        if receiver.as_list().is_some() {
            let is_of_pair = ["Key", "Value", "Path"].contains(&self.name.as_str());
            if let Some(finding) = key_lists::used_as_map(self.view, self.site, receiver).filter(|_| !is_of_pair) {
                return finding;
            }
            let with =
                self.view.outline.dot_setters(self.site.body).next().filter(|(keyword, _)| *keyword == Keyword::With);
            let repair = with.and_then(|(_, arm)| {
                let at = arm.head.tag.start + self.view.of(arm.head.tag).find("with")?;
                Some(Repair::new("Use `range` in place of `with`").replace(Span::new(at, at + "with".len()), "range"))
            });
            return FIELD_OF_LIST
                .at(span, title, "Only the elements of the list have fields. `range` visits each element, and `index` takes one by its position.")
                .repair(repair);
        }
        let names: Vec<_> =
            field_names(receiver).into_iter().chain(methods(&self.receiver).map(|method| method.name.into())).collect();
        let meant = nearest(&self.name, &names);
        let help = match meant {
            _ if names.is_empty() => {
                "Only maps and records have fields. Functions are called by name, as in `len $text`.".into()
            }
            _ => format!("A {} has {}.{}", code(self.receiver.type_name()), listed(&names), did_you_mean(meant)),
        };
        let needless = (self.name == "Value" && names.is_empty()).then(|| self.remove(span));
        UNKNOWN_FIELD.at(span, title, help).repair(meant.and_then(|meant| self.rename(meant, 0))).repair(needless)
    }

    /// Parses JSON text once, where the dot or the variable gets it.
    fn parse_in_head(&self) -> Option<Repair> {
        let giver = self.view.outline.giver(self.site).filter(|_| self.field == Some(0))?;
        let value = self.view.value(giver).filter(|value| text_in(value).is_some())?;
        Some(self.view.then(giver, text_field(&value), "parseJSON"))
    }
}

fn capitalized(words: &str) -> String {
    words.get(..1).unwrap_or_default().to_uppercase() + words.get(1..).unwrap_or_default()
}

fn json_text(view: PassView<'_>, span: Span) -> Finding {
    let parse = view.function("parseJSON");
    let help =
        format!("A stored value is a string, even when it looks like JSON. {parse} turns it into a map or a list.");
    JSON_TEXT.at(span, "This is JSON text, not a map", help)
}

/// The site's value is JSON text, which something takes for a map.
pub(crate) fn unparsed_json<'a>(view: PassView<'a>, site: Site<'a>, value: &Value) -> Option<Finding> {
    looks_like_json(value.as_str()?)
        .then(|| json_text(view, site.span()).pointer(view.pointer(site)).repair(view.piped(site, "parseJSON")))
}

/// A key that a map lacked, in a run that went on.
pub(crate) fn absent_key(lookup: &Lookup<'_>) -> Option<Finding> {
    let Lookup { view, site, field, .. } = *lookup;
    if let Some(finding) = lookup.misplaced() {
        return Some(finding.pointer(view.pointer(site)));
    }
    // Under a test, and with a computed key or a map of the template's own, an absent key is often the plan.
    let is_expected = view.outline.is_tested(site)
        || field.is_none() && lookup.key_site().is_none_or(|key| !key.operand.is_literal());
    let is_printed = matches!(view.outline.consumer(site), Some(Consumer::Action(Purpose::Print)));
    let is_sure = is_printed || !is_expected;
    let is_small = lookup.receiver.as_map().is_some_and(|map| map.len() <= MAX_KEYS_COMPARED);
    let is_slip = || is_small && nearest(&lookup.name, &field_names(&lookup.receiver)).is_some();
    (is_sure || is_slip()).then(|| lookup.absent_key().sure(is_sure))
}

/// A block or an encoder is given the wrong level of a secret, or the root data that Nomad never supplies.
pub(crate) fn wrong_whole<'a>(view: PassView<'a>, site: Site<'a>) -> Option<Finding> {
    let last = site.operand.fields.last()?;
    let (value, consumer) = (view.value(site)?, view.outline.consumer(site)?);
    if let (Value::Nil, Consumer::Action(Purpose::Block(_))) = (&value, consumer) {
        return scope::root_data(view, site).filter(|_| !view.outline.bodies[site.body].in_definition);
    }
    let is_walked = matches!(consumer, Consumer::Action(Purpose::Block(Keyword::Range)));
    let is_encoded = view.outline.consuming_function(site).is_some_and(|name| name.starts_with("to"));
    (last.name() == "Data" && (is_walked || is_encoded) && is_versioned(&value)).then(|| {
        let finding = KV2_NESTING.at(site.span(), format!("{} is not the secret's fields", view.named(site)), KV2_HELP);
        finding.sure(is_walked).pointer(view.pointer(site)).repair(view.then(site, ".data", ""))
    })
}

/// The absent key or empty dot behind an error about a value that is nothing.
pub(crate) fn cause_of_nothing(view: PassView<'_>, error: &ExecError) -> Option<Finding> {
    let site = view.outline.blamed(error.span)?;
    let is_nothing = |value: &Value| matches!(value, Value::Nil);
    let start = match &error.fault {
        Fault::NoValue { .. } | Fault::NilReceiver { .. } | Fault::NoEntry { map: None, .. } => {
            view.outline.around(error.span).filter(|_| site.span() != error.span).unwrap_or(site)
        }
        Fault::WrongType { value, .. } if is_nothing(value) => site,
        Fault::CannotRange { value } if value.is(&VAR_ITEM) => site,
        Fault::NoField { receiver, .. } if receiver.is(&VAR_ITEM) => view.outline.around(error.span)?,
        Fault::Call { arguments, .. } => {
            *view.outline.inputs(view.outline.command_at(error.span)?).get(arguments.iter().position(is_nothing)?)?
        }
        _ => return None,
    };
    view.outline.givers(start).find_map(|site| match Lookup::at(view, site) {
        Some(lookup) => Some(lookup.misplaced().unwrap_or_else(|| lookup.absent_key())),
        None => scope::root_data(view, site),
    })
}

pub(crate) fn explain(view: PassView<'_>, error: &ExecError) -> Finding {
    let (name, receiver) = match &error.fault {
        Fault::NoField { name, receiver, .. } | Fault::NilReceiver { name, receiver, .. } => (name, receiver.clone()),
        Fault::NoEntry { name, map } => (name, map.clone().map(Value::Map).unwrap_or_default()),
        _ => {
            return UNKNOWN_FIELD.at(
                error.span,
                format!("{} cannot be used here", code(view.of(error.span))),
                format!("Go says: {}.", error.reason()),
            );
        }
    };
    let found = view.outline.around(error.span).filter(|_| !receiver.is_nil());
    let Some(site) = found else {
        let help = "The value before this field is null or absent. Put the part that may be empty in a `with`.";
        return ABSENT_KEY.at(error.span, format!("The field {} is read from an empty value", code(name)), help);
    };
    let field = site.operand.fields.iter().position(|field| field.span == error.span);
    let lookup = Lookup { view, site, field, name: name.clone(), receiver };
    lookup
        .misplaced()
        .unwrap_or_else(|| if lookup.receiver.as_map().is_some() { lookup.absent_key() } else { lookup.no_field() })
}
