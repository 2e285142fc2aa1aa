//! Loading a pack and, from `deps/`, its dependencies.

use wadi_hcl::{Scope, Source};

use crate::folder::{self, Files, METADATA, VARIABLES};
use crate::metadata::{self, Fault};
use crate::{Dependency, Error, ErrorKind, Metadata, Variable};

/// A pack with all its dependencies, counting one that is used twice as two.
const MAX_PACKS: usize = 100;
/// What parsing a byte of HCL or of a template costs.
pub(crate) const STEPS_PER_PARSED_BYTE: u64 = 5;

/// The root pack or one use of a dependency.
#[derive(Clone, Debug)]
pub struct Pack {
    /// The keys from the root to it, such as `shop.cache`.
    pub id: String,
    /// Its alias, or else its name.
    pub key: String,
    /// What the paths of its files begin with: nothing for the root, or such as `deps/cache/`.
    pub folder: String,
    /// The index of the pack that depends on it.
    pub parent: Option<usize>,
    pub metadata: Metadata,
    /// In the order of their declarations.
    pub variables: Vec<Variable>,
}

impl Pack {
    /// The path of one of its files.
    pub fn path(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }
}

/// A file to parse, once that is paid for.
pub(crate) fn open(path: &str, text: &str, scope: &Scope) -> Result<Source, Error> {
    scope.use_budget(|budget| budget.spend(text.len() as u64 * STEPS_PER_PARSED_BYTE))?;
    Ok(Source::new(path, text))
}

/// The root pack and then, depth first, its enabled dependencies. Their variables are not read yet.
pub(crate) fn load(files: &Files, scope: &Scope) -> Result<Vec<Pack>, Error> {
    let metadata = load_metadata(files, "", scope, "pack")?;
    let key = if metadata.alias.is_empty() { &metadata.name } else { &metadata.alias }.clone();
    let root = Pack { id: key.clone(), key, folder: String::new(), parent: None, metadata, variables: Vec::new() };
    let mut packs = vec![root];
    load_dependencies(files, scope, &mut packs).map_err(|error| error.within("failed to load pack dependency"))?;
    Ok(packs)
}

/// Adds what the last of `packs` depends on.
fn load_dependencies(files: &Files, scope: &Scope, packs: &mut Vec<Pack>) -> Result<(), Error> {
    let parent = packs.len() - 1;
    let dependencies = packs[parent].metadata.dependencies.clone();
    for dependency in dependencies.iter().filter(|dependency| dependency.enabled) {
        if packs.len() == MAX_PACKS {
            let message = format!("Wadi stopped at more than {MAX_PACKS} packs");
            return Err(Error::new(ErrorKind::TooManyPacks(dependency.label.clone()), message));
        }
        let folder = locate(files, &packs[parent], dependency)?;
        packs.push(Pack {
            id: format!("{}.{}", packs[parent].id, dependency.key()),
            key: dependency.key().to_owned(),
            metadata: load_metadata(files, &folder, scope, "dependent pack")?,
            folder,
            parent: Some(parent),
            variables: Vec::new(),
        });
        load_dependencies(files, scope, packs)?;
    }
    Ok(())
}

fn locate(files: &Files, parent: &Pack, dependency: &Dependency) -> Result<String, Error> {
    let path = parent.path(&format!("deps/{}", dependency.name));
    let folder = folder::relative(&path).map(folder::as_prefix);
    folder.filter(|folder| folder::under(files, folder).next().is_some()).ok_or_else(|| {
        let message =
            format!("failed to load dependent pack: stat {}: no such file or directory", folder::absolute(&path));
        Error::new(ErrorKind::MissingDependency { folder: path, label: dependency.label.clone() }, message)
    })
}

/// `role` is what nomad-pack's errors call the pack.
fn load_metadata(files: &Files, folder: &str, scope: &Scope, role: &str) -> Result<Metadata, Error> {
    let (file, variables) = (format!("{folder}{METADATA}"), format!("{folder}{VARIABLES}"));
    let loaded = match files.get(&file) {
        Some(text) => metadata::decode(&open(&file, text, scope)?, scope).map_err(|fault| worded(fault, folder, file)),
        None => Err(Error::new(ErrorKind::MissingFile(file), "metadata.hcl file not found")),
    };
    let metadata = loaded.map_err(|error| error.within(&format!("failed to load {role}")))?;
    if !files.contains_key(&variables) {
        let message = format!("failed to validate {role}: root variable file is required");
        return Err(Error::new(ErrorKind::MissingFile(variables), message));
    }
    Ok(metadata)
}

fn worded(fault: Fault, folder: &str, file: String) -> Error {
    match fault {
        Fault::MissingBlock(name) => {
            let subject = if name == "app" { "app" } else { "Pack metadata" };
            Error::new(ErrorKind::MissingBlock { file, name }, format!("{subject} is uninitialized"))
        }
        Fault::Hcl(mut errors) => {
            let first = errors.swap_remove(0);
            // nomad-pack names the file without its folder.
            let mut message = first.to_string().replace(&format!("{folder}{METADATA}:"), &format!("{METADATA}:"));
            if !errors.is_empty() {
                message += &format!(", and {} other diagnostic(s)", errors.len());
            }
            Error::new(ErrorKind::Hcl(first), format!("failed to decode {METADATA}: {message}"))
        }
    }
}
