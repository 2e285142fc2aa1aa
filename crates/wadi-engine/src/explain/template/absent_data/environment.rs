//! Environment variables that are not set.

use wadi_jobspec::change_that_sets;
use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_template::strconv::quote;

use crate::dialect::Variables;
use crate::explain::problem::words::{code, did_you_mean, listed, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::syntax::wrong_language;
use crate::explain::template::view::{PassView, Site, placeholder};

problems! {
    /// `env` gives an empty string for a name that is not set, and a name much like this one is set.
    MISSPELT_ENV = "misspelt-env", template(r#"{{ env "NOMAD_JOB" }}"#);

    /// `env "meta.x"` reads the node's meta. The meta of the job, group and task is in `NOMAD_META_x`.
    META_SOURCE = "meta-source", with_env(r#"{{ env "meta.tier" }}"#, "NOMAD_META_tier", "gold");

    /// `NOMAD_PORT_…`, `NOMAD_ADDR_…` and the like end in the label of a `port` block, and the task has no port of this label.
    PORT_LABEL = "env-port-label", job_group("network {\nport \"http\" {}\n}", "ports = [\"http\"]", &block("local/a", "", r#"{{ env "NOMAD_PORT_web" }}"#));

    /// `env` gives an empty string for a name that is not set, and `mustEnv` fails.
    UNSET_ENV = "unset-env", template(r#"{{ env "DATABASE_URL" }}"#);
}

/// A real task gets these from Consul or Connect, which the mock cluster does not run.
const SET_BY_CONSUL: [&str; 4] = ["CONSUL_HTTP_TOKEN", "CONSUL_TOKEN", "CONSUL_GRPC_ADDR", "CONSUL_CACERT"];
const PORT_PREFIXES: [&str; 9] = [
    "NOMAD_PORT_",
    "NOMAD_ADDR_",
    "NOMAD_IP_",
    "NOMAD_HOST_PORT_",
    "NOMAD_HOST_ADDR_",
    "NOMAD_HOST_IP_",
    "NOMAD_ALLOC_PORT_",
    "NOMAD_ALLOC_ADDR_",
    "NOMAD_ALLOC_IP_",
];

const UNSET_HELP: &str = "`env` gives an empty string for a name that is not set. It sees the task's variables and the \
                          node's attributes, but not the client's own environment, nor what another template sets.";

/// A call of `env` that gives an empty string for a name that is not set.
pub(crate) fn empty_result<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    view.value(head).filter(|given| view.callee(head) == Some("env") && given.bytes().is_empty())?;
    if view.outline.inputs(head).into_iter().any(|name| wrong_language::in_string(view, name).is_some()) {
        return None;
    }
    let unset = Unset::at(view, head).filter(|unset| !unset.is_set_in_a_real_task())?;
    match unset.slip() {
        slip if view.outline.is_tested(head) => slip.map(|finding| finding.sure(false)),
        slip => Some(slip.or_else(|| unset.port()).unwrap_or_else(|| unset.plainly())),
    }
}

/// The call of `mustEnv` at `head` failed.
pub(crate) fn unset_variable<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    Unset::at(view, head).map(|unset| unset.slip().or_else(|| unset.port()).unwrap_or_else(|| unset.plainly()))
}

/// A call that asks for a name that is not set.
struct Unset<'a> {
    view: PassView<'a>,
    head: Site<'a>,
    argument: Site<'a>,
    name: String,
}

impl<'a> Unset<'a> {
    fn at(view: PassView<'a>, head: Site<'a>) -> Option<Self> {
        let argument = *view.outline.inputs(head).first()?;
        let name = view.value(argument)?.as_str()?.lossy().into_owned();
        (!view.template.env().contains_key(&name)).then_some(Self { view, head, argument, name })
    }

    fn title(&self) -> String {
        format!("{} is not set", code(&self.name))
    }

    /// Where a name that is set seems to be meant, or a newer release would set this one.
    fn slip(&self) -> Option<Finding> {
        const META_HELP: &str =
            "`meta.x` reads the meta of the node. `NOMAD_META_x` reads the meta of the job, the group and the task.";
        let (env, span, dialect) = (self.view.template.env(), self.argument.span(), self.view.template.dialect);
        if let Some(change) = change_that_sets(&self.name).filter(|change| dialect.lacks(*change)) {
            return Some(UNSET_ENV.at(span, format!("{} on {}", self.title(), dialect.target), change.to_string()));
        }
        let (kind, help, meant) = match other_meta(&self.name, env) {
            Some(meant) => (META_SOURCE, META_HELP, meant),
            None => (MISSPELT_ENV, UNSET_HELP, alike(&self.name, env)?),
        };
        let renamed = Repair::new(format!("Use {}", code(&meant))).replace(span, quote(&meant));
        let finding = kind.at(span, self.title(), format!("{help}{}", did_you_mean(Some(&meant))));
        Some(finding.repair(self.argument.operand.is_literal().then_some(renamed)))
    }

    fn is_set_in_a_real_task(&self) -> bool {
        // The ports of a job's sidecars are known, but a bare template does not show its job.
        let is_of_sidecar = self.name.starts_with("NOMAD_") && self.name.contains("_connect_proxy_");
        SET_BY_CONSUL.contains(&self.name.as_str()) || is_of_sidecar && self.view.template.job_task().is_none()
    }

    /// Where the name is that of a port which the job does not have.
    fn port(&self) -> Option<Finding> {
        let prefix = PORT_PREFIXES.iter().find(|prefix| self.name.starts_with(**prefix))?;
        self.view.template.job_task()?;
        let names = self.view.template.env().keys();
        let labels: Vec<_> = names.filter_map(|name| name.strip_prefix("NOMAD_HOST_PORT_")).collect();
        let known = match labels[..] {
            [] => "This task's group declares no port.".to_owned(),
            _ => format!("The labels are {}.", listed(&labels)),
        };
        let help = format!(
            "The variable is named after the label of a `port` block in the task's own group, and not after a service or a \
             tag. {known} The ports of other groups and jobs are found with `service` or `nomadService`."
        );
        let span = self.argument.span();
        let only = if let [only] = labels[..] { Some([prefix, only].concat()) } else { None };
        let renamed = only.map(|name| Repair::new(format!("Use {}", code(&name))).replace(span, quote(&name)));
        let title = format!("The task has no port labelled {}", code(&self.name[prefix.len()..]));
        Some(PORT_LABEL.at(span, title, help).repair(renamed.filter(|_| self.argument.operand.is_literal())))
    }

    fn plainly(&self) -> Finding {
        let value = placeholder::text(self.view, self.head, &self.name);
        // A node has many more attributes than the mock one, and a bare template does not show its job's ports and meta.
        let sure = self.name.starts_with("NOMAD_") && self.view.template.job_task().is_some();
        UNSET_ENV.at(self.argument.span(), self.title(), UNSET_HELP).sure(sure).repair(setting(&self.name, &value))
    }
}

/// Gives a name of the task's environment a value, in the place that such a name comes from.
pub(crate) fn setting(name: &str, value: &str) -> Option<Repair> {
    let (title, map, key) = match name.split_once('.') {
        Some(("meta", key)) => ("Add it to the node's meta", "/placement/node_meta", key),
        Some(("attr", key)) => ("Add it to the node's attributes", "/placement/node_attributes", key),
        Some(("node", _)) => return None,
        _ => ("Add it to the task's environment", "/env", name),
    };
    Some(Repair::new(title).patch([PatchOperation::Add { path: format!("{map}/{}", Token(key)), value: value.into() }]))
}

/// The same key in the node's meta rather than the job's, or the other way round.
fn other_meta(name: &str, env: &Variables) -> Option<String> {
    let swaps = [("meta.", "NOMAD_META_"), ("NOMAD_META_", "meta."), ("node.meta.", "meta."), ("", "NOMAD_META_")];
    let mut swapped = swaps.iter().filter_map(|(from, to)| Some([to, name.strip_prefix(from)?].concat()));
    swapped.find(|other| env.contains_key(other))
}

fn alike(name: &str, env: &Variables) -> Option<String> {
    let unwrapped = name.trim_start_matches(['$', '{']).trim_end_matches('}').to_owned();
    let variants =
        [unwrapped, format!("attr.{name}"), format!("node.{name}"), format!("NOMAD_{name}"), format!("{name}_NAME")];
    variants.into_iter().find(|other| env.contains_key(other)).or_else(|| nearest(name, env.keys()).cloned())
}
