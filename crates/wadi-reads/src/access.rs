use wadi_stores::DEFAULT_NAMESPACE;

/// What a task may read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// The job's Nomad namespace.
    pub namespace: String,
    /// Whether the task has a Vault token.
    pub vault: bool,
    /// If set, the only variables that the task may read, all in its own namespace.
    pub variable_paths: Option<Vec<String>>,
}

impl Default for Access {
    fn default() -> Self {
        Self { namespace: DEFAULT_NAMESPACE.to_owned(), vault: true, variable_paths: None }
    }
}

impl Access {
    /// The paths that Nomad's ACLs open to a task without any policy. What lies below them stays closed.
    pub fn own_variable_paths(job: &str, group: &str, task: &str) -> Vec<String> {
        let steps = ["nomad/jobs", job, group, task];
        (1..=steps.len()).map(|length| steps[..length].join("/")).collect()
    }

    pub(crate) fn allows_variable(&self, namespace: &str, path: &str) -> bool {
        self.variable_paths
            .as_ref()
            .is_none_or(|paths| namespace == self.namespace && paths.iter().any(|own| own == path))
    }
}
