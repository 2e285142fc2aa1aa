//! Helpers that turn text into values, and values into text.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE, Engine};
use wadi_template::types::{DICT, UINT64};
use wadi_template::{Call, CallError, CallResult, Map, Value, functions, strconv};

use crate::crypto::{hex, hex_digest, hmac_sha256};
use crate::formats::spew;
use crate::in_context;
use crate::json::Style;
use crate::strings::trim_space;
use crate::{encoding, json, toml, yaml};

functions! {
    pub(super) static FUNCTIONS;

    /// Decodes base64, which must have its padding.
    #[example(r#"{{ "d2FkaQ==" | base64Decode }}"# => "wadi")]
    "base64Decode"(call, text: string) -> string {
        call.spend(text.len() as u64 / 2)?;
        Ok(encoding::base64_decode(text).map_err(in_context("base64Decode"))?.into())
    }

    /// Encodes as base64.
    #[example(r#"{{ "wadi" | base64Encode }}"# => "d2FkaQ==")]
    "base64Encode"(_, text: string) -> string {
        Ok(BASE64_STANDARD.encode(text).into())
    }

    /// Decodes base64 in the alphabet for URLs, which must have its padding.
    #[example(r#"{{ "Pz8_" | base64URLDecode }}"# => "???")]
    "base64URLDecode"(call, text: string) -> string {
        call.spend(text.len() as u64 / 2)?;
        Ok(encoding::base64_url_decode(text).map_err(in_context("base64URLDecode"))?.into())
    }

    /// Encodes as base64 in the alphabet for URLs.
    #[example(r#"{{ "???" | base64URLEncode }}"# => "Pz8_")]
    "base64URLEncode"(_, text: string) -> string {
        Ok(BASE64_URL_SAFE.encode(text).into())
    }

    /// The HMAC-SHA256 of a message, in hexadecimal. What is piped in is the key.
    #[example(r#"{{ "two" | hmacSHA256Hex "one" }}"# => "9057e0f2d416606bb2581c64ee626619690b16f4f7e1e16bea4b91aa1dadda08")]
    "hmacSHA256Hex"(call, message: string, key: string) -> string {
        call.spend(300 + (message.len() + key.len()) as u64)?;
        Ok(hex(&hmac_sha256(key, message)).into())
    }

    /// The MD5 hash, in hexadecimal.
    #[example(r#"{{ "héllo" | md5sum }}"# => "be50e8478cf24ff3595bc7307fb91b50")]
    "md5sum"(call, text: string) -> string {
        hex_digest::<md5::Md5>(call, text)
    }

    /// Reads `true`, `false`, `1`, `0`, `t` or `f`. An empty text is false.
    #[example(r#"{{ if "1" | parseBool }}on{{ end }}"# => "on")]
    "parseBool"(_, text: string) -> bool {
        Ok(strconv::parse_bool(or_zero(text)).map_err(in_context("parseBool"))?.into())
    }

    /// Reads a number with a fraction. An empty text is 0.
    #[example(r#"{{ "0.75" | parseFloat | multiply 2 }}"# => "1.5")]
    "parseFloat"(_, text: string) -> float64 {
        Ok(strconv::parse_float(or_zero(text)).map_err(in_context("parseFloat"))?.into())
    }

    /// Reads a decimal integer. An empty text is 0.
    #[example(r#"{{ "8080" | parseInt | add 1 }}"# => "8081")]
    "parseInt"(_, text: string) -> int64 {
        Ok(Value::int64(parse_int(text)?))
    }

    /// Reads JSON, in which every number becomes a `float64`. An empty text is an empty map.
    #[example(r#"{{ (parseJSON `{"port": 80}`).port }}"# => "80")]
    "parseJSON"(call, text: string) -> any {
        if text.is_empty() { Ok(Map::new(&DICT).into()) } else { json::parse(text, call.budget()) }
    }

    /// Reads a decimal integer without a sign. An empty text is 0.
    #[example(r#"{{ "443" | parseUint }}"# => "443")]
    "parseUint"(_, text: string) -> UINT64 {
        Ok(Value::uint64(strconv::parse_uint(or_zero(text), 10).map_err(in_context("parseUint"))?))
    }

    /// Reads YAML 1.1. Its maps have keys of any type, which `toJSON` refuses.
    #[example(r#"{{ (parseYAML "db: {port: 5432}").db.port }}"# => "5432")]
    "parseYAML"(call, text: string) -> any {
        if text.is_empty() { Ok(Map::new(&DICT).into()) } else { yaml::parse(text, call.budget()) }
    }

    /// The SHA-256 hash, in hexadecimal.
    #[example(r#"{{ "" | sha256Hex }}"# => "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")]
    "sha256Hex"(call, text: string) -> string {
        hex_digest::<sha2::Sha256>(call, text)
    }

    /// Dumps values to the client's standard output, and renders nothing. To see them, use `spew_sdump`.
    #[example("[{{ spew_dump 1 }}]" => "[]")]
    "spew_dump"(_; _values: ...any) -> string {
        Ok("".into())
    }

    /// Prints to the client's standard output, and renders nothing. To see the text, use `spew_sprintf`.
    #[example(r#"[{{ spew_printf "%v" 1 }}]"# => "[]")]
    "spew_printf"(_, _format: string; _values: ...any) -> string {
        Ok("".into())
    }

    /// Values with their Go types, in depth, for debugging.
    #[example(r#"{{ spew_sdump "80" }}"# => "(string) (len=2) \"80\"\n")]
    "spew_sdump"(call; values: ...any) -> string {
        Ok(spew::dump(values, &spew::Config::default(), call.budget())?.into())
    }

    /// Like `printf`, but `%v` follows pointers and `%#v` shows types.
    #[example(r#"{{ spew_sprintf "%#v" 80 }}"# => "(int)80")]
    "spew_sprintf"(call, format: string; values: ...any) -> string {
        Ok(spew::sprintf(format, values, &spew::Config::default(), call.budget())?.into())
    }

    /// A value as JSON, with `<`, `>` and `&` escaped.
    #[example(r#"{{ "a,b" | split "," | toJSON }}"# => r#"["a","b"]"#)]
    "toJSON"(call, value: any) -> string {
        to_json(call, "toJSON", value, Style::COMPACT)
    }

    /// A value as indented JSON.
    #[example(r#"{{ parseJSON `{"a":1}` | toJSONPretty }}"# => "{\n  \"a\": 1\n}")]
    "toJSONPretty"(call, value: any) -> string {
        to_json(call, "toJSONPretty", value, Style::PRETTY)
    }

    /// A map as TOML.
    #[example(r#"{{ parseJSON `{"db":{"host":"a"}}` | toTOML }}"# => "[db]\n  host = \"a\"")]
    "toTOML"(call, value: any) -> string {
        Ok(trim_space(&toml::write(value, call.budget())?).into())
    }

    /// A value as JSON, with `<`, `>` and `&` left as they are.
    #[example(r#"{{ "a&b" | toUnescapedJSON }}"# => r#""a&b""#)]
    "toUnescapedJSON"(call, value: any) -> string {
        to_json(call, "toUnescapedJSON", value, Style::COMPACT.unescaped())
    }

    /// A value as indented JSON, with `<`, `>` and `&` left as they are.
    #[example(r#"{{ "a&b" | split "," | toUnescapedJSONPretty }}"# => "[\n  \"a&b\"\n]")]
    "toUnescapedJSONPretty"(call, value: any) -> string {
        to_json(call, "toUnescapedJSONPretty", value, Style::PRETTY.unescaped())
    }

    /// A value as YAML, with no line break at its end.
    #[example(r#"{{ parseJSON `{"hosts":["a","b"]}` | toYAML }}"# => "hosts:\n- a\n- b")]
    "toYAML"(call, value: any) -> string {
        Ok(trim_space(&yaml::write(value, call.budget())?).into())
    }
}

/// A key that is not yet fetched is empty, so the parsers take an empty text for zero.
fn or_zero(text: &[u8]) -> &[u8] {
    if text.is_empty() { b"0" } else { text }
}

pub(super) fn parse_int(text: &[u8]) -> Result<i64, CallError> {
    strconv::parse_int(or_zero(text), 10).map_err(in_context("parseInt"))
}

fn to_json(call: &mut Call<'_>, name: &'static str, value: &Value, style: Style) -> CallResult {
    Ok(json::write(value, style, call.budget()).map_err(in_context(name))?.into())
}
