//! Patterns for paths in a project, read much as in `.gitignore`.

use std::path::Path;
use std::rc::Rc;

use glob::{MatchOptions, Pattern, PatternError};

use super::Usage;

const OPTIONS: MatchOptions =
    MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };

#[derive(Default)]
pub(super) struct Globs(Vec<(Pattern, Option<Rc<Usage>>)>);

impl Globs {
    /// A pattern with no slash before its end matches a name at any depth.
    pub(super) fn add(&mut self, text: &str, usage: Option<Rc<Usage>>) -> Result<(), PatternError> {
        let pattern = match text.trim_end_matches('/') {
            "." | "" => "**".to_owned(),
            path if path.contains('/') => path.trim_start_matches("./").trim_start_matches('/').to_owned(),
            name => format!("**/{name}"),
        };
        self.0.push((Pattern::new(&pattern)?, usage));
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a pattern matches the path or one of its folders.
    pub(super) fn cover(&self, path: &Path) -> bool {
        let mut is_covered = false;
        for (pattern, usage) in &self.0 {
            if path.ancestors().any(|path| pattern.matches_path_with(path, OPTIONS)) {
                usage.iter().for_each(|usage| usage.note());
                is_covered = true;
            }
        }
        is_covered
    }
}
