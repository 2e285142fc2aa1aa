//! A job's groups and tasks, with what they inherit.

use std::rc::Rc;

use wadi_hcl::{Block, Result, Scope};
use wadi_scenario::Target;

use crate::launch::Child;
use crate::path::Isolation;
use crate::{Section, node};

/// What it costs to hand a `secret` block down to one task, and to check it there.
const STEPS_PER_SECRET: usize = 20;

#[derive(Debug)]
pub struct Job {
    pub id: String,
    pub name: String,
    pub namespace: String,
    pub groups: Vec<Group>,
    pub(crate) target: Target,
    pub(crate) region: String,
    /// What runs in the place of a periodic or parameterized job.
    pub(crate) child: Option<Child>,
    pub(crate) section: Section,
}

#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub tasks: Vec<Task>,
    /// Empty for the group that Nomad makes around a task written directly in the job.
    pub(crate) section: Rc<Section>,
}

#[derive(Debug)]
pub struct Task {
    pub name: String,
    pub driver: String,
    /// Its own block, or else its group's or its job's.
    pub vault: Option<Rc<Section>>,
    /// Its own blocks and those that it inherits.
    pub secrets: Vec<Rc<Section>>,
    pub section: Rc<Section>,
}

/// What a job or a group hands down to its tasks.
#[derive(Default)]
struct Inherited {
    vault: Option<Rc<Section>>,
    secrets: Vec<Rc<Section>>,
}

impl Inherited {
    fn of(section: &Section) -> Self {
        Self { vault: section.child("vault").cloned(), secrets: section.children("secret").cloned().collect() }
    }
}

impl Job {
    pub(crate) fn new(section: Section, target: Target, scope: &Scope) -> Result<Self> {
        let (from_job, mut groups) = (Inherited::of(&section), Vec::new());
        for task in section.children("task") {
            let tasks = vec![Task::new(task, &Inherited::default(), &from_job, scope)?];
            groups.push(Group {
                name: task.label().to_owned(),
                tasks,
                section: Section::empty(task.block.clone(), "group").into(),
            });
        }
        for group in section.children("group") {
            let from_group = Inherited::of(group);
            let tasks = group.children("task").map(|task| Task::new(task, &from_group, &from_job, scope));
            let tasks = tasks.collect::<Result<_>>()?;
            groups.push(Group { name: group.label().to_owned(), tasks, section: group.clone() });
        }
        let named = |argument: &str| section.string(argument).unwrap_or(section.label()).to_owned();
        let namespace = section.text_or("namespace", "default").to_owned();
        let region = section.text_or("region", node::REGION).to_owned();
        Ok(Self { id: named("id"), name: named("name"), namespace, groups, target, region, child: None, section })
    }

    /// The job in which a template without a jobspec runs: `example`, with group `app` and docker task `main`.
    pub fn example() -> Self {
        let empty = || Section::empty(Block::unwritten(), "");
        let (name, driver, vault) = ("main".to_owned(), "docker".to_owned(), Some(Rc::new(empty())));
        let task = Task { name, driver, vault, secrets: Vec::new(), section: Rc::new(empty()) };
        let groups = vec![Group { name: "app".to_owned(), tasks: vec![task], section: Rc::new(empty()) }];
        Self {
            id: "example".to_owned(),
            name: "example".to_owned(),
            namespace: "default".to_owned(),
            groups,
            target: Target::default(),
            region: node::REGION.to_owned(),
            child: None,
            section: empty(),
        }
    }

    /// The same job, on a client of another release.
    pub fn on(self, target: Target) -> Self {
        Self { target, ..self }
    }
}

impl Task {
    fn new(section: &Rc<Section>, group: &Inherited, job: &Inherited, scope: &Scope) -> Result<Self> {
        let Inherited { vault, mut secrets } = Inherited::of(section);
        match (secrets.is_empty(), group.secrets.is_empty()) {
            (true, _) => secrets.clone_from(&group.secrets),
            // Nomad means to add the group's secrets, but adds the task's own again.
            (false, false) => secrets.extend_from_within(..),
            (false, true) => {}
        }
        secrets.extend_from_slice(&job.secrets);
        scope.spend(STEPS_PER_SECRET * secrets.len(), &section.block.header)?;
        Ok(Self {
            name: section.label().to_owned(),
            driver: section.string("driver").unwrap_or_default().to_owned(),
            vault: vault.or_else(|| group.vault.clone()).or_else(|| job.vault.clone()),
            secrets,
            section: section.clone(),
        })
    }

    pub fn templates(&self) -> impl Iterator<Item = &Section> {
        self.section.children("template").map(Rc::as_ref)
    }

    pub(crate) fn isolation(&self) -> Isolation {
        Isolation::of_driver(&self.driver)
    }
}
