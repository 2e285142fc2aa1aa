//! Functions on the pack itself: its variables, metadata, dependencies and files.

use bstr::ByteSlice;
use wadi_template::format::sprintf;
use wadi_template::limits::reserve_text;
use wadi_template::types::LIST;
use wadi_template::{Call, CallError, CallResult, Map, Str, Templates, Value, functions};

use super::{Surroundings, trace};
use crate::context::{CONTEXT, CONTEXTABLE, OWN_KEY, PackData};
use crate::pack::STEPS_PER_PARSED_BYTE;
use crate::{DELIMITERS, folder, output};

functions! {
    pub(super) static FUNCTIONS;

    /// A variable's value, or `""` if there is no such variable. Dots in the name reach into maps.
    #[example(r#"[[ var "port" . ]] [[ var "size" .cache ]]"# => "8080 64")]
    "var"(call, name: string, pack: CONTEXTABLE) -> any {
        Ok(variable(call, name, &PackData::of(pack)?).unwrap_or_else(|_| "".into()))
    }

    /// Like `var`, but a variable that does not exist is an error.
    #[example(r#"[[ must_var "port" . ]]"# => "8080")]
    "must_var"(call, name: string, pack: CONTEXTABLE) -> any {
        variable(call, name, &PackData::of(pack)?)
    }

    /// All of a pack's variables, by name.
    #[example("[[ vars . | toJson ]]" => r#"{"port":8080,"zones":["north","south"]}"#)]
    "vars"(_, pack: CONTEXTABLE) -> dict {
        Ok(PackData::of(pack)?.vars)
    }

    /// A string from `metadata.hcl`, such as `pack.name`, `pack.version` or `app.url`, or else `""`.
    #[example(r#"[[ meta "pack.name" . ]]"# => "shop")]
    "meta"(_, path: string, pack: CONTEXTABLE) -> any {
        Ok(find_meta(path, &PackData::of(pack)?).unwrap_or_else(|_| "".into()))
    }

    /// Like `meta`, but a path that leads to no string is an error.
    #[example(r#"[[ must_meta "pack.version" . ]]"# => "1.0.0")]
    "must_meta"(_, path: string, pack: CONTEXTABLE) -> any {
        find_meta(path, &PackData::of(pack)?)
    }

    /// All of a pack's metadata.
    #[example("[[ (metas .).app.url ]]" => "https://example.com/shop")]
    "metas"(_, pack: CONTEXTABLE) -> dict {
        Ok(PackData::of(pack)?.meta)
    }

    /// The context of each direct dependency, by its alias or name.
    #[example(r#"[[ range $name, $dep := deps . ]][[ $name ]]: [[ var "size" $dep ]][[ end ]]"# => "cache: 64")]
    "deps"(_, pack: CONTEXT) -> CONTEXT {
        Ok(Value::map(&CONTEXT, dependencies(pack)))
    }

    /// The way from the dot to each dependency, direct or not.
    #[example("[[ deps_tree . ]]" => "[.cache]")]
    "deps_tree"(_, pack: CONTEXT) -> strings {
        let mut paths = Vec::new();
        let has_several_keys = pack.as_map().is_some_and(|map| map.len() > 1);
        for (key, dependency) in dependencies(pack).into_iter().filter(|_| has_several_keys) {
            list_tree([b".", key.bytes()].concat(), &dependency, &mut paths);
        }
        Ok(Value::strings(paths))
    }

    /// The text of a file, by its path from the given pack's folder.
    #[example(r#"[[ fileRelative "banner.txt" . ]]"# => "Open all hours")]
    "fileRelative"(call, path: string, pack: CONTEXTABLE) -> string {
        let base = find_meta(b"pack.path", &PackData::of(pack)?)
            .map_err(|_| "fileRelative: pack metadata not available in context")?;
        read(call, &folder::absolute(&format!("{}/{path}", base.bytes().as_bstr())), "fileRelative: ")
    }

    /// The text of a file, by its path from the folder that nomad-pack runs in. In Wadi that is the pack's folder.
    #[example(r#"[[ fileContents "banner.txt" ]]"# => "Open all hours")]
    "fileContents"(call, path: string) -> string {
        read(call, &path.lossy(), "")
    }

    /// The folder of the root pack.
    #[example("[[ packPath ]]" => "/pack")]
    "packPath"(_) -> string {
        Ok(folder::ROOT.into())
    }

    /// A list variable of strings as an HCL list. For any other value, use `toJson`.
    #[example(r#"[[ var "zones" . | toStringList ]]"# => r#"["north", "south"]"#)]
    "toStringList"(_, value: any) -> string {
        let items = value.as_list().filter(|_| value.is(&LIST)).map_or(std::slice::from_ref(value), |list| list);
        let format = format!("[{}]", vec!["%q"; items.len()].join(", "));
        Ok(sprintf(format.as_bytes(), items)?.into())
    }

    /// Renders a text as a template, which can call the pack's definitions.
    #[example(r#"[[ tpl `port [[ var "port" . ]]` . ]]"# => "port 8080")]
    "tpl"(call, text: string, dot: any) -> string {
        let templates = parse_beside_pack(call, &text.lossy())?;
        match call.execute_in(&templates, INLINE_NAME, dot.clone()) {
            Ok(written) => Ok(output::text(written.bytes()).into()),
            Err(CallError::Failed(why)) => Err(format!("error during tpl function execution: {why}").into()),
            other => other,
        }
    }
}

