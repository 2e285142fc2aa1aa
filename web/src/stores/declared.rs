//! What the forms need to know of the sources, which only the engine can read.

use wadi_scenario::{JobVariable, LayerKind, PackVariable, Placement, Report};

use crate::analysis::with_jobs;
use crate::form::Remarks;
use crate::output::{Denials, as_typed};

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Declared {
    pub(super) variables: Vec<Variable>,
    /// With every default filled in.
    pub(super) placement: Placement,
    pub(super) remarks: Remarks,
    pub(super) denials: Denials,
}

/// A variable of a job or a pack.
#[derive(Clone, PartialEq)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) type_name: String,
    pub(super) description: String,
    pub(super) value: String,
    /// In a word or a file's name; none when it has no value.
    pub(super) set_by: Option<String>,
    /// Whether what `set_by` offers does not fit.
    pub(super) is_refused: bool,
}

impl Declared {
    pub(crate) fn new(report: &Report) -> Self {
        let of_job = report.job.iter().flat_map(|job| &job.variables).map(Variable::from);
        let of_pack = report.pack.iter().flat_map(|pack| &pack.variables).map(Variable::from);
        let first_job = with_jobs(report).find_map(|(_, report)| report.job.as_ref());
        Self {
            variables: of_job.chain(of_pack).collect(),
            placement: first_job.map(|job| job.placement.clone()).unwrap_or_default(),
            remarks: Remarks::new(report),
            denials: Denials::new(report),
        }
    }
}

impl From<&JobVariable> for Variable {
    fn from(variable: &JobVariable) -> Self {
        let JobVariable { name, type_name, description, value, set_by, .. } = variable.clone();
        Self { name, type_name, description, value: value.unwrap_or_default(), set_by, is_refused: false }
    }
}

impl From<&PackVariable> for Variable {
    fn from(variable: &PackVariable) -> Self {
        // No layer wins where one is refused.
        let layers = || variable.layers.iter().rev();
        let decider = layers().find(|layer| layer.won).or_else(|| layers().find(|layer| layer.error.is_some()));
        let decider = decider.or(variable.layers.last());
        let set_by = decider.map(|layer| match layer.kind {
            LayerKind::Consul => "Consul",
            LayerKind::Vault => "Vault",
            LayerKind::Nomad => "Nomad",
            LayerKind::Env => "environment",
            LayerKind::Default | LayerKind::VarFile | LayerKind::Var => &layer.label,
        });
        Self {
            name: variable.name.clone(),
            type_name: variable.type_name.clone().unwrap_or_default(),
            description: variable.description.clone(),
            value: decider.and_then(|layer| layer.text.clone().or_else(|| as_typed(layer))).unwrap_or_default(),
            set_by: set_by.map(str::to_owned),
            is_refused: decider.is_some_and(|layer| layer.error.is_some()),
        }
    }
}
