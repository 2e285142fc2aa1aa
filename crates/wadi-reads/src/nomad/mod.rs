//! Reads of Nomad.

pub(crate) mod services;
pub(crate) mod variable_types;
pub(crate) mod variables;

use crate::{FailureKind, Problem, Servers};

pub(crate) fn check_region(servers: &Servers, region: &str) -> Result<(), Problem> {
    match region {
        _ if region.is_empty() || region == servers.region() => Ok(()),
        // The task's token is checked in the region that is asked, so this is the first thing to go wrong.
        other => Err(Problem::status(
            FailureKind::UnknownRegion(other.to_owned()),
            500,
            "Server error authenticating request",
        )),
    }
}
