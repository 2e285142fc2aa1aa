//! What each change between releases means for the libraries that run a template.

use wadi_functions::OldHabits;
use wadi_reads::Conduct;
use wadi_scenario::Change;
use wadi_template::Language;
use wadi_template::format::sprintf;

use super::Dialect;

/// A part of an error, and what stood in its place before a change.
const EARLIER_WORDS: [(Change, &str, &str); 2] = [
    (Change::SandboxWording, "failed to resolve target path: ", ""),
    (Change::SlashInEnvKey, "[A-Za-z0-9/_.]", "[A-Za-z0-9_.]"),
];

impl Dialect {
    pub(crate) fn lacks(&self, change: Change) -> bool {
        !self.target.has(change)
    }

    pub(crate) fn language(&self) -> Language {
        let mut language = Language::default();
        language.lacks_else_with = self.lacks(Change::ElseWith);
        language.lacks_range_over_integer = self.lacks(Change::RangeOverInteger);
        language
    }

    pub(crate) fn habits(&self) -> OldHabits {
        let mut habits = OldHabits::default();
        habits.camel_case_keeps_capitals = self.lacks(Change::CamelCaseLowers);
        habits.merge_spares_other_types = self.lacks(Change::MergeReplacesWithMap);
        habits.sprig_merge_spares_other_types = self.lacks(Change::SprigMergeReplacesWithMap);
        habits
    }

    pub(crate) fn conduct(&self) -> Conduct {
        let mut conduct = Conduct::default();
        conduct.lacks_sameness_groups = self.lacks(Change::SamenessGroups);
        conduct.lacks_vault_subkeys = self.lacks(Change::VaultSubkeys);
        conduct.hides_denied_variables = self.lacks(Change::DeniedVariableFails);
        conduct.gives_variables_as_maps = self.target.has(Change::VariableIsMap);
        conduct.chooses_services_by_sha256 = self.target.has(Change::ServiceChoiceBySha256);
        conduct.reads_any_file = !self.has_tasks();
        conduct
    }

    /// What a name in an env file may hold beside letters and digits.
    pub(crate) fn env_key_marks(&self) -> &'static [u8] {
        if self.lacks(Change::SlashInEnvKey) { b"_." } else { b"_./" }
    }

    /// An error in the words of this release.
    pub(crate) fn worded(&self, error: &str) -> String {
        let earlier = EARLIER_WORDS.iter().filter(|(change, ..)| self.lacks(*change));
        earlier.fold(error.to_owned(), |error, (_, now, then)| error.replace(now, then))
    }

    /// The same for an error of execution, once its secrets are taken out.
    #[inline(never)]
    pub(crate) fn worded_execution(&self, error: &str) -> String {
        const INCOMPATIBLE: &str = "incompatible types for comparison";
        let mut error = self.worded(error);
        if let Some(at) = error.rfind(INCOMPATIBLE).filter(|_| self.lacks(Change::ComparedTypesInErrors)) {
            error.truncate(at + INCOMPATIBLE.len());
        }
        // The message was used as a format, with nothing to fill it in.
        match self.lacks(Change::PercentInErrors).then(|| sprintf(error.as_bytes(), &[])) {
            Some(Ok(formatted)) => String::from_utf8_lossy(&formatted).into_owned(),
            _ => error,
        }
    }
}
