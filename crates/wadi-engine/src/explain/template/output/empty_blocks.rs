//! A loop that writes nothing into a block that may not be empty.

use wadi_template::Span;
use wadi_template::syntax::{Keyword, Node};

use crate::explain::problem::words::code;
use crate::explain::problem::{Finding, Repair, problems};
use crate::explain::template::absent_data::empty_results::EMPTY_LIST;
use crate::explain::template::view::PassView;
use crate::explain::template::view::outline::extent;

problems! {
    /// nginx refuses an `upstream` block without a `server`, which is what a `range` over a service without instances leaves.
    EMPTY_UPSTREAM = "empty-upstream", template("upstream cart {\n{{- range service \"cart\" }}\n  server {{ .Address }};\n{{- end }}\n}\n");
}

/// A server that nginx accepts and never tries.
const STAND_IN: &str = "server 127.0.0.1:9 down;";

/// What comes of a read that found nothing, where that is worse than an empty list.
pub(crate) fn explain(view: PassView<'_>, empty: &Finding) -> Option<Finding> {
    let site = view.outline.command_at(empty.span).filter(|_| empty.diagnostic.code == EMPTY_LIST.0)?;
    let node = &view.outline.bodies[site.body].nodes[site.node];
    let Node::Block(block) = node else { return None };
    let (text, whole) = (view.template.text(), extent(node));
    let opened = text[..whole.start].rfind("upstream ")?;
    let (name, before) = text[opened + "upstream ".len()..whole.start].split_once(" {")?;
    let (after, _) = text[whole.end..].split_once('}')?;
    let has_only_these =
        view.of(whole).contains("server ") && !before.contains("server ") && !after.contains("server ");
    let is_unguarded =
        view.outline.outwards(site.body).filter_map(|body| body.block).all(|outer| outer.keyword == Keyword::Range);
    if block.keyword != Keyword::Range
        || block.otherwise.is_some()
        || !has_only_these
        || !is_unguarded
        || before.contains("\n}")
    {
        return None;
    }
    let help = "The service has no healthy instance, so the loop writes no `server` line, and nginx refuses to start or \
                reload with an empty `upstream`. An `else` can write a server that is marked as down.";
    let otherwise = view.of(block.end).replacen("end", "else", 1);
    let line = if otherwise.contains('-') { format!("\n  {STAND_IN}\n") } else { format!("  {STAND_IN}\n") };
    let repair =
        Repair::new("Add an `else` with a server that is down").replace(Span::at(block.end.start), otherwise + &line);
    let finding = EMPTY_UPSTREAM.at(empty.span, format!("The upstream {} is left without a server", code(name)), help);
    Some(finding.repair(repair).repairs_of(empty))
}
