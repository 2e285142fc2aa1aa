//! Finding one type that several can be converted to.

use crate::Type;
use crate::convert::can_convert;

/// The type that cty gives to the elements of a collection, or to the two results of a conditional.
pub(crate) fn unify(types: &[&Type]) -> Option<Type> {
    let first = *types.first()?;
    if types.iter().all(|ty| *ty == first) {
        return Some(first.clone());
    }
    let mut keywords: Vec<&str> = Vec::new();
    for ty in types.iter().filter(|ty| ***ty != Type::Any) {
        if !keywords.contains(&ty.keyword()) {
            keywords.push(ty.keyword());
        }
    }
    let has = |keyword| keywords.contains(&keyword);
    let has_any = types.contains(&&Type::Any);
    let as_collection = |collection: fn(Type) -> Type| {
        let elements: Vec<&Type> = types.iter().flat_map(|ty| ty.children()).collect();
        unify(&elements).map(collection).filter(|ty| all_convert(types, ty))
    };
    match keywords[..] {
        ["list" | "set" | "map" | "tuple" | "object"] if has_any => Some(Type::Any),
        ["list"] => as_collection(Type::list),
        ["set"] => as_collection(Type::set),
        ["map"] => as_collection(Type::map),
        ["tuple"] | ["object"] if types.iter().all(|ty| same_shape(first, ty)) => by_position(types),
        ["tuple"] => as_collection(Type::list),
        ["object"] => as_collection(Type::map),
        [_, _] if has("list") && has("tuple") && !has_any => as_collection(Type::list).or_else(|| best_of(types)),
        [_, _] if has("map") && has("object") && !has_any => as_collection(Type::map).or_else(|| best_of(types)),
        _ if has("tuple") && has("object") => None,
        _ => best_of(types),
    }
}

fn all_convert(types: &[&Type], target: &Type) -> bool {
    types.iter().all(|ty| can_convert(ty, target))
}

fn same_shape(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
        (Type::Object(a), Type::Object(b)) => a.keys().eq(b.keys()),
        _ => false,
    }
}

/// Unifies tuples or objects of one shape, part by part.
fn by_position(types: &[&Type]) -> Option<Type> {
    let rows: Vec<Vec<&Type>> = types.iter().map(|ty| ty.children()).collect();
    let column = |index: usize| unify(&rows.iter().filter_map(|row| row.get(index).copied()).collect::<Vec<_>>());
    let parts: Vec<Type> = (0..rows.first()?.len()).map(column).collect::<Option<_>>()?;
    Some(match types.first()? {
        Type::Object(fields) => Type::object(fields.keys().cloned().zip(parts)),
        _ => Type::Tuple(parts.into()),
    })
}

/// The most general of the types themselves that all the others convert to.
fn best_of(types: &[&Type]) -> Option<Type> {
    // Trying only a few of each sort keeps this linear.
    const TRIES: usize = 8;
    let by_generality = ["string", "number", "bool", "list", "tuple", "set", "map", "object", "any"];
    let of_sort = |keyword| types.iter().filter(move |ty| ty.keyword() == keyword).take(TRIES);
    by_generality.into_iter().flat_map(of_sort).find(|target| all_convert(types, target)).map(|ty| (*ty).clone())
}
