//! Nomad's jobspec: reading it as `nomad job run` does, the server's checks, and what each task then gets.
//!
//! ```
//! use std::collections::BTreeMap;
//!
//! use wadi_jobspec::{Submission, parse};
//!
//! let text = "job \"shop\" {\n task \"web\" {\n driver = \"docker\"\n }\n}\n";
//! let none = BTreeMap::new();
//! let submission = Submission { name: "shop.hcl", text, files: &none, vars: &none, var_files: &[] };
//! let job = parse(&submission, &mut Default::default()).job.expect("it is valid");
//! assert_eq!(job.groups[0].tasks[0].name, "web");
//! ```

mod allocation;
mod decode;
mod environment;
mod job;
mod locals;
mod node;
mod path;
mod ports;
mod problem;
mod reading;
mod schema;
mod secret;
mod section;
mod validate;
mod variables;

use std::collections::BTreeMap;

pub use allocation::Allocation;
pub use environment::{Environment, Setting, references};
pub use job::{Group, Job, Task};
pub use path::{Mounts, TaskFile, TaskFolders};
pub use problem::{Problem, ProblemKind, Rejection, Rule, VariableFlaw};
pub use schema::homes_of;
pub use secret::{SecretSource, secret_source};
pub use section::{Argument, Section};
pub use variables::{SetBy, Variable};
use wadi_hcl::{Body, Error, ErrorKind, Schema, Scope, Source, Value};
use wadi_template::Budget;

/// A jobspec with what `nomad job run` is given beside it.
pub struct Submission<'a> {
    /// The name that errors give the jobspec.
    pub name: &'a str,
    pub text: &'a str,
    /// What `file()` and `var_files` can read.
    pub files: &'a BTreeMap<String, String>,
    pub vars: &'a BTreeMap<String, String>,
    pub var_files: &'a [String],
}

/// What came of a submission.
pub struct Parsed {
    /// As many as could be read, even of a rejected job.
    pub variables: Vec<Variable>,
    /// Errors that Nomad finds and then drops.
    pub overlooked: Vec<Error>,
    pub job: Result<Job, Rejection>,
}

/// Reads a jobspec and checks it as the server would.
pub fn parse(submission: &Submission, budget: &mut Budget) -> Parsed {
    let constants = Scope::on_budget(budget.clone());
    let (mut variables, mut overlooked) = (Vec::new(), Vec::new());
    let job = read(submission, &constants, &mut variables, &mut overlooked);
    *budget = constants.use_budget(|left| left.clone());
    Parsed { variables, overlooked, job: job.and_then(|job| validate::check(&job).map(|()| job)) }
}

/// Parses a jobspec or a var file, in either syntax.
pub fn parse_syntax(name: &str, text: &str) -> Result<Body, Error> {
    let source = Source::new(name, text);
    if is_json(text) { wadi_hcl::parse_json_file(&source) } else { wadi_hcl::parse_file(&source) }
}

/// Whether Nomad takes a file for JSON, which it decides by the first character that is not a space.
pub fn is_json(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with('{')
}

fn read(
    submission: &Submission,
    constants: &Scope,
    variables: &mut Vec<Variable>,
    overlooked: &mut Vec<Error>,
) -> Result<Job, Rejection> {
    const TOP: Schema = Schema {
        arguments: &[],
        required: &[],
        blocks: &[("variables", &[]), ("variable", &["name"]), ("locals", &[]), ("job", &["name"])],
    };
    let mut errors = Vec::new();
    let top = parse_syntax(submission.name, submission.text)?.content(&TOP, &mut errors);
    Rejection::unless_empty(errors)?;
    variables::collect(&top, submission, constants, variables)?;

    let var =
        Value::object(variables.iter().filter_map(|variable| Some((variable.name.clone(), variable.value()?.clone()))));
    let scope = constants.with_functions().with_files(submission.files).keeping_unknown_names().with("var", var);
    let scope = scope.with("local", locals::evaluate(&top, &scope)?);

    let mut blocks = top.blocks_named("job");
    let first = blocks.next().ok_or_else(|| {
        let error = Error::unplaced(ErrorKind::Structure, "Missing job block", "A job block is required");
        Problem::about(ProblemKind::MissingJob, &error, None)
    })?;
    let mut decoder = decode::Decoder::default();
    let section = decoder.job(first, &scope);
    decoder.errors.extend(blocks.next().map(|second| decode::repeated(first, second)));
    *overlooked = decoder.overlooked;
    Rejection::unless_empty(decoder.errors)?;
    Ok(Job::new(section, &scope)?)
}
