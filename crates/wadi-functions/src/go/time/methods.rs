//! `time.Time`, `time.Duration` and their kin, as templates see them.

use wadi_template::types::{INT64, STRING, UINT64};
use wadi_template::{Call, Field, Kind, Object, Str, Ty, Type, Value, functions};

use super::layout::quote;
use super::{Civil, HOUR, Location, MINUTE, MONTHS, RFC3339_NANO, SECOND, Time, WEEKDAYS, ZERO_UNIX};
use super::{format_duration, round_duration};

pub static TIME: Type = Type::new("time.Time", Kind::Struct(&TIME_FIELDS))
    .package("time")
    .methods(TIME_METHODS)
    .stringer(|time| Time::of(time).format(b"2006-01-02 15:04:05.999999999 -0700 MST").into())
    .go_stringer(|time| Time::of(time).go_syntax().into())
    .marshal_text(|time| Time::of(time).format(RFC3339_NANO).into());
static TIME_FIELDS: [Field; 3] =
    [Field::new("wall", &UINT64), Field::new("ext", &INT64), Field::new("loc", &LOCATION_POINTER)];

pub static DURATION: Type = Type::new("time.Duration", Kind::Int("int64"))
    .package("time")
    .methods(DURATION_METHODS)
    .stringer(|duration| format_duration(count(duration)).into());
static MONTH: Type = Type::new("time.Month", Kind::Int("int")).stringer(|month| month_name(count(month)));
static WEEKDAY: Type =
    Type::new("time.Weekday", Kind::Int("int")).stringer(|day| WEEKDAYS[count(day).rem_euclid(7) as usize].into());

static LOCATION: Type = Type::new("time.Location", Kind::Struct(&[Field::new("name", &STRING)]));
static LOCATION_POINTER: Type = Type::new("*time.Location", Kind::Pointer(&LOCATION))
    .stringer(|location| location.as_object().map_or("UTC", Location::name).into());

fn count(value: &Value) -> i64 {
    value.as_int().unwrap_or_default()
}

fn month_name(month: i64) -> Str {
    if (1..=12).contains(&month) { MONTHS[month as usize - 1].into() } else { format!("%!Month({month})").into() }
}

impl Location {
    fn name(&self) -> &str {
        match self {
            Self::Utc | Self::Local => "UTC",
            Self::Fixed(name, _) => name,
        }
    }

    fn to_value(&self) -> Value {
        Value::pointer(&LOCATION_POINTER, Value::object(self.clone()))
    }
}

impl Object for Location {
    fn ty(&self) -> Ty {
        &LOCATION
    }

    fn field(&self, _: usize) -> Value {
        self.name().into()
    }
}

impl Object for Time {
    fn ty(&self) -> Ty {
        &TIME
    }

    fn field(&self, index: usize) -> Value {
        match (index, &self.location) {
            (0, _) => Value::uint64(self.nanosecond.into()),
            (1, _) => Value::int64(self.unix.wrapping_sub(ZERO_UNIX)),
            (_, Location::Utc) => Value::zero(&LOCATION_POINTER),
            (_, location) => location.to_value(),
        }
    }
}

impl Time {
    /// The time that a `time.Time` value holds. `Value::zero` makes one that holds none.
    pub fn of(value: &Value) -> Self {
        value.as_object().cloned().unwrap_or(Self::ZERO)
    }

    pub fn into_value(self) -> Value {
        Value::object(self)
    }

    fn go_syntax(&self) -> String {
        let Civil { year, month, day, hour, minute, second } = self.civil();
        let (month, nanosecond) = (month_name(month), self.nanosecond);
        let location = match &self.location {
            Location::Fixed(name, _) => format!("Location({})", quote(name.as_bytes())),
            Location::Utc => "UTC".into(),
            Location::Local => "Local".into(),
        };
        format!("time.Date({year}, time.{month}, {day}, {hour}, {minute}, {second}, {nanosecond}, time.{location})")
    }

    fn units_since_epoch(&self, nanoseconds: i128) -> Value {
        Value::int64(self.instant().div_euclid(nanoseconds) as i64)
    }
}

fn this(call: &Call<'_>) -> Time {
    Time::of(call.receiver())
}

