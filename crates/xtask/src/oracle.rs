//! The oracle in tests/oracle, which asks real Nomad, Consul and Vault.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;

use crate::shell;

pub(crate) fn command() -> Command {
    shell::command("python3 -B tests/oracle/oracle.py")
}

/// Hands the arguments to the oracle, which explains them if there are none.
pub(crate) fn record(arguments: &[OsString]) -> Result<()> {
    shell::run(command().args(arguments))
}
