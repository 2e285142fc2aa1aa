//! The small languages that some arguments are written in. An error is worded as in the Go library that Nomad uses.

mod address;
mod cron;
mod version;

pub(super) use address::{is_domain_name, is_service_name, prefix_error};
pub(super) use cron::cron_error;
pub(super) use version::version_range_error;

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_cron_expression_is_taken_just_when_its_numbers_are_in_range(minute in 0..99, hour in 0..40, step in 0..40) {
            let is_sound = minute < 60 && hour < 24 && (1..=31).contains(&step);
            prop_assert_eq!(cron_error(&format!("{minute} 0-{hour} */{step} * *")).is_none(), is_sound);
        }

        #[test]
        fn a_prefix_is_taken_just_when_its_numbers_are_in_range(last in 0..400, bits in 0..50) {
            prop_assert_eq!(prefix_error(&format!("10.0.0.{last}/{bits}")).is_none(), last < 256 && bits <= 32);
        }

        #[test]
        fn a_semantic_range_is_also_a_range_of_versions(text in "[<>=~v0-2a.,+é -]{0,8}") {
            prop_assert!(version_range_error(&text, true).is_some() || version_range_error(&text, false).is_none());
        }

        #[test]
        fn a_schedule_is_never_an_address(text in "[0-9a-cLWé*?#@/.:%, -]{0,16}") {
            prop_assert!(cron_error(&text).is_some() || prefix_error(&text).is_some() && !is_service_name(&text));
        }
    }
}
