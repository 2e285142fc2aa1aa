//! What a server or a client has against a job, with the cause and the cure.

use wadi_hcl::Span;
use wadi_scenario::{PatchOperation, Severity};

use crate::field::Field;
use crate::{Problem, ProblemKind, Rule, Section};

/// One broken rule.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Objection {
    pub topic: Topic,
    pub severity: Severity,
    pub title: String,
    /// Nomad's words, or nothing where Nomad says nothing.
    pub message: String,
    /// The cause and the cure, with code between backticks.
    pub help: String,
    pub span: Span,
    /// Other places that have a part in it, each with a title.
    pub related: Vec<(String, Span)>,
    /// A text at `span` that may be a slip for one of some others.
    pub slip: Option<(String, Vec<String>)>,
    /// The best comes first. None has been tried.
    pub remedies: Vec<Remedy>,
    pub group: Option<String>,
    pub task: Option<String>,
    pub template: Option<String>,
    pub(crate) rule: Rule,
}

/// What an objection is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Names, counts, ports, resources and secrets.
    Job,
    /// A block that jobs of this type may not have.
    JobType,
    Template,
    /// A template's destination lies outside the allocation.
    Destination,
    Update,
    Migrate,
    Restart,
    Reschedule,
    Disconnect,
    Shutdown,
    Disk,
    Volume,
    Scaling,
    Network,
    Constraint,
    Periodic,
    Dispatch,
    /// A required key of a dispatch's metadata has no value in the scenario.
    DispatchMeta,
    ServiceName,
    Service,
    Check,
    PortLabel,
    Connect,
    Gateway,
    Lifecycle,
    Artifact,
    Identity,
    Action,
    Device,
    CsiPlugin,
    Enterprise,
    Deprecated,
    /// Any other warning of the server's.
    Warning,
    ConfigName,
    ConfigMissing,
    ConfigType,
    ConfigVariable,
    ConfigValue,
    Image,
    Mount,
    /// A client refuses it unless its volumes are enabled.
    HostVolume,
    /// It depends on any other setting of the client.
    ClientSetting,
    /// Wadi does not know the driver.
    OtherDriver,
}

/// A change that may end an objection.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Remedy {
    pub title: String,
    /// Text to put in the place of each span.
    pub replacements: Vec<(Span, String)>,
    /// Lines to add to the block with this body.
    pub addition: Option<(Span, Vec<String>)>,
    /// An argument or a block to take out, with its line.
    pub removal: Option<Span>,
    pub patch: Vec<PatchOperation>,
}

/// A place that has a part in an objection.
pub(crate) struct Site {
    span: Span,
    name: &'static str,
    is_written: bool,
    default: Option<&'static str>,
}

impl Field<'_> {
    pub(crate) fn site(&self) -> Site {
        Site { span: self.text_span(), name: self.name, is_written: self.is_written(), default: self.default }
    }
}

pub(crate) trait Placed {
    fn site(&self) -> Site;
}

impl Placed for Span {
    fn site(&self) -> Site {
        Site { span: self.clone(), name: "", is_written: true, default: None }
    }
}

impl Placed for Section {
    fn site(&self) -> Site {
        self.block.header.site()
    }
}

impl Objection {
    /// It stands at the first site that is written. The help names the defaults of those that are not.
    pub(crate) fn new(topic: Topic, main: Site, others: Vec<Site>, message: String, mut help: String) -> Self {
        let (mut span, mut related) = (main.is_written.then(|| main.span.clone()), Vec::new());
        for Site { name, default, .. } in [&main].into_iter().chain(&others).filter(|site| !site.is_written) {
            help.extend(default.map(|default| format!(" `{name}` is not set, so it has its default, `{default}`.")));
        }
        for site in others.into_iter().filter(|site| site.is_written) {
            match span {
                Some(_) if site.name.is_empty() => {}
                Some(_) => related.push((format!("`{}` is set here", site.name), site.span)),
                None => span = Some(site.span),
            }
        }
        Self {
            topic,
            severity: Severity::Error,
            title: message.clone(),
            message,
            help,
            span: span.unwrap_or(main.span),
            related,
            slip: None,
            remedies: Vec::new(),
            group: None,
            task: None,
            template: None,
            rule: Rule::Other,
        }
    }

    pub(crate) fn as_problem(&self) -> Problem {
        let Self { rule, group, task, template, message, span, .. } = self.clone();
        Problem { kind: ProblemKind::Server { rule, group, task, template }, message, span: Some(span) }
    }

