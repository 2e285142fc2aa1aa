//! A `constraint` or `affinity` block, with its shorthands spelled out.

use crate::Section;
use crate::field::Field;

pub(crate) struct Condition<'a> {
    pub(crate) attribute: Field<'a>,
    pub(crate) operator: Field<'a>,
    pub(crate) value: Field<'a>,
}

impl<'a> Condition<'a> {
    pub(crate) fn of(block: &'a Section) -> Self {
        let [attribute, operator, value] = block.fields(["attribute", "operator", "value"]);
        let mut condition = Self { attribute, operator: operator.with_value(block.text_or("operator", "=")), value };
        // A later one wins.
        let shorthands: &[_] = match block.block.name.as_str() {
            "affinity" => &["version", "semver", "regexp", "set_contains_any", "set_contains_all", "set_contains"],
            _ => &["version", "semver", "regexp", "set_contains", "distinct_hosts", "distinct_property"],
        };
        for shorthand in shorthands.iter().map(|name| block.field(name)) {
            if shorthand.is_empty() && shorthand.value().as_bool().is_none() {
                continue;
            }
            condition.operator = condition.operator.with_value(shorthand.name);
            condition.operator.argument = shorthand.argument;
            match shorthand.name {
                "distinct_property" => condition.attribute = shorthand,
                "distinct_hosts" => condition.value = shorthand.clone().with_value(shorthand.flag().to_string()),
                _ => condition.value = shorthand,
            }
        }
        condition
    }
}
