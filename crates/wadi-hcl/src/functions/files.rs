//! Functions on the files that lie beside a jobspec.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use wadi_functions::path;
use wadi_functions::regexp::Regex;

use super::Want::Str;
use super::{Arguments, CallResult, Fault, Function, Parameter, from_bytes, function};
use crate::{Source, Text, Type, Value};

/// Mocks for the machine on which the jobspec is submitted.
const HOME: &str = "/home/user";
const WORKING_FOLDER: &str = "/home/user/job";

/// What a look at one file costs, in a search through them all.
const STEPS_PER_FILE: usize = 4;

const PATH: Parameter = ("path", Str);

pub(super) const FUNCTIONS: &[Function] = &[
    function("abspath", &[PATH], |args| files(args).map(|_| absolute(&args.text(0)).into())),
    function("basename", &[PATH], |args| files(args).map(|_| from_bytes(path::base(args.text(0).as_bytes())))),
    function("dirname", &[PATH], |args| files(args).map(|_| from_bytes(&path::dir(args.text(0).as_bytes())))),
    function("file", &[PATH], |args| {
        let (name, text) = read(args)?;
        Ok(Text::of_source(&Source::new(name, text)).normalized().into())
    }),
    function("filebase64", &[PATH], |args| Ok(BASE64_STANDARD.encode(read(args)?.1.as_bytes()).into())),
    function("fileexists", &[PATH], |args| match find(args)? {
        (_, Entry::File(..)) => Ok(true.into()),
        (_, Entry::Nothing) => Ok(false.into()),
        (path, Entry::BelowFile) => Err(format!("failed to stat {path}").into()),
        (path, Entry::Folder) => Err(format!("{path} is not a regular file, but \"drwxr-xr-x\"").into()),
    }),
    function("fileset", &[PATH, ("pattern", Str)], fileset),
    function("pathexpand", &[PATH], |args| files(args).and_then(|_| Ok(expand_home(&args.text(0))?.into()))),
];

fn files<'a>(args: &Arguments<'a>) -> CallResult<&'a BTreeMap<String, String>> {
    Ok(args.scope.files.ok_or("filesystem function disabled")?)
}

fn clean(path: &str) -> String {
    String::from_utf8_lossy(&path::clean(path.as_bytes())).into_owned()
}

fn absolute(path: &str) -> String {
    clean(&if path.starts_with('/') { path.to_owned() } else { format!("{WORKING_FOLDER}/{path}") })
}

fn expand_home(path: &str) -> Result<String, &'static str> {
    match path.strip_prefix('~') {
        None => Ok(path.to_owned()),
        Some(rest) if rest.is_empty() || rest.starts_with('/') => Ok(clean(&format!("{HOME}{rest}"))),
        Some(_) => Err("cannot expand user-specific home dir"),
    }
}

/// The part of the absolute `path` that lies below `folder`.
fn below<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')
}

enum Entry<'a> {
    /// Its name in the scenario, and its text.
    File(&'a str, &'a str),
    Folder,
    /// The path goes on after the name of a file.
    BelowFile,
    Nothing,
}

/// The first argument as errors name it, and what lies there.
fn find<'a>(args: &Arguments<'a>) -> CallResult<(String, Entry<'a>)> {
    let files = files(args)?;
    let path = clean(&expand_home(&args.text(0)).map_err(|why| format!("failed to expand ~: {why}"))?);
    let wanted = absolute(&path);
    if let Some((name, text)) = below(WORKING_FOLDER, &wanted).and_then(|name| files.get_key_value(name)) {
        return Ok((path, Entry::File(name, text)));
    }
    // A scenario may spell the name in another way, such as `./a`.
    args.spend(STEPS_PER_FILE * files.len())?;
    let entry = match files.iter().find(|(name, _)| absolute(name) == wanted) {
        Some((name, text)) => Entry::File(name, text),
        None if files.keys().any(|name| below(&wanted, &absolute(name)).is_some()) => Entry::Folder,
        None if files.keys().any(|name| below(&absolute(name), &wanted).is_some()) => Entry::BelowFile,
        None => Entry::Nothing,
    };
    Ok((path, entry))
}

fn read<'a>(args: &Arguments<'a>) -> CallResult<(&'a str, &'a str)> {
    match find(args)? {
        (_, Entry::File(name, text)) => Ok((name, text)),
        (path, Entry::Folder | Entry::BelowFile) => Err(format!("failed to read {path}").into()),
        (path, Entry::Nothing) => Err(Fault::MissingFile(path)),
    }
}

/// The way from one absolute path to another.
fn relative(from: &str, to: &str) -> String {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    let way = [&vec![".."; from.len() - shared], &to[shared..]].concat().join("/");
    if way.is_empty() { ".".to_owned() } else { way }
}

/// The folder and the pattern are globbed as one path, and each match is given from the folder as it is written.
fn fileset(args: &Arguments) -> CallResult {
    let (files, folder) = (files(args)?, absolute(&args.text(0)));
    let whole = clean(&format!("{}/{}", clean(&args.text(0)), args.text(1)));
    let malformed = || format!("failed to glob pattern ({whole}): syntax error in pattern");
    let expression = glob_to_regex(&absolute(&whole)).ok_or_else(malformed)?;
    let regex = args.metered(|budget| Regex::new(expression.as_bytes(), budget)).map_err(|fault| match fault {
        Fault::Failed(_) => malformed().into(),
        limit => limit,
    })?;
    args.spend(STEPS_PER_FILE * files.len())?;
    let mut matches = Vec::new();
    for path in files.keys().map(|name| absolute(name)) {
        if args.metered(|budget| regex.is_match(path.as_bytes(), budget))? {
            args.spend_bytes(folder.len(), 1)?;
            matches.push(relative(&folder, &path).into());
        }
    }
    Ok(Value::set(Type::String, matches))
}

/// `*`, `?`, `[…]`, `{a,b}`, and `**` for any number of folders.
fn glob_to_regex(mut glob: &str) -> Option<String> {
    let (mut regex, mut braces, mut at_part_start) = (String::from("(?s)^"), 0usize, true);
    while let Some(first) = glob.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '*' if at_part_start && (glob == "**" || glob.starts_with("**/")) => {
                length = glob.len().min(3);
                regex += if glob == "**" { ".*" } else { "(?:.*/)?" };
            }
            '*' => regex += "[^/]*",
            '?' => regex += "[^/]",
            '[' => {
                length = glob.find(']')? + 1;
                regex += &glob[..length];
            }
            '{' => (regex, braces) = (regex + "(?:", braces + 1),
            '}' if braces > 0 => (regex, braces) = (regex + ")", braces - 1),
            ',' if braces > 0 => regex.push('|'),
            _ => {
                let literal = if first == '\\' { glob[1..].chars().next()? } else { first };
                length = literal.len_utf8() + usize::from(first == '\\');
                regex += &format!("\\x{{{:x}}}", u32::from(literal));
            }
        }
        at_part_start = glob[..length].ends_with('/');
        glob = &glob[length..];
    }
    Some(regex + "$")
}
