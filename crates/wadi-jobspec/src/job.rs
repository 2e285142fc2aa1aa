//! A job's groups and tasks, with what they inherit.

use std::rc::Rc;

use crate::{Isolation, Section, Submission};

#[derive(Debug)]
pub struct Job {
    pub id: String,
    pub name: String,
    pub namespace: String,
    pub groups: Vec<Group>,
    pub section: Section,
}

#[derive(Debug)]
pub struct Group {
    pub name: String,
    pub tasks: Vec<Task>,
    /// None for the group that Nomad makes around a task written directly in the job.
    pub section: Option<Rc<Section>>,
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
    fn from(section: &Section) -> Self {
        Self { vault: section.child("vault").cloned(), secrets: section.children("secret").cloned().collect() }
    }
}

impl Job {
    pub(crate) fn new(section: Section) -> Self {
        let from_job = Inherited::from(&section);
        let alone = section.children("task").map(|task| Group {
            name: task.label().to_owned(),
            tasks: vec![Task::new(task, &Inherited::default(), &from_job)],
            section: None,
        });
        let grouped = section.children("group").map(|group| {
            let from_group = Inherited::from(group);
            let tasks = group.children("task").map(|task| Task::new(task, &from_group, &from_job)).collect();
            Group { name: group.label().to_owned(), tasks, section: Some(group.clone()) }
        });
        let named = |argument: &str| section.string(argument).unwrap_or(section.label()).to_owned();
        let namespace = section.string("namespace").filter(|name| !name.is_empty()).unwrap_or("default").to_owned();
        Self { id: named("id"), name: named("name"), namespace, groups: alone.chain(grouped).collect(), section }
    }

    /// The job in which a template without a jobspec runs: `example`, with group `app` and docker task `main`.
    pub fn example() -> Option<Self> {
        let text = "job example {\ngroup app {\ntask main {\ndriver = \"docker\"\nvault {}\n}\n}\n}";
        let none = Default::default();
        crate::parse(&Submission { name: "", text, files: &none, vars: &none, var_files: &[] }, &mut Default::default())
            .job
            .ok()
    }

    /// Whether Nomad's ACLs let a task read a variable without a policy of its own.
    pub fn grants_variable(&self, group: &str, task: &str, namespace: &str, path: &str) -> bool {
        let own = format!("nomad/jobs/{}/{group}/{task}/", self.id);
        namespace == self.namespace && path != "nomad" && own.starts_with(&format!("{path}/"))
    }
}

impl Task {
    fn new(section: &Rc<Section>, group: &Inherited, job: &Inherited) -> Self {
        let Inherited { vault, mut secrets } = Inherited::from(section);
        match (secrets.is_empty(), group.secrets.is_empty()) {
            (true, _) => secrets.clone_from(&group.secrets),
            // Nomad means to add the group's secrets, but adds the task's own again.
            (false, false) => secrets.extend_from_within(..),
            (false, true) => {}
        }
        secrets.extend_from_slice(&job.secrets);
        Self {
            name: section.label().to_owned(),
            driver: section.string("driver").unwrap_or_default().to_owned(),
            vault: vault.or_else(|| group.vault.clone()).or_else(|| job.vault.clone()),
            secrets,
            section: section.clone(),
        }
    }

    pub fn templates(&self) -> impl Iterator<Item = &Section> {
        self.section.children("template").map(Rc::as_ref)
    }

    pub fn isolation(&self) -> Isolation {
        Isolation::of_driver(&self.driver)
    }
}
