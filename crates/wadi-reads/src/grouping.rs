//! Functions that regroup what was read.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use wadi_functions::helpers::explode_into;
use wadi_template::strconv::{NumError, parse_int, runes};
use wadi_template::types::{DICT, INT, LIST, STRING};
use wadi_template::{CallError, Kind, Map, Str, Ty, Type, Value, functions, limits};

use crate::consul::keys::{KEY_PAIR_POINTER, KEY_PAIRS, KeyPair};
use crate::consul::service_types::{CATALOG_SNIPPETS, HEALTH_SERVICES};
use crate::go::items;
use crate::nomad::services::{NOMAD_SERVICES, NOMAD_SNIPPETS};

static PAIRS_BY_KEY: Type = Type::new("map[string]*dependency.KeyPair", Kind::Map(&STRING, &KEY_PAIR_POINTER));
static PAIRS_BY_FOLDER: Type =
    Type::new("map[string]map[string]*dependency.KeyPair", Kind::Map(&STRING, &PAIRS_BY_KEY));
static LISTS_BY_TAG: Type = Type::new("map[string][]interface {}", Kind::Map(&STRING, &LIST));
static LISTS_BY_PORT: Type = Type::new("map[int][]interface {}", Kind::Map(&INT, &LIST));
static SERVICES_BY_META: Type =
    Type::new("map[string][]*dependency.HealthService", Kind::Map(&STRING, &HEALTH_SERVICES));

/// The steps that it takes to put one item in a group.
const STEPS_PER_ITEM: u64 = 20;

functions! {
    pub(crate) static FUNCTIONS;

    /// Turns the keys of `tree` or `ls` into nested maps, split at each slash.
    #[example(
        r#"{{ tree "app" | explode | toJSON }}"#
        => r#"{"db":{"host":"db.example.com"},"name":"shop","port":"8080"}"#
    )]
    "explode"(call, pairs: KEY_PAIRS) -> dict {
        let root = Map::new(&DICT);
        for pair in items(pairs).iter().filter_map(Value::as_object::<KeyPair>) {
            explode_into(&root, pair.key(), pair.value.clone().into(), call.budget()).map_err(|error| match error {
                CallError::Failed(reason) => format!("explode: {reason}").into(),
                other => other,
            })?;
        }
        Ok(root.into())
    }

    /// Groups the keys of `tree` by their first folder, and leaves out those that lie in none.
    #[example(
        r#"{{ range $folder, $pairs := tree "app" | byKey }}{{ $folder }}: {{ $pairs.host.Value }}{{ end }}"#
        => "db: db.example.com"
    )]
    "byKey"(call, pairs: KEY_PAIRS) -> PAIRS_BY_FOLDER {
        call.spend(STEPS_PER_ITEM * items(pairs).len() as u64)?;
        let mut folders = BTreeMap::<&[u8], Map>::new();
        for pair in items(pairs).iter().filter_map(Value::as_object::<KeyPair>) {
            if let Some((folder, key)) = pair.key().split_once_str("/").filter(|(_, key)| !key.is_empty()) {
                let inner = Value::pointer(&KEY_PAIR_POINTER, Value::object(pair.with_key_length(key.len())));
                folders.entry(folder).or_insert_with(|| Map::new(&PAIRS_BY_KEY)).insert(key.into(), inner);
            }
        }
        Ok(Value::map(&PAIRS_BY_FOLDER, folders))
    }

    /// Groups the result of `service`, `services`, `nomadService` or `nomadServices` by tag.
    #[example(
        r#"{{ range $tag, $list := service "web" | byTag }}{{ $tag }}={{ len $list }} {{ end }}"#
        => "v1=1 v2=1 "
    )]
    "byTag"(call, services: any) -> LISTS_BY_TAG {
        let mut groups = BTreeMap::<Str, Vec<Value>>::new();
        let types = [&HEALTH_SERVICES, &CATALOG_SNIPPETS, &NOMAD_SERVICES, &NOMAD_SNIPPETS];
        for service in accepted("byTag", services, &types)? {
            for tag in items(&service.field("Tags")) {
                call.spend(STEPS_PER_ITEM)?;
                groups.entry(tag.bytes().into()).or_default().push(service.clone());
            }
        }
        Ok(map_of_lists(&LISTS_BY_TAG, groups))
    }

    /// Groups the result of `service` or `nomadService` by port.
    #[example(r#"{{ range $port, $list := service "web" | byPort }}{{ $port }} {{ end }}"# => "8080 8081 ")]
    "byPort"(call, services: any) -> LISTS_BY_PORT {
        let mut groups = BTreeMap::<i64, Vec<Value>>::new();
        for service in accepted("byPort", services, &[&HEALTH_SERVICES, &NOMAD_SERVICES])? {
            call.spend(STEPS_PER_ITEM)?;
            groups.entry(service.field("Port").as_int().unwrap_or_default()).or_default().push(service.clone());
        }
        Ok(map_of_lists(&LISTS_BY_PORT, groups.into_iter().map(|(port, group)| (Value::int(port), group))))
    }

    /// Groups the result of `service` by metadata: names between commas, where `name|int` sorts as a number.
    #[example(
        r#"{{ range $zone, $list := service "web" | byMeta "zone" }}{{ $zone }}={{ len $list }} {{ end }}"#
        => "a=1 b=1 "
    )]
    "byMeta"(call, names: string, services: HEALTH_SERVICES) -> SERVICES_BY_META {
        let mut groups = BTreeMap::<Vec<u8>, Vec<Value>>::new();
        for service in items(services) {
            let (meta, mut parts) = (service.field("ServiceMeta"), Vec::new());
            for name in names.split_str(",") {
                let part = meta_part(&meta, name)?;
                call.spend(STEPS_PER_ITEM + part.len() as u64)?;
                parts.push(part);
            }
            limits::reserve_text(parts.iter().map(Vec::len).sum::<usize>())?;
            groups.entry(parts.join(&b'_')).or_default().push(service.clone());
        }
        Ok(map_of_lists(&SERVICES_BY_META, groups))
    }
}

fn map_of_lists(map: Ty, groups: impl IntoIterator<Item = (impl Into<Value>, Vec<Value>)>) -> Value {
    let list = map.element().unwrap_or(map);
    Value::map(map, groups.into_iter().map(|(key, group)| (key, Value::list(list, group))))
}

fn accepted<'a>(function: &str, services: &'a Value, types: &[Ty]) -> Result<&'a [Value], CallError> {
    match services.ty() {
        Some(ty) if !types.contains(&ty) => Err(format!("{function}: wrong argument type {ty}").into()),
        _ => Ok(items(services)),
    }
}

fn meta_part(meta: &Value, name: &[u8]) -> Result<Vec<u8>, String> {
    let numeric = name.strip_suffix(b"|int");
    let value = meta.as_map().and_then(|meta| meta.get(numeric.unwrap_or(name))).filter(Value::is_true);
    let text = match (value, numeric) {
        (Some(value), None) => value.bytes().to_vec(),
        (None, None) => [b"_no_", name, b"_"].concat(),
        (value, Some(_)) => {
            let digits = value.as_ref().map_or(&b"0"[..], Value::bytes);
            let not_a_number = |error| {
                format!("cannot parse {} as number : {}", digits.as_bstr(), NumError { function: "Atoi", ..error })
            };
            format!("{:05}", parse_int(digits, 10).map_err(not_a_number)?).into()
        }
    };
    Ok(runes(&text).map(|(c, _)| if c.is_ascii_alphanumeric() || c == '-' { c as u8 } else { b'_' }).collect())
}