/// What the text given to `tpl` is called.
const INLINE_NAME: &str = "tpl";

fn parse_beside_pack(call: &mut Call<'_>, text: &str) -> Result<Templates, CallError> {
    let mut templates = Templates::default();
    // Only these two keywords can reach the pack's definitions.
    if text.contains("template") || text.contains("block") {
        for file in call.state::<Surroundings>().templates.clone().iter() {
            call.spend(file.parsing_cost())?;
            file.parse_into(&mut templates).map_err(|error| error.to_string())?;
        }
    }
    call.spend(text.len() as u64 * STEPS_PER_PARSED_BYTE)?;
    templates.parse(INLINE_NAME, text, DELIMITERS, &super::find).map_err(|error| match error.mistake {
        wadi_template::syntax::Mistake::Limit(limit) => CallError::Limit(limit),
        _ => format!("cannot parse template {error}").into(),
    })?;
    Ok(templates)
}

fn variable(call: &mut Call<'_>, name: &Str, pack: &PackData) -> CallResult {
    let stored = call.state::<Surroundings>().stored.get(pack.index);
    if let Some(entry) = stored.and_then(|stored| stored.get(name.lossy().split('.').next()?).cloned()) {
        trace(call, entry);
    }
    find_var(name, pack)
}

fn as_dict(value: &Value) -> Option<&Map> {
    value.as_map().filter(|_| value.is(&wadi_template::types::DICT))
}

/// What `must_var` gives.
pub fn find_var(path: &[u8], pack: &PackData) -> CallResult {
    path.split_str(".").try_fold(pack.vars.clone(), |outer, key| match as_dict(&outer) {
        Some(map) => map.get(key).ok_or_else(|| format!("var key {} not found", key.as_bstr()).into()),
        None if outer.as_str().is_some() => Err("encountered non-traversable key while traversing".into()),
        None => Err("var key not found".into()),
    })
}

/// What `must_meta` gives.
pub fn find_meta(path: &[u8], pack: &PackData) -> CallResult {
    let found = path.split_str(".").try_fold(pack.meta.clone(), |outer, key| {
        let map = as_dict(&outer).ok_or("encountered non-map key while traversing")?;
        let inner = map.get(key).ok_or_else(|| format!("meta key {} not found", key.as_bstr()))?;
        if inner.as_str().is_none() && as_dict(&inner).is_none() {
            return Err(format!("meta key not found and hit non-traversible type ({})", inner.type_name()));
        }
        Ok(inner)
    })?;
    if found.as_str().is_some() { Ok(found) } else { Err("traversal ended on non-metadata item key".into()) }
}

fn dependencies(context: &Value) -> Vec<(Value, Value)> {
    let mut entries = context.as_map().map(Map::entries).unwrap_or_default();
    entries.retain(|(key, _)| key.bytes() != OWN_KEY.as_bytes());
    entries
}

/// Below the first level, nomad-pack puts each dependency's name after that of the one before it.
fn list_tree(mut path: Vec<u8>, context: &Value, paths: &mut Vec<Vec<u8>>) {
    paths.push(path.clone());
    for (key, dependency) in dependencies(context) {
        path.extend([b".", key.bytes()].concat());
        list_tree(path.clone(), &dependency, paths);
    }
}

fn read(call: &mut Call<'_>, path: &str, lead: &str) -> CallResult {
    let text = folder::read(&call.state::<Surroundings>().files, path);
    let text = text.map_err(|why| format!("{lead}failed to read {path}: {why}"))?;
    reserve_text(text.len())?;
    Ok(text.into())
}
