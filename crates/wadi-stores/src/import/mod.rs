//! Fills the stores from a server's reply, a command's export or a `.env` file.
//!
//! [`Import::parse`] tells the format from the text. To preview an import, apply it to a copy of the stores.

mod consul;
mod cursor;
mod edit;
mod env_file;
mod error;
mod fixed;
mod merge;
mod replies;
mod tables;
mod variable_hcl;
mod vault;
mod vault_path;

use std::collections::BTreeMap;

pub(crate) use self::env_file::is_plain_name as is_plain_env_name;
pub use self::error::{ImportError, ImportErrorKind, TextPlace};
pub use self::fixed::unused_edits;
pub use self::merge::{Change, ChangeKind, Outcome};
use crate::{Format, NomadVariable, Stores};

/// The most text that an import reads.
pub const MAX_IMPORT_BYTES: usize = 16 << 20;

/// Where a variable goes whose specification names no path. It is the example that `nomad var init` gives.
const UNNAMED_VARIABLE: &str = "path/to/variable";

/// Data that has been read and can be put in the stores.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    format: Format,
    stores: Stores,
    env: BTreeMap<String, String>,
    /// A reply of Vault does not say which path it is for.
    vault: Option<vault::Unplaced>,
    notes: Vec<String>,
}

impl Import {
    fn new(format: Format) -> Self {
        Self { format, stores: Stores::default(), env: BTreeMap::new(), vault: None, notes: Vec::new() }
    }

    fn of_vault(reply: vault::Unplaced) -> Self {
        Self { format: reply.format(), vault: Some(reply), ..Self::new(Format::VaultSecret) }
    }

    fn add_variable(&mut self, mut variable: NomadVariable) {
        if variable.path.is_empty() {
            variable.path = UNNAMED_VARIABLE.to_owned();
            self.notes.push(format!(
                "The variable names no path, so it is put at `{UNNAMED_VARIABLE}`. Change that to your own."
            ));
        }
        self.stores.nomad.variables.push(variable);
    }

    /// Reads any [`Format`], or the stores and environment of a scenario. A byte order mark is passed over.
    pub fn parse(text: &str) -> Result<Self, ImportError> {
        if text.len() > MAX_IMPORT_BYTES {
            let message = format!("the text is larger than the limit of {} MiB", MAX_IMPORT_BYTES >> 20);
            return Err(ImportError::new(ImportErrorKind::TooLarge, message));
        }
        let source = error::Source::new(tables::without_hint(text));
        match source.body.trim_start().chars().next() {
            None => Err(ImportError::new(ImportErrorKind::Empty, "there is nothing to import")),
            Some('{' | '[') => replies::parse(source),
            Some(first @ ('`' | '/')) if first == '`' || !variable_hcl::is_variable(source.body) => {
                let message = "the data must come first, with no Markdown fence or `//` comment before it";
                Err(ImportError::new(ImportErrorKind::Syntax, message))
            }
            Some(_) if source.body.trim().contains('\r') && !source.body.contains('\n') => Err(ImportError::new(
                ImportErrorKind::Syntax,
                "the lines end in CR alone: save the text with LF or CRLF",
            )),
            Some(_) if variable_hcl::is_variable(source.body) => variable_hcl::parse(source),
            Some(_) if source.body.trim_start().starts_with("map[") => tables::go_map(source.body.trim()),
            Some(_) => {
                tables::refuse_table(source.body)?;
                Ok(Self { env: env_file::parse(source)?, ..Self::new(Format::Env) })
            }
        }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Whether nothing marks the text as store data. Any JSON object could be the fields of a Vault secret, and any
    /// list of strings their names, so those are taken as such.
    pub fn is_guess(&self) -> bool {
        self.vault.as_ref().is_some_and(|reply| reply.is_bare)
    }

    /// Whether [`apply`](Self::apply) needs the Vault path that was read, such as `secret/app`.
    pub fn needs_vault_path(&self) -> bool {
        self.vault.is_some()
    }

    /// Adds the data, replacing entries of the same name and keeping all others. On an error nothing changes.
    pub fn apply(
        &self,
        stores: &mut Stores,
        env: &mut BTreeMap<String, String>,
        vault_path: &str,
    ) -> Result<Outcome, ImportError> {
        let mut notes = self.notes.clone();
        let mut incoming = self.stores.clone();
        if let Some(reply) = &self.vault {
            incoming.vault = reply.place(&stores.vault, vault_path, &mut notes)?;
        }
        if self.format != Format::Stores {
            notes.extend(consul::settle_datacenter(&mut incoming.consul.services, &stores.consul));
        }
        if self.format.holds_names_alone() {
            notes.push("A list holds names alone, so new entries are empty and existing ones stay as they are.".into());
        }
        let mut changes = merge::stores(stores, incoming, self.format)?;
        changes.extend(merge::env(env, &self.env));
        Ok(Outcome { changes, notes })
    }
}
