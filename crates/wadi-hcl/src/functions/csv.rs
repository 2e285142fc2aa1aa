//! `csvdecode`.

use std::collections::BTreeSet;

use super::{Arguments, CallResult};
use crate::error::quote;
use crate::{Type, Value};

pub(super) fn decode(args: &Arguments) -> CallResult {
    let text = args.text(0).replace("\r\n", "\n");
    args.spend(text.len() / 2)?;
    let mut reader = Csv { rest: &text, line: 1 };
    let (_, names) = reader.record()?.ok_or("missing header line")?;
    let mut seen = BTreeSet::new();
    if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
        return Err(format!("duplicate column name {}", quote(name)).into());
    }
    let mut rows = Vec::new();
    while let Some((line, fields)) = reader.record()? {
        if fields.len() != names.len() {
            return Err(Csv::error(line, "wrong number of fields").into());
        }
        let row = Value::object(names.iter().cloned().zip(fields.into_iter().map(Value::from)));
        args.spend(row.weight())?;
        rows.push(row);
    }
    Ok(Value::list(Type::object(names.into_iter().map(|name| (name, Type::String))), rows))
}

/// Reads CSV as strictly as Go does, which CSV libraries do not.
struct Csv<'a> {
    rest: &'a str,
    line: usize,
}

impl Csv<'_> {
    const BAD_QUOTE: &'static str = "extraneous or missing \" in quoted-field";

    fn error(line: usize, why: &str) -> String {
        format!("CSV parse error on line {line}: {why}")
    }

    fn skip(&mut self, mark: char) -> bool {
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        self.line += usize::from(after.is_some() && mark == '\n');
        after.is_some()
    }

    /// The next record's first line and its fields.
    fn record(&mut self) -> Result<Option<(usize, Vec<String>)>, String> {
        while self.skip('\n') {}
        if self.rest.is_empty() {
            return Ok(None);
        }
        let (line, mut fields) = (self.line, vec![self.field()?]);
        while self.skip(',') {
            fields.push(self.field()?);
        }
        if self.skip('\n') || self.rest.is_empty() {
            Ok(Some((line, fields)))
        } else {
            Err(Self::error(self.line, Self::BAD_QUOTE))
        }
    }

    fn field(&mut self) -> Result<String, String> {
        if !self.skip('"') {
            let (field, rest) = self.rest.split_at(self.rest.find([',', '\n']).unwrap_or(self.rest.len()));
            self.rest = rest;
            return if field.contains('"') {
                Err(Self::error(self.line, "bare \" in non-quoted-field"))
            } else {
                Ok(field.to_owned())
            };
        }
        let mut field = String::new();
        loop {
            let last_line = || self.line + self.rest.lines().count().saturating_sub(1);
            let (part, rest) = self.rest.split_once('"').ok_or_else(|| Self::error(last_line(), Self::BAD_QUOTE))?;
            field.push_str(part);
            (self.rest, self.line) = (rest, self.line + part.matches('\n').count());
            if !self.skip('"') {
                return Ok(field);
            }
            field.push('"');
        }
    }
}
