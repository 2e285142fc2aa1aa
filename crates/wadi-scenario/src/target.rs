//! The tools that a scenario can be run as, and each change in behaviour between their releases.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Scenario, Status};

/// A version of Nomad, such as 1.10.2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release([u8; 3]);

impl Release {
    /// Reads three numbers with dots between them.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split('.').map(|number| number.parse().ok());
        Some(Self([numbers.next()??, numbers.next()??, numbers.next()??])).filter(|_| numbers.next().is_none())
    }

    const fn rank(self) -> u32 {
        u32::from_be_bytes([0, self.0[0], self.0[1], self.0[2]])
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0[0], self.0[1], self.0[2])
    }
}

macro_rules! changes {
    ($($release:tt $name:ident: $effect:literal,)*) => {
        /// Something that Nomad does differently from some release on. A jobspec's arguments are dated in its schema instead.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Change {
            $(#[doc = $effect] $name,)*
        }

        impl Change {
            /// The oldest comes first.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The first release that behaves so.
            pub const fn release(self) -> Release {
                Release([$($release),*][self as usize])
            }

            fn effect(self) -> &'static str {
                [$($effect),*][self as usize]
            }
        }
    };
}

changes! {
    [1, 8, 0] AllocationAddresses: "a private network sets `NOMAD_ALLOC_IP_…`, `NOMAD_ALLOC_ADDR_…` and `NOMAD_ALLOC_INTERFACE_…`",
    [1, 8, 1] HclWording: "several of HCL's errors have other words",
    [1, 8, 2] AddressFamilies: "a task's own ports set `NOMAD_IPv4_…` or `NOMAD_IPv6_…`",
    [1, 8, 2] PortsAndPartitions: "templates have `byPort`, `partitions` and `exportedServices`",
    [1, 8, 2] SamenessGroups: "a Consul query takes `?sameness-group=`",
    [1, 8, 2] MergeReplacesWithMap: "`mergeMapWithOverride` puts a map over a value of another type",
    [1, 9, 0] ElseWith: "`else with` parses",
    [1, 9, 0] NodePool: "`node.pool` has a value",
    [1, 9, 0] SlashInEnvKey: "a name in an env file may hold `/`",
    [1, 9, 4] ExecuteTemplateDenied: "clients deny `executeTemplate` by default",
    [1, 9, 5] Sha512: "templates have `sprig_sha512sum`",
    [1, 9, 5] CamelCaseLowers: "`sprig_camelcase` lowers the capitals that follow a word's first",
    [1, 9, 5] SprigMergeReplacesWithMap: "`sprig_mergeOverwrite` puts a map over a value of another type",
    [1, 9, 7] PercentInErrors: "a `%` in a template's error stays as it is",
    [1, 9, 7] NullDurationWording: "the error for a null duration has other words",
    [1, 9, 7] VaultSubkeys: "`secret` can read Vault's `subkeys` path",
    [1, 9, 7] RangeOverInteger: "`range` takes an integer",
    [1, 10, 0] HostVolumeAccessModes: "a host volume may have an `access_mode`",
    [1, 10, 2] RepeatableSprig: "templates lack the sprig functions that read the clock, the host or randomness",
    [1, 10, 2] DenylistPatterns: "a `*` in `function_denylist` matches any text",
    [1, 10, 2] FoundTypeInHclErrors: "HCL's type errors name the type that was found",
    [1, 10, 3] UnixAddress: "an identity with `env = true` sets `NOMAD_UNIX_ADDR`",
    [1, 10, 4] EmptyHookRefused: "a `lifecycle` block with an empty `hook` is refused, where it was ignored",
    [1, 11, 0] ConnectOverCni: "Connect works in a CNI network",
    [1, 11, 0] JobMaxCount: "the counts of a job's groups may add up to 50,000 by default",
    [1, 11, 0] SysbatchRescheduleRefused: "a sysbatch job may have no `reschedule` block",
    [1, 11, 0] AllocIsReserved: "no task may be named `alloc`",
    [1, 11, 0] ComparedTypesInErrors: "a failed comparison names both types",
    [1, 11, 0] SandboxWording: "the errors of `file` have other words",
    [1, 11, 2] ConstraintAttributesChecked: "a constraint on an attribute that the scheduler does not know is refused",
    [1, 11, 2] ImportedServices: "templates have `importedServices`",
    [1, 11, 2] DeniedVariableFails: "reading a variable that the ACLs deny is an error, where it looked absent before",
    [2, 0, 1] VariableIsMap: "`nomadVar` gives a map, where it gave a pointer that is nil on the first pass",
    [2, 0, 5] FreeValidationMessage: "a validation's `error_message` need not be a sentence",
    [2, 0, 5] ServiceChoiceBySha256: "`nomadService` with three arguments ranks by SHA-256, and so may pick other instances",
}

