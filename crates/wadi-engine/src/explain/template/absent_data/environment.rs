//! Environment variables that are not set.

use wadi_scenario::PatchOperation;
use wadi_stores::pointer::Token;
use wadi_template::strconv::quote;

use crate::dialect::Variables;
use crate::explain::problem::words::{code, did_you_mean, nearest};
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::syntax::wrong_language;
use crate::explain::template::view::{PassView, Site, placeholder};

problems! {
    /// `env` gives an empty string for a name that is not set, and one much like this name is.
    MISSPELT_ENV = "misspelt-env", template(r#"{{ env "NOMAD_JOB" }}"#);

    /// `env "meta.x"` reads the node's meta. The meta of the job, group and task is in `NOMAD_META_x`.
    META_SOURCE = "meta-source", with_env(r#"{{ env "meta.tier" }}"#, "NOMAD_META_tier", "gold");

    /// `env` gives an empty string for a name that is not set, and `mustEnv` fails.
    UNSET_ENV = "unset-env", template(r#"{{ env "DATABASE_URL" }}"#);
}

const UNSET_HELP: &str = "`env` gives an empty string for a name that is not set. It sees the task's variables and the \
                          node's attributes, but not the client's own environment, nor what another template sets.";

/// A call of `env` that gives an empty string for a name that is not set.
pub(crate) fn empty_result<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    view.value(head).filter(|given| view.callee(head) == Some("env") && given.bytes().is_empty())?;
    if view.outline.inputs(head).into_iter().any(|name| wrong_language::in_string(view, name).is_some()) {
        return None;
    }
    let unset = Unset::at(view, head)?;
    match unset.slip() {
        slip if view.outline.is_tested(head) => slip.map(|finding| finding.sure(false)),
        slip => Some(slip.unwrap_or_else(|| unset.plainly())),
    }
}

/// The call of `mustEnv` at `head` failed.
pub(crate) fn unset_variable<'a>(view: PassView<'a>, head: Site<'a>) -> Option<Finding> {
    Unset::at(view, head).map(|unset| unset.slip().unwrap_or_else(|| unset.plainly()))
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

    /// Where a name that is set seems to be meant.
    fn slip(&self) -> Option<Finding> {
        const META_HELP: &str = "`meta.x` is the node's meta, and `NOMAD_META_x` that of the job, group and task.";
        let (env, span) = (self.view.template.env(), self.argument.span());
        let (kind, help, meant) = match other_meta(&self.name, env) {
            Some(meant) => (META_SOURCE, META_HELP, meant),
            None => (MISSPELT_ENV, UNSET_HELP, alike(&self.name, env)?),
        };
        let renamed = Repair::new(format!("Use {}", code(&meant))).replace(span, quote(&meant));
        let finding = kind.at(span, self.title(), format!("{help}{}", did_you_mean(Some(&meant))));
        Some(finding.repair(self.argument.operand.is_literal().then_some(renamed)))
    }

    fn plainly(&self) -> Finding {
        let value = placeholder::text(self.view, self.head, &self.name).into();
        let set = PatchOperation::Add { path: format!("/env/{}", Token(&self.name)), value };
        // A node has many more attributes than the mock one, and a bare template does not show its job's ports and meta.
        let sure = self.name.starts_with("NOMAD_") && self.view.template.job_task().is_some();
        let finding = UNSET_ENV.at(self.argument.span(), self.title(), UNSET_HELP);
        finding.sure(sure).repair(Repair::new("Set it in the scenario").patch([set]))
    }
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
