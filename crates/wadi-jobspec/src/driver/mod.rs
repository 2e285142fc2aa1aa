//! What a client checks when it starts a task: the driver's `config`, which no server looks at.

mod capabilities;
mod config;
mod docker;
mod image;
mod mounts;
mod process;
mod variables;
mod wording;

use std::collections::BTreeMap;

use wadi_hcl::Scope;
use wadi_scenario::{PatchOperation, Severity};
use wadi_template::{Budget, Limit};

use crate::review::{Review, listing, rules};
use crate::schema::DRIVERS;
use crate::{Allocation, Circumstances, Environment, Objection, Section, Task, Topic, early_wording};

/// What a task has by the time that its driver is asked to start it.
pub struct StartInput<'a> {
    pub environment: &'a Environment,
    /// What its secrets and its `env = true` templates add. None if they did not all succeed.
    pub added: Option<BTreeMap<String, String>>,
}

/// What came of starting a task.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// Why it failed, in Nomad's words.
    pub failure: Option<String>,
    pub objections: Vec<Objection>,
}

impl Allocation<'_> {
    /// Checks what the client and the driver would.
    pub fn start(
        &self,
        task: &Task,
        input: &StartInput,
        circumstances: &Circumstances,
        budget: &mut Budget,
    ) -> Result<Start, Limit> {
        let mut review = Review::on(&Scope::on_budget(budget.clone()));
        review.target = circumstances.target;
        let is_stock = circumstances.stock_client;
        let mut failure = self.check_start(&mut review, task, input, is_stock);
        for message in failure.iter_mut().chain(review.objections.iter_mut().map(|objection| &mut objection.message)) {
            early_wording::reword_types(message, circumstances.target);
        }
        *budget = review.scope.use_budget(|left| left.clone());
        review.limit.map_or(Ok(Start { failure, objections: review.objections }), |_| Err(Limit::Steps))
    }

    fn check_start(&self, review: &mut Review, task: &Task, input: &StartInput, is_stock: bool) -> Option<String> {
        let driver = task.section.field("driver");
        if !DRIVERS.contains(&driver.text()) {
            rules! { review, OtherDriver:
                true => [driver], "The `config` of the driver `{driver}` is not checked",
                    "Wadi knows the settings of `docker`, `exec`, `java` and `raw_exec`. A mistake in this task's shows only \
                     when a client starts it.", remark(Severity::Hint), among(driver.text(), &DRIVERS);
            }
            return None;
        }
        process::check_user(review, task);
        let refused_user = verdict(review, 0, is_stock).next().map(str::to_owned);
        let decoded_from = review.objections.len();
        let config = config::decode(review, task, input, is_stock);
        let errors: Vec<&str> = verdict(review, decoded_from, is_stock).collect();
        if !errors.is_empty() {
            let message = listing([&["failed to parse config: "], &errors[..]].concat().into_iter());
            // A setting is often missing only because its name is misspelt.
            review.objections[decoded_from..].sort_by_key(|objection| objection.topic == Topic::ConfigMissing);
            return refused_user.or(Some(message));
        }
        let checked_from = review.objections.len();
        self.check_config(review, task, &config?);
        refused_user.or(verdict(review, checked_from, is_stock).next().map(str::to_owned))
    }

    fn check_config(&self, review: &mut Review, task: &Task, config: &Section) {
        config::check_numbers(review, config);
        match task.driver.as_str() {
            "docker" => docker::check(review, config, self, task),
            "raw_exec" => process::check_raw(review, config),
            driver => process::check_isolated(review, config, driver == "java"),
        }
    }
}

/// The messages of the errors among the objections from `start` on.
///
/// Real clients are often set up otherwise, so what only their default settings refuse is a hint, unless they are known
/// to have those.
fn verdict(review: &mut Review, start: usize, is_stock: bool) -> impl Iterator<Item = &str> {
    for objection in review.objections[start..].iter_mut().filter(|objection| objection.severity == Severity::Error) {
        match objection.topic {
            Topic::HostVolume | Topic::ClientSetting if is_stock => {
                let operation = PatchOperation::Remove { path: "/stock_client".into() };
                objection.patch("The client has other settings", operation);
            }
            Topic::HostVolume | Topic::ClientSetting => objection.severity = Severity::Hint,
            _ => {}
        }
    }
    let errors = review.objections[start..].iter().filter(|objection| objection.severity == Severity::Error);
    errors.map(|objection| objection.message.as_str())
}
