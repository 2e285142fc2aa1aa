//! Sprig's functions for times and durations. The local zone is UTC.

use wadi_template::types::{INT, INT32, INT64, STRING};
use wadi_template::{Call, CallResult, Limit, Value, functions};

use super::numbers::parse_saturating;
use crate::Host;
use crate::rare::Request;
use crate::time::{HOUR, Location, MINUTE, SECOND, TIME, Time, format_duration, parse_duration, round_duration};

const DAY: i64 = 24 * HOUR;
const HTML_DATE: &[u8] = b"2006-01-02";

functions! {
    pub(super) static FUNCTIONS;

    /// How long ago a time was, to the second.
    #[example(r#"{{ sprig_toDate "2006-01-02" "2025-12-31" | sprig_ago }}"# => "24h0m0s")]
    "ago"(call, time: any) -> string {
        let elapsed = now(call).since(&time_of(call, time));
        duration_text(call, round_duration(elapsed, SECOND))
    }

    /// Seconds as a duration. They must be a text or an `int64`: a plain `int` counts as 0.
    #[example(r#"{{ "5400" | sprig_duration }}"# => "1h30m0s")]
    "duration"(call, seconds: any) -> string {
        let seconds = if seconds.is(&STRING) { parse_saturating(seconds.bytes()) } else { exact_int64(seconds) };
        duration_text(call, seconds.wrapping_mul(SECOND))
    }

    /// A duration, or the time since a time, in its largest unit alone.
    #[example(r#"{{ "2h10m" | sprig_durationRound }}"# => "2h")]
    "durationRound"(call, duration: any) -> string {
        let size = match duration {
            _ if duration.is(&STRING) => read_duration(call, duration.bytes())?.unwrap_or(0),
            _ if duration.is(&TIME) => now(call).since(&Time::of(duration)),
            _ => exact_int64(duration),
        }
        .saturating_abs();
        let units = [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s")];
        let (count, name) = units.iter().find(|(unit, _)| size > *unit).map_or((0, "s"), |(unit, name)| (size / unit, *name));
        Ok(format!("{count}{name}").into())
    }

    /// Moves a time by a duration such as `-90m`. A bad duration is an error.
    #[example(r#"{{ sprig_toDate "2006" "2031" | sprig_mustDateModify "36h" }}"# => "2031-01-02 12:00:00 +0000 UTC")]
    "mustDateModify"(call, duration: string, time: TIME) -> TIME { moved(time, read_duration(call, duration)??) }

    /// Reads a time by a Go layout. A text that does not fit is an error.
    #[example(r#"{{ (sprig_mustToDate "02/01/2006" "29/02/2028").Weekday }}"# => "Tuesday")]
    "mustToDate"(call, layout: string, text: string) -> TIME { Ok(parse(call, layout, text)??.into_value()) }

    /// An older name of `mustDateModify`.
    #[example(r#"{{ sprig_toDate "2006" "2031" | sprig_must_date_modify "-90m" }}"# => "2030-12-31 22:30:00 +0000 UTC")]
    "must_date_modify"(call, duration: string, time: TIME) -> TIME { moved(time, read_duration(call, duration)??) }

    /// Reads a time by a Go layout. A text that does not fit gives the year 1.
    #[example(r#"{{ (sprig_toDate "2006-01-02" "2031-07-19").Format "Jan 2" }}"# => "Jul 19")]
    "toDate"(call, layout: string, text: string) -> TIME {
        Ok(parse(call, layout, text)?.unwrap_or(Time::ZERO).into_value())
    }

    /// A time's seconds since 1970, as a text.
    #[example(r#"{{ sprig_toDate "2006-01-02" "2031-07-19" | sprig_unixEpoch }}"# => "1942185600")]
    "unixEpoch"(_, time: TIME) -> string { Ok(Time::of(time).unix.to_string().into()) }
}

functions! {
    pub(super) static UNREPEATABLE;

    /// A time, or seconds since 1970, in a Go layout.
    #[example(r#"{{ now | date "2006-01-02" }}"# => "2026-01-01")]
    "date"(call, layout: string, time: any) -> string { format_in(call, layout, time, b"") }

    /// Like `date`, in a named time zone.
    #[example(r#"{{ dateInZone "15:04 MST" now "Europe/Paris" }}"# => "01:00 CET")]
    "dateInZone"(call, layout: string, time: any, zone: string) -> string { format_in(call, layout, time, zone) }

    /// Moves a time by a duration such as `-90m`. A bad duration leaves it as it is.
    #[example(r#"{{ now | dateModify "36h" | date "Jan 2" }}"# => "Jan 2")]
    "dateModify"(call, duration: string, time: TIME) -> TIME { moved(time, read_duration(call, duration)?.unwrap_or(0)) }

    /// An older name of `dateInZone`.
    #[example(r#"{{ date_in_zone "15:04" now "Asia/Tokyo" }}"# => "09:00")]
    "date_in_zone"(call, layout: string, time: any, zone: string) -> string { format_in(call, layout, time, zone) }

    /// An older name of `dateModify`.
    #[example(r#"{{ now | date_modify "-1h" | date "2006" }}"# => "2025")]
    "date_modify"(call, duration: string, time: TIME) -> TIME { moved(time, read_duration(call, duration)?.unwrap_or(0)) }

    /// A time's date, as an HTML date field takes it.
    #[example("{{ now | htmlDate }}" => "2026-01-01")]
    "htmlDate"(call, time: any) -> string { format_in(call, HTML_DATE, time, b"") }

    /// Like `htmlDate`, in a named time zone.
    #[example(r#"{{ htmlDateInZone now "America/Chicago" }}"# => "2025-12-31")]
    "htmlDateInZone"(call, time: any, zone: string) -> string { format_in(call, HTML_DATE, time, zone) }

    /// The time now, which the scenario's `clock` sets.
    #[example("{{ now.Year }}" => "2026")]
    "now"(call) -> TIME { Ok(now(call).into_value()) }
}

fn now(call: &mut Call<'_>) -> Time {
    call.state::<Host>().now.clone()
}

fn duration_text(call: &mut Call<'_>, nanoseconds: i64) -> CallResult {
    call.spend(40)?;
    Ok(format_duration(nanoseconds).into())
}

fn exact_int64(value: &Value) -> i64 {
    value.as_int().filter(|_| value.is(&INT64)).unwrap_or(0)
}

/// What is neither a time nor seconds since 1970 stands for now.
fn time_of(call: &mut Call<'_>, value: &Value) -> Time {
    match value {
        Value::Int(seconds, ty) if [&INT, &INT32, &INT64].contains(ty) => Time::from_unix(*seconds, 0),
        _ if value.indirect().is(&TIME) => Time::of(value),
        _ => now(call),
    }
}

fn moved(time: &Value, duration: i64) -> CallResult {
    Ok(Time::of(time).add(duration).into_value())
}

fn read_duration(call: &mut Call<'_>, text: &[u8]) -> Result<Result<i64, String>, Limit> {
    call.spend(4 * text.len() as u64)?;
    Ok(parse_duration(text))
}

/// The outer error is Wadi's, and the inner one Go's.
fn parse(call: &mut Call<'_>, layout: &[u8], text: &[u8]) -> Result<Result<Time, String>, Limit> {
    call.spend(10 * (layout.len() + text.len()) as u64)?;
    Ok(Time::parse(layout, text, Location::Local))
}

fn format_in(call: &mut Call<'_>, layout: &[u8], time: &Value, zone: &[u8]) -> CallResult {
    let time = time_of(call, time);
    let location = match zone {
        b"" | b"UTC" | b"Local" => Location::Utc,
        _ => {
            call.spend(2_000 + zone.len() as u64)?;
            let found: Option<_> = Request::Zone { name: &String::from_utf8_lossy(zone), unix: time.unix }.ask()?;
            // Sprig takes an unknown name for UTC.
            found.map_or(Location::Utc, |(abbreviation, offset)| Location::Fixed(abbreviation, offset))
        }
    };
    time.in_location(location).format_within(layout, call)
}
