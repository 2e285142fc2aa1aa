//! Go's `time` package: instants, layouts and durations, and the types that templates see of them.

mod duration;
mod layout;
mod methods;
mod parse;

pub(crate) use duration::{HOUR, MINUTE, SECOND, round_duration};
pub use duration::{format_duration, parse_duration};
pub use methods::{DURATION, TIME};

pub const RFC3339: &[u8] = b"2006-01-02T15:04:05Z07:00";
pub const RFC3339_NANO: &[u8] = b"2006-01-02T15:04:05.999999999Z07:00";

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const DAY_SECONDS: i64 = 86_400;
const DAYS_IN_400_YEARS: i64 = 146_097;
/// From 1 March of the year 0 to the Unix epoch. Years that start in March have their leap day last.
const EPOCH_DAY: i64 = 719_468;
/// Go's zero time, the start of the year 1.
const ZERO_UNIX: i64 = -62_135_596_800;

/// A zone as Go knows it. A task's local zone is UTC, but Go tells the two apart.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    Utc,
    Local,
    /// An abbreviation, which may be empty, and seconds east of UTC.
    Fixed(String, i32),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Time {
    pub unix: i64,
    pub nanosecond: u32,
    pub location: Location,
}

/// A date and a time of day, in no zone. Templates can reach years that calendar libraries refuse.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Civil {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

impl Civil {
    fn at(seconds: i64) -> Self {
        let (days, time) = (seconds.div_euclid(DAY_SECONDS) + EPOCH_DAY, seconds.rem_euclid(DAY_SECONDS));
        let (era, day) = (days.div_euclid(DAYS_IN_400_YEARS), days.rem_euclid(DAYS_IN_400_YEARS));
        let year = (day - day / 1460 + day / 36_524 - day / 146_096) / 365;
        let day = day - (365 * year + year / 4 - year / 100);
        let from_march = (5 * day + 2) / 153;
        Self {
            year: era * 400 + year + i64::from(from_march >= 10),
            month: (from_march + 2) % 12 + 1,
            day: day - (153 * from_march + 2) / 5 + 1,
            hour: time / 3600,
            minute: time / 60 % 60,
            second: time % 60,
        }
    }

    /// Seconds since the epoch. A month or day out of range carries over, and the sum wraps as Go's does.
    fn seconds(self) -> i64 {
        let months = i128::from(self.year) * 12 + i128::from(self.month) - 3;
        let (year, from_march) = (months.div_euclid(12), months.rem_euclid(12));
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        let days = year * 365 + leap_days + (153 * from_march + 2) / 5 + i128::from(self.day) - 1;
        let time = self.hour * 3600 + self.minute * 60 + self.second;
        ((days - i128::from(EPOCH_DAY)) * i128::from(DAY_SECONDS) + i128::from(time)) as i64
    }

    fn normalized(self) -> Self {
        Self::at(self.seconds())
    }
}

impl Time {
    pub const ZERO: Self = Self { unix: ZERO_UNIX, nanosecond: 0, location: Location::Utc };

    /// `time.Unix`, which is in the local zone.
    pub fn from_unix(unix: i64, nanosecond: u32) -> Self {
        Self { unix, nanosecond, location: Location::Local }
    }

    pub fn parse_rfc3339(text: &str) -> Result<Self, String> {
        Self::parse(RFC3339, text.as_bytes(), Location::Utc)
    }

    pub fn in_location(&self, location: Location) -> Self {
        Self { location, ..*self }
    }

    /// The zone's abbreviation and its seconds east of UTC.
    fn zone(&self) -> (&str, i32) {
        match &self.location {
            Location::Utc | Location::Local => ("UTC", 0),
            Location::Fixed(name, offset) => (name, *offset),
        }
    }

    fn wall_seconds(&self) -> i64 {
        self.unix.wrapping_add(self.zone().1.into())
    }

    pub fn civil(&self) -> Civil {
        Civil::at(self.wall_seconds())
    }

    /// Sunday is 0.
    fn weekday(&self) -> i64 {
        (self.wall_seconds().div_euclid(DAY_SECONDS) + 4).rem_euclid(7)
    }

    fn year_day(&self) -> i64 {
        let civil = self.civil();
        civil.seconds().wrapping_sub(Civil { month: 1, day: 1, ..civil }.seconds()) / DAY_SECONDS + 1
    }

    /// Nanoseconds since the epoch.
    fn instant(&self) -> i128 {
        i128::from(self.unix) * i128::from(SECOND) + i128::from(self.nanosecond)
    }

    /// Moves by a duration in nanoseconds.
    pub fn add(&self, duration: i64) -> Self {
        let (instant, second) = (self.instant() + i128::from(duration), i128::from(SECOND));
        let (unix, nanosecond) = (instant.div_euclid(second) as i64, instant.rem_euclid(second) as u32);
        Self { unix, nanosecond, location: self.location.clone() }
    }

    /// Nanoseconds from `earlier`, held within what a duration can count.
    pub fn since(&self, earlier: &Self) -> i64 {
        (self.instant() - earlier.instant()).clamp(i64::MIN.into(), i64::MAX.into()) as i64
    }

    fn add_date(&self, years: i64, months: i64, days: i64) -> Self {
        let old = self.civil();
        let (year, month) = (old.year.wrapping_add(years), old.month.wrapping_add(months));
        let new = Civil { year, month, day: old.day.wrapping_add(days), ..old };
        Self { unix: new.seconds().wrapping_sub(self.zone().1.into()), ..self.clone() }
    }

    /// Nanoseconds past the last multiple of `unit`, counted from the zero time.
    fn past_multiple(&self, unit: i64) -> i64 {
        if unit > 0 { (self.instant() - Self::ZERO.instant()).rem_euclid(unit.into()) as i64 } else { 0 }
    }
}
