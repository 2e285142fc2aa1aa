//! Sprig's encodings. Those without `must` hide their errors.

use base64::prelude::{BASE64_STANDARD, Engine};
use wadi_template::{Call, CallError, CallResult, Value, functions};

use crate::encoding::{BASE32, base32_decode, base64_decode};
use crate::json::{self, Style};

functions! {
    pub(super) static FUNCTIONS;

    /// Decodes base32. On bad input, the error's text is the result.
    #[example(r#"{{ "O5QWI2I=" | sprig_b32dec }}"# => "wadi")]
    "b32dec"(call, text: string) -> string { decoded_or_error(call, text, base32_decode) }

    /// Encodes as base32.
    #[example(r#"{{ "wadi" | sprig_b32enc }}"# => "O5QWI2I=")]
    "b32enc"(_, text: string) -> string { Ok(base32::encode(BASE32, text).into()) }

    /// Decodes base64. On bad input, the error's text is the result.
    #[example(r#"{{ "d2FkaQ==" | sprig_b64dec }}"# => "wadi")]
    "b64dec"(call, text: string) -> string { decoded_or_error(call, text, base64_decode) }

    /// Encodes as base64.
    #[example(r#"{{ "wadi" | sprig_b64enc }}"# => "d2FkaQ==")]
    "b64enc"(_, text: string) -> string { Ok(BASE64_STANDARD.encode(text).into()) }

    /// Reads JSON. Bad JSON gives nil.
    #[example(r#"{{ (sprig_fromJson `{"port": 80}`).port }}"# => "80")]
    "fromJson"(call, text: string) -> any {
        call.spend(40)?;
        or_else(json::parse(text, call.budget()), Value::Nil)
    }

    /// Reads JSON. Bad JSON is an error.
    #[example(r#"{{ sprig_mustFromJson "[1, 2]" }}"# => "[1 2]")]
    "mustFromJson"(call, text: string) -> any { json::parse(text, call.budget()) }

    /// A value as JSON, or an error if it has no such form.
    #[example(r#"{{ sprig_list "a" 1 | sprig_mustToJson }}"# => r#"["a",1]"#)]
    "mustToJson"(call, value: any) -> string { to_json(call, value, Style::COMPACT) }

    /// A value as indented JSON, or an error if it has no such form.
    #[example("{{ sprig_list 1 | sprig_mustToPrettyJson }}" => "[\n  1\n]")]
    "mustToPrettyJson"(call, value: any) -> string { to_json(call, value, Style::PRETTY) }

    /// The same as `toRawJson`.
    #[example(r#"{{ "a&b" | sprig_mustToRawJson }}"# => r#""a&b""#)]
    "mustToRawJson"(call, value: any) -> string { to_json(call, value, Style::COMPACT.unescaped()) }

    /// A value as JSON, or an empty text if it has no such form.
    #[example(r#"{{ sprig_dict "port" 80 | sprig_toJson }}"# => r#"{"port":80}"#)]
    "toJson"(call, value: any) -> string { or_else(to_json(call, value, Style::COMPACT), "".into()) }

    /// A value as indented JSON, or an empty text if it has no such form.
    #[example(r#"{{ sprig_dict "port" 80 | sprig_toPrettyJson }}"# => "{\n  \"port\": 80\n}")]
    "toPrettyJson"(call, value: any) -> string { or_else(to_json(call, value, Style::PRETTY), "".into()) }

    /// A value as JSON, with `<`, `>` and `&` left as they are.
    #[example(r#"{{ "a&b" | sprig_toRawJson }}"# => r#""a&b""#)]
    "toRawJson"(call, value: any) -> string { to_json(call, value, Style::COMPACT.unescaped()) }
}

fn decoded_or_error(call: &mut Call<'_>, text: &[u8], decode: fn(&[u8]) -> Result<Vec<u8>, String>) -> CallResult {
    call.spend(text.len() as u64 / 2)?;
    Ok(decode(text).unwrap_or_else(String::into_bytes).into())
}

fn to_json(call: &mut Call<'_>, value: &Value, style: Style) -> CallResult {
    Ok(json::write(value, style, call.budget())?.into())
}

/// Hides Go's errors, but not Wadi's own limits.
fn or_else(result: CallResult, fallback: Value) -> CallResult {
    if let Err(CallError::Failed(_)) = result { Ok(fallback) } else { result }
}
