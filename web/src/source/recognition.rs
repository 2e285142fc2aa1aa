//! Tells what a file is by its looks. The page has no parser, and a wrong guess costs no more than a click.

use wadi_scenario::{JOB_FILE, Mode, Scenario};
use wadi_stores::Json;

const TEMPLATE_ENDINGS: [&str; 2] = ["tpl", "tmpl"];
/// The functions, of HCL, of a template and of a pack, whose first argument is a file's path.
const READERS: [&str; 5] = ["file(", "fileexists(", "filebase64(", "file ", "fileContents "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileKind {
    Jobspec,
    Template,
    /// Whole or not.
    Scenario,
    /// A reply or an export of a store, or an environment, which would never be masked as a source file.
    StoreData,
    Other,
}

pub(super) fn kind_of(path: &str, text: &str) -> FileKind {
    let (name, body) = (file_name(path).to_ascii_lowercase(), text.trim_start_matches('\u{feff}').trim_start());
    let has_field = |name: &str| body.contains(&format!("\"{name}\""));
    let opens_with = |brackets: &[char], next: &[char]| {
        body.strip_prefix(brackets).is_some_and(|it| it.trim_start().starts_with(next))
    };
    let is_json = opens_with(&['{'], &['"']) || opens_with(&['['], &['{', '"']) && !body.contains("{{");
    match () {
        () if TEMPLATE_ENDINGS.iter().any(|ending| name.ends_with(ending)) => FileKind::Template,
        () if name.ends_with(".nomad") || name.ends_with(".nomad.hcl") => FileKind::Jobspec,
        () if is_json && has_field("request_id") => FileKind::StoreData,
        () if is_json && has_field("files") && (has_field("mode") || has_field("version")) => FileKind::Scenario,
        () if is_json && is_jobspec_in_json(body) => FileKind::Jobspec,
        () if is_json || name.ends_with(".json") && !body.contains("{{") => FileKind::StoreData,
        () if block_label(body, "job").is_some() && !name.ends_with(".md") => FileKind::Jobspec,
        () if body.contains("{{") => FileKind::Template,
        () if name.ends_with(".env") || name.starts_with(".env") || is_printed_by_store(body) => FileKind::StoreData,
        () => FileKind::Other,
    }
}

fn is_jobspec_in_json(text: &str) -> bool {
    text.parse().is_ok_and(|json: Json| matches!(json.get("job"), Json::Object(_) | Json::Array(_)))
}

/// What `nomad var get` prints as HCL or as a table, or `vault kv get` and `vault read` as a table or as YAML.
fn is_printed_by_store(text: &str) -> bool {
    text.lines().any(|line| {
        let words: Vec<_> = line.split_whitespace().take(3).collect();
        matches!(words[..], ["items", "{"] | ["items", "=", "{"] | ["Items"] | ["Key", "Value"] | ["request_id:", _])
    })
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The label of the first HCL block of a type.
pub(crate) fn block_label<'a>(text: &'a str, block: &str) -> Option<&'a str> {
    let mut headers =
        text.lines().filter_map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix(block));
    let header = headers.find(|rest| rest.starts_with([' ', '"']) && rest.contains('{') && !rest.contains("{{"))?;
    let label = header.split_once('{')?.0.trim();
    (!label.contains('=')).then(|| label.trim_matches('"'))
}

/// Whether a template is in fact a whole jobspec.
pub(super) fn is_jobspec(text: &str) -> bool {
    block_label(text, "job").and(block_label(text, "group").or(block_label(text, "task"))).is_some()
}

/// The paths that a source spells out as those of files to read, by the names that a scenario gives such files.
pub(super) fn paths_read_by(text: &str, mode: Mode) -> Vec<&str> {
    let arguments = READERS.into_iter().flat_map(|reader| text.split(reader).skip(1));
    let paths = arguments.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split_once('"'));
    let start = if mode == Mode::Template { "/" } else { "./" };
    paths
        .map(|(path, _)| path.trim_start_matches("./").trim_start_matches(start))
        .filter(|path| !path.contains("${"))
        .collect()
}