functions! {
    static TIME_METHODS;

    /// The time a duration later.
    "Add"(call, duration: DURATION) -> TIME { Ok(this(call).add(count(duration)).into_value()) }
    /// The time so many years, months and days later.
    "AddDate"(call, years: int, months: int, days: int) -> TIME { Ok(this(call).add_date(years, months, days).into_value()) }
    /// Whether it is later than the other time.
    "After"(call, other: TIME) -> bool { Ok((this(call).since(&Time::of(other)) > 0).into()) }
    /// Whether it is earlier than the other time.
    "Before"(call, other: TIME) -> bool { Ok((this(call).since(&Time::of(other)) < 0).into()) }
    /// -1 if it is earlier than the other time, 1 if later, else 0.
    "Compare"(call, other: TIME) -> int { Ok(Value::int(this(call).since(&Time::of(other)).signum())) }
    /// The day of the month.
    "Day"(call) -> int { Ok(Value::int(this(call).civil().day)) }
    /// Whether both are the same instant.
    "Equal"(call, other: TIME) -> bool { Ok((this(call).since(&Time::of(other)) == 0).into()) }
    /// The time in a layout that shows how `Mon Jan 2 15:04:05 MST 2006` would look.
    "Format"(call, layout: string) -> string { this(call).format_within(layout, call) }
    /// The time as Go source.
    "GoString"(call) -> string { Ok(this(call).go_syntax().into()) }
    /// The hour, from 0 to 23.
    "Hour"(call) -> int { Ok(Value::int(this(call).civil().hour)) }
    /// The same instant in another zone.
    "In"(call, location: LOCATION_POINTER) -> TIME {
        let location = location.as_object().cloned().ok_or("time: missing Location in call to Time.In")?;
        Ok(this(call).in_location(location).into_value())
    }
    /// Whether it is the zero time, the start of the year 1.
    "IsZero"(call) -> bool { Ok((this(call).since(&Time::ZERO) == 0).into()) }
    /// The same instant in the local zone.
    "Local"(call) -> TIME { Ok(this(call).in_location(Location::Local).into_value()) }
    /// The time's zone.
    "Location"(call) -> LOCATION_POINTER { Ok(this(call).location.to_value()) }
    /// The minute of the hour.
    "Minute"(call) -> int { Ok(Value::int(this(call).civil().minute)) }
    /// The month, which prints as its name.
    "Month"(call) -> MONTH { Ok(Value::Int(this(call).civil().month, &MONTH)) }
    /// The nanosecond of the second.
    "Nanosecond"(call) -> int { Ok(Value::int(this(call).nanosecond.into())) }
    /// The nearest multiple of a duration.
    "Round"(call, unit: DURATION) -> TIME {
        let past = this(call).past_multiple(count(unit));
        Ok(this(call).add(round_duration(past, count(unit)) - past).into_value())
    }
    /// The second of the minute.
    "Second"(call) -> int { Ok(Value::int(this(call).civil().second)) }
    /// The duration since an earlier time.
    "Sub"(call, earlier: TIME) -> DURATION { Ok(Value::Int(this(call).since(&Time::of(earlier)), &DURATION)) }
    /// The last multiple of a duration.
    "Truncate"(call, unit: DURATION) -> TIME { Ok(this(call).add(-this(call).past_multiple(count(unit))).into_value()) }
    /// The same instant in UTC.
    "UTC"(call) -> TIME { Ok(this(call).in_location(Location::Utc).into_value()) }
    /// Seconds since 1970.
    "Unix"(call) -> int64 { Ok(Value::int64(this(call).unix)) }
    /// Microseconds since 1970.
    "UnixMicro"(call) -> int64 { Ok(this(call).units_since_epoch(1_000)) }
    /// Milliseconds since 1970.
    "UnixMilli"(call) -> int64 { Ok(this(call).units_since_epoch(1_000_000)) }
    /// Nanoseconds since 1970.
    "UnixNano"(call) -> int64 { Ok(this(call).units_since_epoch(1)) }
    /// The day of the week, which prints as its name.
    "Weekday"(call) -> WEEKDAY { Ok(Value::Int(this(call).weekday(), &WEEKDAY)) }
    /// The year.
    "Year"(call) -> int { Ok(Value::int(this(call).civil().year)) }
    /// The day of the year, from 1.
    "YearDay"(call) -> int { Ok(Value::int(this(call).year_day())) }
}

impl Time {
    /// Formats for a template, which pays for the layout's fields.
    pub(crate) fn format_within(&self, layout: &[u8], call: &mut Call<'_>) -> wadi_template::CallResult {
        call.spend(10 * layout.len() as u64)?;
        Ok(self.format(layout).into())
    }
}

fn in_units(call: &Call<'_>, unit: i64) -> Value {
    let duration = count(call.receiver());
    ((duration / unit) as f64 + (duration % unit) as f64 / unit as f64).into()
}

functions! {
    static DURATION_METHODS;

    /// The duration without its sign.
    "Abs"(call) -> DURATION { Ok(Value::Int(count(call.receiver()).saturating_abs(), &DURATION)) }
    /// The duration in hours.
    "Hours"(call) -> float64 { Ok(in_units(call, HOUR)) }
    /// The duration in whole microseconds.
    "Microseconds"(call) -> int64 { Ok(Value::int64(count(call.receiver()) / 1_000)) }
    /// The duration in whole milliseconds.
    "Milliseconds"(call) -> int64 { Ok(Value::int64(count(call.receiver()) / 1_000_000)) }
    /// The duration in minutes.
    "Minutes"(call) -> float64 { Ok(in_units(call, MINUTE)) }
    /// The duration in nanoseconds.
    "Nanoseconds"(call) -> int64 { Ok(Value::int64(count(call.receiver()))) }
    /// The nearest multiple of another duration.
    "Round"(call, unit: DURATION) -> DURATION { Ok(Value::Int(round_duration(count(call.receiver()), count(unit)), &DURATION)) }
    /// The duration in seconds.
    "Seconds"(call) -> float64 { Ok(in_units(call, SECOND)) }
    /// The next multiple of another duration towards zero.
    "Truncate"(call, unit: DURATION) -> DURATION {
        let duration = count(call.receiver());
        Ok(Value::Int(duration - duration % count(unit).max(1), &DURATION))
    }
}
