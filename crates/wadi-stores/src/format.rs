//! The formats in which store data comes in and goes out.

/// A reply of a server or an export of its command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Stores,
    ConsulExport,
    ConsulKeys,
    ConsulHealth,
    ConsulCatalog,
    VaultSecret,
    VaultList,
    NomadVariable,
    NomadVariableHcl,
    NomadVariableList,
    NomadServices,
    Env,
}

impl Format {
    pub const ALL: [Self; 12] = [
        Self::Stores,
        Self::ConsulExport,
        Self::ConsulKeys,
        Self::ConsulHealth,
        Self::ConsulCatalog,
        Self::VaultSecret,
        Self::VaultList,
        Self::NomadVariable,
        Self::NomadVariableHcl,
        Self::NomadVariableList,
        Self::NomadServices,
        Self::Env,
    ];

    pub(crate) fn holds_names_alone(self) -> bool {
        matches!(self, Self::NomadVariableList | Self::VaultList)
    }

    /// The format in words, with the command or request that gives it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Stores => "Wadi stores",
            Self::ConsulExport => "Consul keys (consul kv export)",
            Self::ConsulKeys => "Consul keys (GET /v1/kv)",
            Self::ConsulHealth => "Consul services (GET /v1/health/service)",
            Self::ConsulCatalog => "Consul services (GET /v1/catalog/service)",
            Self::VaultSecret => "Vault secret (vault kv get -format=json)",
            Self::VaultList => "Vault secret names (vault kv list -format=json)",
            Self::NomadVariable => "Nomad variable (nomad var get -out=json)",
            Self::NomadVariableHcl => "Nomad variable (nomad var get -out=hcl)",
            Self::NomadVariableList => "Nomad variable paths (nomad var list -out=json)",
            Self::NomadServices => "Nomad services (nomad service info -json)",
            Self::Env => "Environment (.env)",
        }
    }
}
