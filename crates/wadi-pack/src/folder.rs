//! A scenario's files as the folder that holds the pack, which is also nomad-pack's working folder.

use std::collections::BTreeMap;
use std::ops::Bound;

use wadi_functions::path;

/// Where the folder seems to lie, for `packPath` and in error messages.
pub(crate) const ROOT: &str = "/pack";
pub const METADATA: &str = "metadata.hcl";
pub const VARIABLES: &str = "variables.hcl";
pub const OUTPUTS: &str = "outputs.tpl";

pub(crate) type Files = BTreeMap<String, String>;

pub(crate) fn clean(path: &str) -> String {
    String::from_utf8_lossy(&path::clean(path.as_bytes())).into_owned()
}

/// A path as seen from the root of the file system.
pub(crate) fn absolute(path: &str) -> String {
    if path.starts_with('/') { clean(path) } else { clean(&format!("{ROOT}/{path}")) }
}

/// A path as the scenario would name it. One outside the folder has no such name.
pub fn relative(path: &str) -> Option<String> {
    match absolute(path).strip_prefix(ROOT)? {
        "" => Some(String::new()),
        rest => rest.strip_prefix('/').map(String::from),
    }
}

/// A folder's path as the start of the paths in it.
pub(crate) fn as_prefix(folder: String) -> String {
    if folder.is_empty() { folder } else { folder + "/" }
}

/// The paths that begin with `prefix`, in order.
pub(crate) fn under<'a>(files: &'a Files, prefix: &'a str) -> impl Iterator<Item = &'a String> {
    let from = files.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
    from.map(|(path, _)| path).take_while(move |path| path.starts_with(prefix))
}

/// The file at a path, by the scenario's name for it. A var file may be listed under any name, even one outside.
pub(crate) fn find<'a>(files: &'a Files, path: &str) -> Option<(&'a String, &'a String)> {
    files.get_key_value(path).or_else(|| files.get_key_value(&relative(path)?))
}

/// `os.ReadFile`, with its errors.
pub(crate) fn read<'a>(files: &'a Files, path: &str) -> Result<&'a str, String> {
    let is_folder = || relative(path).is_some_and(|folder| under(files, &as_prefix(folder)).next().is_some());
    match find(files, path) {
        Some((_, text)) => Ok(text),
        None if !path.is_empty() && is_folder() => Err(format!("read {path}: is a directory")),
        None => Err(format!("open {path}: no such file or directory")),
    }
}
