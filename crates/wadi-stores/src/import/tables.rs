//! What the commands print for people, which mostly cannot be read back without guessing.

use super::vault::Unplaced;
use super::{Import, ImportError, ImportErrorKind};
use crate::Fields;

/// The first words of a table, and the command that prints the same data in a form that can be imported.
const TABLES: [(&str, &str); 11] = [
    ("Secret Path", "vault kv get -format=json"),
    ("Metadata", "vault kv get -format=json"),
    ("Data", "vault kv get -format=json"),
    ("Key Value", "vault read -format=json"),
    ("Keys", "vault kv list -format=json"),
    ("data:", "vault kv get -format=json"),
    ("Namespace Path", "nomad var list -out=json"),
    ("Job ID Address", "nomad service info -json"),
    ("Service Name", "nomad service info -json"),
    ("CreateIndex", "consul kv export"),
    ("Node ID Address", "curl $CONSUL_HTTP_ADDR/v1/health/service/NAME"),
];

/// Nomad's commands end with a link to the web interface, which is copied along from a terminal.
pub(super) fn without_hint(text: &str) -> &str {
    let last_line = text.trim_end().rsplit_once('\n');
    last_line.filter(|(_, last)| last.starts_with("==> View ")).map_or(text, |(before, _)| before)
}

/// Fails for a command's table, with the flag that gives JSON.
pub(super) fn refuse_table(text: &str) -> Result<(), ImportError> {
    let Some(command) = better_command(text) else { return Ok(()) };
    let message = format!("this is a table for people, which does not hold the exact values: use `{command}` instead");
    Err(ImportError::new(ImportErrorKind::UnknownFormat, message))
}

fn better_command(text: &str) -> Option<&'static str> {
    let first = text.trim_start().lines().next()?;
    // This one table would pass for a `.env` file.
    if first.starts_with("Namespace ") && text.lines().any(|line| line.starts_with("Check Index ")) {
        return Some("nomad var get -out=json");
    }
    let heading = first.trim_matches(['=', ' ']).split_whitespace().collect::<Vec<_>>().join(" ");
    let is_assignment = first.contains('=') && !first.starts_with('=');
    let table = TABLES.iter().find(|(start, _)| !is_assignment && heading.starts_with(start));
    // `consul kv get -recurse` prints `key:value`.
    let is_key =
        first.split_once(':').is_some_and(|(key, _)| key.contains('/') && !key.contains([' ', '=', '#', '"', '\'']));
    table.map(|(_, command)| *command).or(is_key.then_some("consul kv export"))
}

/// Reads `map[a:1 b:2]`, as `vault kv get -field=data` prints it, where no space or bracket leaves doubt about a value.
pub(super) fn go_map(text: &str) -> Result<Import, ImportError> {
    let inner = text.strip_prefix("map[").and_then(|rest| rest.strip_suffix(']'));
    let pairs: Option<Vec<_>> = inner
        .filter(|inner| !inner.contains(['[', ']', '\n']))
        .and_then(|inner| inner.split_terminator(' ').map(|pair| pair.split_once(':')).collect());
    let Some(pairs) = pairs.filter(|pairs| pairs.is_sorted_by(|a, b| a.0 < b.0)) else {
        let message = "without quotes it is not clear where each value ends: add `-format=json` to the command";
        return Err(ImportError::new(ImportErrorKind::Syntax, message));
    };
    let fields: Fields = pairs.into_iter().map(|(name, value)| (name.to_owned(), value.into())).collect();
    let note = format!(
        "This form has no quotes, so every value is read as text that ends at the next space. The fields are `{}`. \
         Add `-format=json` to the command for the exact values.",
        fields.keys().map(String::as_str).collect::<Vec<_>>().join("`, `")
    );
    Ok(Import { notes: vec![note], ..Import::of_vault(Unplaced::of_fields(fields)) })
}
