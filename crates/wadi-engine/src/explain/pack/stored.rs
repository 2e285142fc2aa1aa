//! Strings from the stores that do not become the value that was meant.

use wadi_hcl::{Number, Source, Type, Value};
use wadi_pack::{Offer, Origin, Refusal, Variable};
use wadi_stores::Entry;
use wadi_stores::pointer::Token;

use super::guesses::{as_json, as_meant, constant, mentions_any, natural_type};
use super::variables::CRASH;
use super::{LoadedPack, setting, type_or_header};
use crate::explain::job::variables::placeholder;
use crate::explain::problem::hcl_edits::add_lines;
use crate::explain::problem::words::{code, listed};
use crate::explain::problem::{Code, Finding, Repair, problems};
use crate::source::span_of;

problems! {
    /// A store hands over a string. A `string` variable takes it as it is, and any other type reads it as JSON of that
    /// type.
    WRONG_TYPE = "stored-value-wrong-type", pack_storing("type = list(string)", "north,south");

    /// nomad-pack panics when a source has a value for a variable without a `type`.
    UNTYPED = "untyped-variable-from-source", pack_storing("default = \"info\"", "debug");

    /// For `any`, nomad-pack does not work out a stored value's type. It wants `{"type": …, "value": …}`.
    ANY = "any-from-source", pack_storing("type = any", r#"{"cpu": 250}"#);

    /// A Vault source takes only fields that are strings, even for a `number` or a list.
    NOT_A_STRING = "vault-field-not-string", pack_reading("vault:///secret/shop");

    /// nomad-pack reads the first JSON value of a stored string and drops the rest, so `512 MB` is 512 and `0755` is 0.
    CUT_SHORT = "stored-value-cut-short", pack_storing("type = number", "512 MB");

    /// An attribute that a stored object lacks is null, even where it is not `optional()`.
    ATTRIBUTE_ABSENT = "stored-attribute-absent", pack_storing("type = object({ host = string, port = number })", r#"{"port": 80}"#);
}

/// A variable and a store's offer for it.
struct Stored<'a> {
    loaded: LoadedPack<'a>,
    variable: &'a Variable,
    entry: &'a Entry,
    text: String,
}

impl<'a> Stored<'a> {
    fn new(loaded: LoadedPack<'a>, variable: &'a Variable, offer: &Offer, entry: &'a Entry) -> Self {
        let text = String::from_utf8_lossy(offer.text.as_deref().unwrap_or_default()).into_owned();
        Self { loaded, variable, entry, text }
    }

    fn label(&self) -> String {
        self.entry.label(&self.loaded.scenario.stores)
    }

    /// A problem at the declared type that also points to the store entry.
    fn problem(&self, kind: Code, title: String, help: impl Into<String>) -> Finding {
        kind.in_hcl(type_or_header(self.variable), title, help).pointer(self.entry.pointer())
    }

    fn declare(&self, ty: &Type) -> Option<Repair> {
        let repair = Repair::new(format!("Declare it as {}", code(ty.to_string())));
        match &self.variable.constraint {
            Some((_, span)) => Some(repair.replace(span_of(span), ty.to_string())),
            None => add_lines(repair, &self.variable.body, &[&format!("type = {ty}")]),
        }
    }

    fn store(&self, text: &str) -> Repair {
        let (entry, name) = (self.entry.pointer(), Token(&self.variable.name));
        let path = match self.entry {
            Entry::NomadVariable(_) => format!("{entry}/items/{name}"),
            Entry::VaultSecret { mount, path } => {
                let secret = self.loaded.scenario.stores.vault.mounts.get(mount).and_then(|it| it.secrets.get(path));
                match secret.map_or(0, |secret| secret.versions.len()) {
                    0 | 1 => format!("{entry}/{name}"),
                    count => format!("{entry}/{}/{name}", count - 1),
                }
            }
            _ => entry,
        };
        setting(format!("Store {}", code(text)), path, text)
    }

    /// The value that the text is as JSON, if it is all JSON.
    fn as_parsed(&self) -> Option<Value> {
        wadi_hcl::decode_json(&Source::new("", self.text.as_str())).ok().filter(|value| !value.is_null())
    }

    fn wrong_type(&self, ty: &Type, why: &str) -> Finding {
        let (name, declared, parsed) = (code(&self.variable.name), code(ty.to_string()), self.as_parsed());
        let fitting =
            parsed.as_ref().map(natural_type).filter(|fitting| !mentions_any(fitting)).unwrap_or(Type::String);
        if mentions_any(ty) {
            let help = "For `any`, the stored JSON has to say its own type, as in `{\"type\": \"number\", \"value\": 4}`. \
                        Declaring the exact type is simpler.";
            let title = format!("{name} is {declared}, so nomad-pack cannot decode {}", self.label());
            return self.problem(ANY, title, help).repair(self.declare(&fitting));
        }
        let found = match &parsed {
            Some(value) => natural_type(value).to_string(),
            None if self.text.is_empty() => "an empty string".to_owned(),
            None => "text that is not JSON".to_owned(),
        };
        let held = if self.text.is_empty() { found.clone() } else { code(&self.text) };
        let title = format!("{name} is declared as {declared}, but {} holds {}", self.label(), held);
        let example = constant(&placeholder("a", ty)).and_then(|value| as_json(&value)).unwrap_or_default();
        let help = format!(
            "A store hands over a string, which nomad-pack reads as JSON of the declared type, such as {}. That fails here: {why}. \
             Only a `string` variable takes the text as it is.",
            code(example)
        );
        let rewritten = as_meant(&self.text, ty).and_then(|meant| as_json(&meant)).map(|json| self.store(&json));
        self.problem(WRONG_TYPE, title, help)
            .types(&ty.to_string(), &found)
            .repair(rewritten.or_else(|| self.declare(&fitting)))
    }

    fn untyped(&self) -> Finding {
        let default = self.variable.offers.first().filter(|offer| matches!(offer.origin, Origin::Default(_)));
        let implied = default.and_then(|offer| offer.value.as_ref().ok()).map(natural_type);
        let stored = || self.as_parsed().map(|value| natural_type(&value)).filter(|ty| !mentions_any(ty));
        let ty = implied.map_or(Some(Type::String), |ty| if mentions_any(&ty) { stored() } else { Some(ty) });
        let title = format!(
            "nomad-pack panics, because {} has no type with which to decode {}",
            code(&self.variable.name),
            self.label()
        );
        let help = "Only a declared `type` says how to read a stored string. nomad-pack does not take the type from the default.";
        self.problem(UNTYPED, title, help).repair(self.declare(&ty.unwrap_or(Type::String)))
    }

    fn not_a_string(&self, go_type: &str) -> Finding {
        let json =
            self.loaded.vault_field(self.entry, &self.variable.name).map(ToString::to_string).unwrap_or_default();
        let title =
            format!("The field {} of {} is {}, not a string", code(&self.variable.name), self.label(), code(&json));
        let help = "nomad-pack takes only strings from Vault, and then decodes them by the declared type. \
                    `vault kv put PATH name=value` stores a string.";
        let finding = self.problem(NOT_A_STRING, title, help).types("string", go_type);
        finding.repair(self.store(&json).titled(format!("Store the string {}", code(&json))))
    }
}

pub(super) fn refused(
    loaded: LoadedPack<'_>,
    variable: &Variable,
    offer: &Offer,
    entry: &Entry,
    refusal: &Refusal,
) -> Finding {
    let (stored, ty) = (Stored::new(loaded, variable, offer, entry), variable.declared_type().unwrap_or(&Type::Any));
    match refusal {
        Refusal::Untyped => stored.untyped(),
        Refusal::NotAString(go_type) => stored.not_a_string(go_type),
        Refusal::Undecodable(why) => stored.wrong_type(ty, why),
        Refusal::MixedElements => {
            let title = format!("nomad-pack panics at the value of {} in {}", code(&variable.name), stored.label());
            let help = "The elements of this value have different types. Either some lack an object that others have, or they give \
 different types for `any`. Give them all the same shape.";
            stored.problem(CRASH, title, help)
        }
        _ => stored.wrong_type(ty, "the string is empty"),
    }
}

/// What nomad-pack makes of the stored string that won, where that is not what it says.
pub(super) fn surprise(loaded: LoadedPack<'_>, variable: &Variable) -> Option<Finding> {
    let (offer, name) = (variable.winner()?, code(&variable.name));
    let (Origin::Store(_, entry), Ok(value)) = (&offer.origin, &offer.value) else { return None };
    let (stored, ty) = (Stored::new(loaded, variable, offer, entry), variable.declared_type()?);
    if !offer.unread.is_empty() {
        let title =
            format!("{name} is {}, though {} holds {}", code(value.to_string()), stored.label(), code(&stored.text));
        let help = format!(
            "nomad-pack reads the first JSON value in the string, and silently drops {}. Only a `string` variable \
             keeps all of it.",
            code(String::from_utf8_lossy(&offer.unread))
        );
        // With leading zeros the whole text is the number meant. Otherwise the rest is a unit or a remark.
        let whole = Number::parse(stored.text.trim()).filter(|_| *ty == Type::Number).map(Value::from);
        let rewritten = as_json(whole.as_ref().unwrap_or(value)).map(|json| stored.store(&json));
        return Some(stored.problem(CUT_SHORT, title, help).repair(rewritten).repair(stored.declare(&Type::String)));
    }
    let mut absent = Vec::new();
    find_absent(ty, &stored.as_parsed()?, &mut absent);
    absent.sort_unstable();
    absent.dedup();
    (!absent.is_empty()).then(|| {
        let help = "nomad-pack would refuse a default or a flag that lacks an attribute. In a value from a store, the attribute becomes \
 null, and prints as nothing.";
        stored.problem(ATTRIBUTE_ABSENT, format!("{name} in {} lacks {}", stored.label(), listed(absent)), help)
    })
}

/// Adds the name of each required attribute that a value lacks.
fn find_absent<'t>(ty: &'t Type, value: &Value, absent: &mut Vec<&'t str>) {
    match (ty, value.entries()) {
        (Type::Object(fields), Some(entries)) => {
            for (name, field) in fields.iter() {
                match entries.get(name) {
                    Some(inner) => find_absent(&field.ty, inner, absent),
                    None => absent.extend((!field.optional).then_some(name.as_str())),
                }
            }
        }
        (Type::Map(element), Some(entries)) => entries.values().for_each(|inner| find_absent(element, inner, absent)),
        (Type::List(element) | Type::Set(element), _) => {
            value.items().iter().for_each(|inner| find_absent(element, inner, absent));
        }
        _ => {}
    }
}