/// A whole sentence.
impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Since Nomad {}, {}.", self.release(), self.effect())
    }
}

/// The newest patch of one line of Nomad, or Vault Agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    name: &'static str,
    release: Release,
    is_recorded: bool,
    is_vault_agent: bool,
    /// One bit for each [`Change`] that it has.
    changes: u64,
}

impl Default for Target {
    /// That of a scenario which names none, in every release of Wadi.
    fn default() -> Self {
        Self::NOMAD_1_11
    }
}

impl Target {
    const NOMAD_1_11: Self = Self::nomad("nomad-1.11", [1, 11, 3], true);

    /// Nomad from the oldest to the newest, and then Vault Agent.
    pub const ALL: &[Self] = &[
        Self::nomad("nomad-1.7", [1, 7, 7], true),
        Self::nomad("nomad-1.8", [1, 8, 4], false),
        Self::nomad("nomad-1.9", [1, 9, 7], true),
        Self::nomad("nomad-1.10", [1, 10, 5], false),
        Self::NOMAD_1_11,
        Self::nomad("nomad-2.0", [2, 0, 5], false),
        // Vault 2.0.1 has the template language of Nomad 1.11.0.
        Self { is_vault_agent: true, ..Self::nomad("vault-agent", [1, 11, 0], true) },
    ];

    const fn nomad(name: &'static str, release: [u8; 3], is_recorded: bool) -> Self {
        let (release, mut count) = (Release(release), 0);
        while count < Change::ALL.len() && Change::ALL[count].release().rank() <= release.rank() {
            count += 1;
        }
        Self { name, release, is_recorded, is_vault_agent: false, changes: (1 << count) - 1 }
    }

    /// The empty name is that of the default.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|target| target.name == name).or_else(|| name.is_empty().then(Self::default))
    }

    /// None if the scenario names one that this version of Wadi does not know.
    pub fn of(scenario: &Scenario) -> Option<Self> {
        Self::named(&scenario.target())
    }

    /// As a scenario names it: `nomad-1.9`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The release of Nomad whose behaviour it has.
    pub fn release(self) -> Release {
        self.release
    }

    /// Whether Wadi is tested against the real tool. Otherwise its behaviour is read from the tool's source.
    pub fn is_recorded(self) -> bool {
        self.is_recorded
    }

    pub fn is_vault_agent(self) -> bool {
        self.is_vault_agent
    }

    pub fn has(self, change: Change) -> bool {
        self.changes >> change as u8 & 1 == 1
    }

    /// The same tool, had it gained or lost this one change.
    pub fn toggling(self, change: Change) -> Self {
        Self { changes: self.changes ^ 1 << change as u8, ..self }
    }
}

/// As people name it: `Nomad 1.9`.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.strip_prefix("nomad-") {
            Some(line) => write!(f, "Nomad {line}"),
            None => f.write_str("Vault Agent"),
        }
    }
}

/// How a scenario ends on another target than its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct TargetDifference {
    pub target: String,
    /// On the scenario's own target.
    pub own_status: Status,
    pub status: Status,
    /// The keys in the report's `files` of the outputs that differ, or that only one of the two renders.
    pub files: Vec<String>,
    /// The causes, each a sentence with code between backticks.
    pub reasons: Vec<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_has_just_the_changes_up_to_its_release() {
        for (target, change) in Target::ALL.iter().flat_map(|target| Change::ALL.iter().map(move |it| (target, *it))) {
            assert_eq!(target.has(change), change.release() <= target.release(), "{target}: {change}");
        }
    }
}