/// Whether a file sets a variable that a job or a pack declares.
pub(super) fn is_var_file(path: &str, text: &str, scenario: &Scenario) -> bool {
    /// A file that sets none in so many lines is something else.
    const LINES_READ: usize = 200;
    let declarer = match scenario.mode {
        Mode::Template => return false,
        Mode::Job => JOB_FILE,
        Mode::Pack => "variables.hcl",
    };
    let ending = path.rsplit('.').next().unwrap_or_default();
    let is_json = ending == "json";
    let Some(declarations) = scenario.files.get(declarer).filter(|_| path != declarer) else { return false };
    if !(is_json || ending == "hcl" || ending.ends_with("vars") || ending == "var") || path.starts_with("deps/") {
        return false;
    }
    let is_declared = |name: &str| {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
        let is_used = || declarations.split(&format!("var.{name}")).skip(1).any(|rest| !rest.starts_with(is_in_name));
        name.starts_with(is_in_name) && (declarations.contains(&format!("variable \"{name}\"")) || is_used())
    };
    let text = text.trim_start_matches('\u{feff}');
    if is_json {
        let Ok(Json::Object(fields)) = text.parse() else { return false };
        return !fields.is_empty() && fields.keys().all(|name| is_declared(name));
    }
    text.lines().take(LINES_READ).filter_map(|line| line.split_once('=')).any(|(name, _)| is_declared(name.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jobspec_is_told_from_a_template_that_speaks_of_jobs() {
        assert!(is_jobspec("\u{feff}job \"a\" {\r\n  group \"b\" {\r\n  }\r\n}"));
        assert!(!is_jobspec("job {{ env \"NOMAD_JOB_NAME\" }}\ntask {{ env \"NOMAD_TASK_NAME\" }}"));
        assert!(!is_jobspec("job_name {\ngroup {"));
    }

    #[test]
    fn files_are_told_by_their_names_and_looks() {
        for (path, text, kind) in [
            ("billing.hcl", "# Billing\njob \"billing\" {\n data = \"{{ a }}\"", FileKind::Jobspec),
            ("A.NOMAD", "", FileKind::Jobspec),
            ("prod.hcl", "job = {\n}", FileKind::Other),
            ("README.md", "job \"a\" {", FileKind::Other),
            ("a.json.ctmpl", "{\"a\": 1}", FileKind::Template),
            ("nginx.conf", "{{ key \"a\" }}", FileKind::Template),
            ("saved", "\u{feff}\r\n{ \"version\": 1, \"files\": 7", FileKind::Scenario),
            (
                "reply.txt",
                "{\n \"data\": {\"data\": {\"a\": \"{{\"}, \"metadata\": {\"version\": 1",
                FileKind::StoreData,
            ),
            (
                "a.json",
                r#"{"request_id": "", "data": {"data": {"files": 1}, "metadata": {"version": 1}}}"#,
                FileKind::StoreData,
            ),
            ("a.json", r#"{"job": {"a": {}}}"#, FileKind::Jobspec),
            ("export", "[\n{\"key\": \"a\"", FileKind::StoreData),
            ("x/.env.prod", "A=b", FileKind::StoreData),
            ("spec.nv.hcl", "path = \"a\"\nitems {\n}", FileKind::StoreData),
            ("secret.txt", "==== Data ====\nKey    Value\n---    -----", FileKind::StoreData),
            ("app.ini", "[main]\na = 1", FileKind::Other),
        ] {
            assert_eq!(kind_of(path, text), kind, "{path}");
        }
    }

    #[test]
    fn a_var_file_sets_a_declared_variable() {
        let files = [(JOB_FILE.to_owned(), "variable \"size\" {}\nvariables { zone = 1 }\na = var.zone".to_owned())];
        let job = Scenario { mode: Mode::Job, files: files.into(), ..Scenario::default() };
        let is = |path, text| is_var_file(path, text, &job);
        assert!(is("prod.hcl", "# Big\nsize = 2") && is("a.vars", "zone=2") && is("a.json", "{\"size\": 2}"));
        assert!(!is("a.hcl", "zo = 2") && !is("a.hcl", "a {\n  size = 2\n}") && !is("a.tpl", "size = 2"));
        assert!(!is("a.json", "{\"data\": {\n\"size\": 2}}") && !is("a.json", "{\"size\": 2, \"other\": 3}"));
    }
}
