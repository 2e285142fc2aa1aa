//! The lists of keys that `ls` and `tree` give, where they are taken for maps.

use wadi_template::{Span, Value};

use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::view::{PassView, Site};

problems! {
    /// `ls` and `tree` give a list of pairs, not a map. `explode` turns that list into a map, whose entries have names.
    USED_AS_MAP = "key-list-used-as-map", template(r#"{{ index (tree "app") "name" }}"#);

    /// `byKey` groups keys by their first folder and drops those that lie in none, so nothing is left of what `ls` gives.
    KEYS_DROPPED = "bykey-drops-keys", template(r#"{{ range ls "app" | byKey }}{{ .Key }}{{ end }}"#);
}

fn is_key_list(value: &Value) -> bool {
    value.type_name() == "[]*dependency.KeyPair"
}

pub(crate) fn is_key_pair(value: &Value) -> bool {
    value.type_name() == "*dependency.KeyPair"
}

/// Something is looked up by name in `list`, which is the site's value or that of its term.
pub(super) fn used_as_map<'a>(view: PassView<'a>, site: Site<'a>, list: &Value) -> Option<Finding> {
    let is_list = |giver: &Site<'a>| view.value(*giver).is_some_and(|value| is_key_list(&value));
    let call = view.outline.givers(site).filter(is_list).last().filter(|_| is_key_list(list))?;
    let help = "`ls` and `tree` give a list of pairs, each with a `.Key` and a `.Value`. `explode` turns that list into a \
                map, in which a key can be looked up by its name.";
    let finding = USED_AS_MAP.at(site.span(), format!("{} is a list of keys, not a map", view.named(call)), help);
    Some(finding.types("a map", list.type_name()).repair(view.piped(call, "explode")))
}

/// A call of `byKey` that leaves nothing of a list with keys in it.
pub(crate) fn dropped<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    view.value(head).filter(|groups| view.callee(head) == Some("byKey") && !groups.is_true())?;
    let list =
        *view.outline.inputs(head).first().filter(|list| view.value(**list).is_some_and(|keys| keys.is_true()))?;
    let help = "`byKey` groups keys by their first folder, and drops every key that lies in no folder. `ls` gives only such \
                keys. Walk the list itself, or use `tree` on a prefix that has folders in it.";
    let stage = if list.argument.is_none() {
        Span::new(list.span().end, head.span().end)
    } else {
        Span::new(head.span().start, list.span().start)
    };
    let finding = KEYS_DROPPED.at(head.operand.span, "`byKey` drops every one of these keys", help);
    Some(finding.repair(Repair::new("Remove `byKey`").replace(stage, "")))
}
