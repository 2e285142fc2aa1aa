//! The work of reading a jobspec grows with its size, and what would multiply is refused.

use std::collections::BTreeMap;

use wadi_jobspec::{Problem, Submission, parse};
use wadi_template::Budget;

/// A small budget keeps these tests quick in a debug build.
const STEPS: u64 = 3_000_000;
const TASK: &str = "task \"main\" { driver = \"exec\" }\n";

fn times(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn tasks(count: usize) -> String {
    times(count, |n| TASK.replace("main", &format!("t{n}")))
}

/// The steps that an accepted jobspec took, or none if it met a limit.
fn steps_with(text: &str, files: &BTreeMap<String, String>) -> Option<u64> {
    let mut budget = Budget::new(STEPS);
    let submission = Submission { name: "job.hcl", text, files, vars: &BTreeMap::new(), var_files: &[] };
    match parse(&submission, &mut budget).job {
        Ok(_) => Some(STEPS - budget.remaining()),
        Err(rejection) if rejection.problems.iter().any(Problem::is_limit) => None,
        Err(rejection) => panic!("{}", rejection.message),
    }
}

fn steps(before: &str, inside: &str) -> Option<u64> {
    steps_with(&format!("{before}job \"a\" {{\n{inside}}}\n"), &BTreeMap::new())
}

#[track_caller]
fn assert_linear(steps_at: impl Fn(usize) -> Option<u64>) {
    let [small, large] = [100, 1000].map(|size| steps_at(size).expect("it is within the limits"));
    assert!(large <= 11 * small, "{small} steps became {large}");
}

/// Either factor alone is fine.
#[track_caller]
fn assert_product_refused(steps_at: impl Fn(usize, usize) -> Option<u64>) {
    assert_eq!([(500, 1), (1, 500), (500, 500)].map(|(a, b)| steps_at(a, b).is_some()), [true, true, false]);
}

#[test]
fn tasks_take_linear_work() {
    assert_linear(|count| steps("", &tasks(count)));
}

#[test]
fn locals_that_each_need_the_next_take_linear_work() {
    assert_linear(|count| {
        let chain = times(count, |n| format!("l{n} = local.l{}\n", n + 1));
        steps(&format!("locals {{\n{chain}l{count} = 1\n}}\n"), TASK)
    });
}

#[test]
fn reading_every_file_takes_linear_work() {
    let text = format!("locals {{ all = [for name in fileset(\".\", \"*\") : file(name)] }}\njob \"a\" {{\n{TASK}}}\n");
    assert_linear(|count| steps_with(&text, &(0..count).map(|n| (format!("f{n}"), "a".into())).collect()));
}

#[test]
fn many_secrets_for_many_tasks_are_refused() {
    let secret = |n| format!("secret \"s{n}\" {{\nprovider = \"nomad\"\npath = \"a\"\n}}\n");
    assert_product_refused(|secrets, count| steps("", &(times(secrets, secret) + &tasks(count))));
}

#[test]
fn a_long_name_above_many_blocks_is_refused() {
    assert_product_refused(|name, count| {
        steps("", &format!("group {} {{\n{}}}\n", "long_name".repeat(name), tasks(count)))
    });
}

#[test]
fn many_nulls_of_a_large_type_are_refused() {
    assert_product_refused(|attributes, nulls| {
        let (attributes, nulls) = (times(attributes, |n| format!("a{n} = bool,")), "null,".repeat(nulls));
        steps(&format!("variable \"v\" {{\ntype = list(object({{{attributes}}}))\ndefault = [{nulls}]\n}}\n"), TASK)
    });
}

#[test]
fn a_large_json_body_that_is_read_many_times_is_refused() {
    assert_product_refused(|comments, count| {
        let comments = r#""//": "a comment that is long","#.repeat(comments);
        let dynamic =
            format!(r#"{{"for_each": "${{range({count})}}", "content": {{{comments} "distinct_hosts": true}}}}"#);
        let job = format!(r#"{{"dynamic": {{"constraint": {dynamic}}}, "task": {{"main": {{"driver": "exec"}}}}}}"#);
        steps_with(&format!(r#"{{"job": {{"a": {job}}}}}"#), &BTreeMap::new())
    });
}
