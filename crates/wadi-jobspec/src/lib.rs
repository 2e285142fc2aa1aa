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
mod condition;
mod decode;
mod driver;
mod early_wording;
mod environment;
mod field;
mod job;
mod launch;
mod locals;
mod node;
mod objection;
mod path;
mod ports;
mod problem;
mod reading;
mod review;
mod schema;
mod secret;
mod section;
mod validate;
mod variables;

use std::collections::BTreeMap;

pub use allocation::Allocation;
pub use driver::{Start, StartInput};
pub use environment::{Environment, Setting, change_that_sets, references};
pub use job::{Group, Job, Task};
pub use objection::{Objection, Remedy, Topic};
pub use path::{Mounts, TaskFile, TaskFolders};
pub use problem::{Problem, ProblemKind, Rejection, Rule, VariableFlaw};
pub use schema::{Dating, Term, dating_of, homes_of, terms_in};
pub use secret::{SecretSource, secret_source};
pub use section::{Argument, Section};
pub use variables::{SetBy, Variable};
use wadi_hcl::{Body, Error, ErrorKind, Schema, Scope, Source, Value};
use wadi_scenario::{Scenario, Target};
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

/// What a scenario says of the cluster, and of the launch of a periodic or parameterized job.
#[derive(Clone, Debug, Default)]
pub struct Circumstances {
    target: Target,
    enterprise: bool,
    stock_client: bool,
    clock: Option<String>,
    dispatch_meta: BTreeMap<String, String>,
    dispatch_payload: String,
}

impl Circumstances {
    pub fn of(scenario: &Scenario, target: Target) -> Self {
        Self {
            target,
            enterprise: scenario.enterprise(),
            stock_client: scenario.stock_client(),
            clock: scenario.clock.clone(),
            dispatch_meta: scenario.dispatch_meta(),
            dispatch_payload: scenario.dispatch_payload(),
        }
    }
}

/// Reads a jobspec and checks it as the server would.
pub fn parse(submission: &Submission, budget: &mut Budget) -> Parsed {
    submit(submission, &Circumstances::default(), budget).0
}

/// As [`parse`], and with all that the server has against the job: the errors that it is rejected for, or else hints.
pub fn submit(submission: &Submission, circumstances: &Circumstances, budget: &mut Budget) -> (Parsed, Vec<Objection>) {
    let constants = Scope::on_budget(budget.clone());
    let (mut variables, mut overlooked, mut objections) = (Vec::new(), Vec::new(), Vec::new());
    let written = read(submission, circumstances.target, &constants, &mut variables, &mut overlooked);
    let job =
        written.map_err(|rejection| early_wording::reword(rejection, circumstances.target)).and_then(|mut job| {
            validate::check(&job, circumstances, &constants, &mut objections)?;
            job.launch(circumstances, &mut objections)?;
            Ok(job)
        });
    *budget = constants.use_budget(|left| left.clone());
    (Parsed { variables, overlooked, job }, objections)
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
    target: Target,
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
    if let Some(error) = early_wording::refused_syntax(submission.name, submission.text, target) {
        return Err(error.into());
    }
    Rejection::unless_empty(errors)?;
    variables::collect(&top, submission, target, constants, variables)?;

    let var =
        Value::object(variables.iter().filter_map(|variable| Some((variable.name.clone(), variable.value()?.clone()))));
    let scope = constants.with_functions().with_files(submission.files).keeping_unknown_names().with("var", var);
    let scope = scope.with("local", locals::evaluate(&top, &scope)?);

    let mut blocks = top.blocks_named("job");
    let first = blocks.next().ok_or_else(|| {
        let error = Error::unplaced(ErrorKind::Structure, "Missing job block", "A job block is required");
        Problem::about(ProblemKind::MissingJob, &error, None)
    })?;
    let mut decoder = decode::Decoder::of(target);
    let section = decoder.job(first, &scope);
    decoder.errors.extend(blocks.next().map(|second| decode::repeated(first, second)));
    *overlooked = decoder.overlooked;
    Rejection::unless_empty(decoder.errors)?;
    Ok(Job::new(section, target, &scope)?)
}
