//! Finds the edits of a wire view that its entry has no place for.

use crate::Json;
use crate::vault::rounded;

/// The names of the members that `typed` changes in the wire view `before`, and that are as before in the view `after`.
pub fn unused_edits(before: &str, typed: &str, after: &str) -> Vec<String> {
    let [before, typed, after] = [before, typed, after].map(|text| text.parse().unwrap_or_default());
    let mut names = Vec::new();
    compare("", [&before, &typed, &after], &mut names);
    names
}

fn compare(name: &str, [before, typed, after]: [&Json; 3], names: &mut Vec<String>) {
    fn item(list: &Json, index: usize) -> &Json {
        list.as_array().and_then(|items| items.get(index)).unwrap_or(&Json::Null)
    }

    match (before, typed) {
        (Json::Object(_), Json::Object(members)) => {
            members.iter().for_each(|(name, typed)| compare(name, [before.get(name), typed, after.get(name)], names));
        }
        (Json::Array(_), Json::Array(items)) => {
            for (index, typed) in items.iter().enumerate() {
                compare(name, [item(before, index), typed, item(after, index)], names);
            }
        }
        _ => {
            let is_same = typed == before || rounded(typed) == *before || typed.is_blank() && before.is_blank();
            if !is_same && after == before && !name.is_empty() && !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
    }
}
