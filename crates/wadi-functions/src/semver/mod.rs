//! Semantic versions, and the `semver.Version` type that templates see.

mod constraint;
mod version;

use std::cmp::Ordering;

pub(crate) use constraint::Constraint;
pub(crate) use version::Version;
use wadi_template::types::{STRING, UINT64};
use wadi_template::{Call, CallError, CallResult, Field, Kind, Object, Str, Ty, Type, Value, functions};

use crate::go::NIL_POINTER;

static VERSION: Type = Type::new("semver.Version", Kind::Struct(&FIELDS))
    .package("github.com/Masterminds/semver/v3")
    .methods(METHODS)
    .stringer(text)
    .marshal_text(text);
pub(crate) static VERSION_POINTER: Type =
    Type::new("*semver.Version", Kind::Pointer(&VERSION)).methods(POINTER_METHODS);
static FIELDS: [Field; 6] = [
    Field::new("major", &UINT64),
    Field::new("minor", &UINT64),
    Field::new("patch", &UINT64),
    Field::new("pre", &STRING),
    Field::new("metadata", &STRING),
    Field::new("original", &STRING),
];

fn text(value: &Value) -> Str {
    value.as_object().map(Version::to_string).unwrap_or_default().into()
}

impl Object for Version {
    fn ty(&self) -> Ty {
        &VERSION
    }

    fn field(&self, index: usize) -> Value {
        match index {
            0..3 => Value::uint64(self.numbers[index]),
            3 => (&self.prerelease).into(),
            4 => (&self.metadata).into(),
            _ => (&self.original).into(),
        }
    }
}

fn version_of(value: &Value) -> Result<&Version, CallError> {
    value.as_object().ok_or(NIL_POINTER.into())
}

/// The receiver, paid for by its length.
fn this<'a>(call: &mut Call<'a>) -> Result<&'a Version, CallError> {
    let version = version_of(call.receiver())?;
    call.spend(version.original.len() as u64)?;
    Ok(version)
}

fn part(call: &mut Call<'_>, index: usize) -> CallResult {
    Ok(this(call)?.field(index))
}

/// A copy of the receiver after `change`. It keeps a leading `v`.
fn changed(call: &mut Call<'_>, change: impl FnOnce(&mut Version)) -> CallResult {
    let mut version = this(call)?.clone();
    change(&mut version);
    version.original = format!("{}{version}", if version.original.starts_with('v') { "v" } else { "" });
    Ok(Value::object(version))
}

/// The next release. That of a prerelease's patch number is the prerelease's own.
fn next(call: &mut Call<'_>, place: usize) -> CallResult {
    changed(call, |version| {
        version.numbers[place] =
            version.numbers[place].wrapping_add((place < 2 || version.prerelease.is_empty()).into());
        version.numbers[place + 1..].fill(0);
        version.prerelease.clear();
        version.metadata.clear();
    })
}

fn order(call: &mut Call<'_>, other: &Value) -> Result<Ordering, CallError> {
    let (ours, theirs) = (this(call)?, version_of(other)?);
    call.spend(theirs.original.len() as u64)?;
    Ok(ours.compare(theirs))
}

functions! {
    static METHODS;

    /// The next major version.
    "IncMajor"(call) -> VERSION { next(call, 0) }
    /// The next minor version.
    "IncMinor"(call) -> VERSION { next(call, 1) }
    /// The next patch version.
    "IncPatch"(call) -> VERSION { next(call, 2) }
    /// The first number.
    "Major"(call) -> UINT64 { part(call, 0) }
    /// What follows the `+`.
    "Metadata"(call) -> string { part(call, 4) }
    /// The second number.
    "Minor"(call) -> UINT64 { part(call, 1) }
    /// The third number.
    "Patch"(call) -> UINT64 { part(call, 2) }
    /// What follows the `-`.
    "Prerelease"(call) -> string { part(call, 3) }
    /// The version with other metadata.
    "SetMetadata"(call, metadata: string) -> VERSION {
        if !metadata.iter().all(|byte| *byte == b'.' || version::is_identifier_byte(byte)) {
            return Err("Invalid Metadata string".into());
        }
        changed(call, |version| version.metadata = metadata.to_string())
    }
    /// The version with another prerelease.
    "SetPrerelease"(call, prerelease: string) -> VERSION {
        version::check_prerelease(prerelease)?;
        changed(call, |version| version.prerelease = prerelease.to_string())
    }
    /// The version as a text.
    "Value"(call) -> any { Ok(text(call.receiver()).into()) }
}

functions! {
    static POINTER_METHODS;

    /// -1 if it is older than the other version, 1 if newer, else 0.
    "Compare"(call, other: VERSION_POINTER) -> int { Ok(Value::int(order(call, other)? as i64)) }
    /// Whether both have the same precedence.
    "Equal"(call, other: VERSION_POINTER) -> bool { Ok(order(call, other).is_ok_and(Ordering::is_eq).into()) }
    /// Whether it is newer than the other version.
    "GreaterThan"(call, other: VERSION_POINTER) -> bool { Ok(order(call, other)?.is_gt().into()) }
    /// Whether it is at least the other version.
    "GreaterThanEqual"(call, other: VERSION_POINTER) -> bool { Ok(order(call, other)?.is_ge().into()) }
    /// Whether it is older than the other version.
    "LessThan"(call, other: VERSION_POINTER) -> bool { Ok(order(call, other)?.is_lt().into()) }
    /// Whether it is at most the other version.
    "LessThanEqual"(call, other: VERSION_POINTER) -> bool { Ok(order(call, other)?.is_le().into()) }
    /// The text that it was read from.
    "Original"(call) -> string { part(call, 5) }
}