    pub(crate) fn rule(&mut self, rule: Rule) -> &mut Self {
        self.rule = rule;
        self
    }

    pub(crate) fn titled(&mut self, title: &str) -> &mut Self {
        title.clone_into(&mut self.title);
        self
    }

    /// Makes this a remark of Wadi's own, about something that Nomad lets pass.
    pub(crate) fn remark(&mut self, severity: Severity) -> &mut Self {
        (self.severity, self.message) = (severity, String::new());
        self
    }

    pub(crate) fn repeats(&mut self, first: &Span) -> &mut Self {
        self.related.push(("First used here".to_owned(), first.clone()));
        self.rule(Rule::Repeated(first.clone()))
    }

    /// Names the values that the schema gives for a field.
    pub(crate) fn choose(&mut self, field: &Field) -> &mut Self {
        self.help += &format!(" The choices are {}.", listed(field.choices()));
        self.among(field.text(), field.choices()).rule(Rule::OneOf(field.choices()))
    }

    pub(crate) fn among(&mut self, given: &str, known: &[&str]) -> &mut Self {
        self.slip = Some((given.to_owned(), known.iter().map(ToString::to_string).collect()));
        self
    }

    pub(crate) fn remedy(&mut self, remedy: Remedy) -> &mut Self {
        self.remedies.push(remedy);
        self
    }

    /// Offers to give a field a value, unless that is empty.
    pub(crate) fn set(&mut self, field: &Field, value: &str) -> &mut Self {
        if value.is_empty() { self } else { self.remedy(Remedy::default()).and_set(field, value) }
    }

    /// Makes the last remedy set one more field of the same block.
    pub(crate) fn and_set(&mut self, field: &Field, value: &str) -> &mut Self {
        let Some(remedy) = self.remedies.last_mut() else { return self };
        let (value, lead) = (field.typed(value), if remedy.title.is_empty() { "Set" } else { " and" });
        let line = format!("{} = {value}", field.name);
        remedy.title += &format!("{lead} `{line}`");
        if field.is_written() {
            remedy.replacements.push((field.span().clone(), value));
            return self;
        }
        let (_, lines) = remedy.addition.get_or_insert_with(|| (field.home.block.body.span().clone(), Vec::new()));
        match field.absent_block {
            Some(block) => lines.extend([format!("{block} {{"), format!("  {line}"), "}".to_owned(), String::new()]),
            None => lines.push(line),
        }
        self
    }

    pub(crate) fn replace(&mut self, title: &str, span: Span, text: &str) -> &mut Self {
        self.remedy(Remedy {
            title: title.to_owned(),
            replacements: vec![(span, text.to_owned())],
            ..Remedy::default()
        })
    }

    pub(crate) fn add(&mut self, title: &str, block: &Section, lines: &str) -> &mut Self {
        let addition = Some((block.block.body.span().clone(), lines.split('\n').map(str::to_owned).collect()));
        self.remedy(Remedy { title: title.to_owned(), addition, ..Remedy::default() })
    }

    pub(crate) fn remove(&mut self, field: &Field) -> &mut Self {
        let removal = field.argument.map(|argument| argument.attribute.span());
        self.remedy(Remedy { title: format!("Remove `{}`", field.name), removal, ..Remedy::default() })
    }

    pub(crate) fn remove_block(&mut self, Section { block, .. }: &Section) -> &mut Self {
        // The header of a block that `dynamic` made is not its own.
        let removal = (block.header.start == block.name_span.start).then(|| block.header.to(block.body.span()));
        self.remedy(Remedy { title: format!("Remove the `{}` block", block.name), removal, ..Remedy::default() })
    }

    /// Offers to set a field of the scenario.
    pub(crate) fn patch(&mut self, title: &str, operation: PatchOperation) -> &mut Self {
        self.remedy(Remedy { title: title.to_owned(), patch: vec![operation], ..Remedy::default() })
    }
}

/// "`a`, `b` and `c`", cut short when there are many.
pub(crate) fn listed(names: &[&str]) -> String {
    const MOST: usize = 20;
    match names {
        [] => "none".to_owned(),
        [only] => format!("`{only}`"),
        _ if names.len() > MOST => format!("`{}` and {} more", names[..MOST].join("`, `"), names.len() - MOST),
        [others @ .., last] => format!("`{}` and `{last}`", others.join("`, `")),
    }
}
