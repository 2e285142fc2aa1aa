//! The rules of `artifact` blocks.

use crate::field::{Field, Name};
use crate::path::leaves_allocation;
use crate::review::{Review, rules};
use crate::{Section, references};

/// With the number of hexadecimal digits in each.
const HASHES: [(&str, usize); 4] = [("md5", 32), ("sha1", 40), ("sha256", 64), ("sha512", 128)];

pub(super) fn check_all(review: &mut Review, task: &Section) {
    for (artifact, position) in task.children("artifact").zip(1..) {
        review.list(format_args!("Artifact {position} validation failed: "), &|review| check(review, artifact));
    }
}

fn check(review: &mut Review, artifact: &Section) {
    let [source, mode, destination] = artifact.fields(["source", "mode", "destination"]);
    rules! { review, Artifact:
        source.is_empty() => [source], "source must be specified", "`source` is the address to download.";
        !mode.is_empty_or_choice() => [mode], "invalid artifact mode {mode:?}; must be one of: any, file, dir",
            "`mode` says whether the destination is a file or a folder.",
            choose(&mode), set(&mode, if mode.text().starts_with("dir") { "dir" } else { "" });
        leaves_allocation(destination.text()) => [destination], "destination escapes allocation directory",
            "The destination counts from the task's folder, and has to stay inside the allocation.";
    }
    let checksum = artifact.layers("options").field("checksum");
    if checksum.is_written() && references(checksum.text()).next().is_none() {
        review.first(format_args!(""), &|review| check_checksum(review, &checksum));
    }
}

fn check_checksum(review: &mut Review, field: &Field) {
    let whole = Name(field.text().trim());
    let (hash, digits) = whole.0.split_once(':').unwrap_or(("", whole.0));
    let by_length = HASHES.iter().find(|(_, length)| *length == digits.len());
    let mended = by_length.map(|(hash, _)| format!("{hash}:{digits}")).unwrap_or_default();
    let length = HASHES.iter().find(|(known, _)| *known == hash).map_or(0, |(_, length)| *length);
    let stray = digits.bytes().find(|byte| !byte.is_ascii_hexdigit());
    let (code, character) = (stray.unwrap_or(0), char::from(stray.unwrap_or(0)));
    rules! { review, Artifact:
        whole.0.is_empty() => [field], "checksum value cannot be empty", "Give a checksum, or leave it out.", remove(field);
        whole.0.matches(':').count() != 1 => [field], "checksum must be given as \"type:value\"; got {whole:?}",
            "The digits come after the name of the hash, as in `sha256:…`.", set(field, &mended);
        stray.is_some() => [field], "invalid checksum: encoding/hex: invalid byte: U+{code:04X} '{character}'",
            "After the name of the hash there are only hexadecimal digits.";
        digits.len() % 2 == 1 => [field], "invalid checksum: encoding/hex: odd length hex string",
            "A digit is missing, or there is one too many.";
        length == 0 => [field], "unsupported checksum type: {hash}",
            "The hashes are `md5`, `sha1`, `sha256` and `sha512`.", set(field, &mended);
        digits.len() != length => [field], "invalid {hash} checksum: {digits}",
            "A checksum of this type has {length} digits.", set(field, &mended);
    }
}
