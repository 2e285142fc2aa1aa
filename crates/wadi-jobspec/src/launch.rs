//! The child that runs in the place of a periodic or parameterized job.

use std::collections::BTreeSet;

use wadi_functions::Host;
use wadi_hcl::{Span, Text};
use wadi_scenario::{PatchOperation, Severity};

use crate::allocation::Pair;
use crate::objection::listed;
use crate::review::{Review, rules};
use crate::{Circumstances, Job, Objection, Rejection, Section, Task};

const LARGEST_PAYLOAD: usize = 16 << 10;
/// It stands for the random end of a dispatched job's id.
const RANDOM_PART: &str = "3f9a1c7e";

#[derive(Debug)]
pub(crate) struct Child {
    pub(crate) id: String,
    pub(crate) name: String,
    /// The keys that a dispatch may give. Those that nothing sets are empty.
    declared_meta: Vec<(String, Text)>,
    dispatched_meta: Vec<(String, Text)>,
    payload: String,
    cause: Span,
}

impl Job {
    /// Launches the child, if the job has any.
    pub(crate) fn launch(&mut self, given: &Circumstances, objections: &mut Vec<Objection>) -> Result<(), Rejection> {
        let parameterized = self.section.child("parameterized");
        let Some(cause) = parameterized.or(self.section.child("periodic")) else { return Ok(()) };
        let time = Host::new(given.clock.as_deref(), None).unwrap_or_default().now.unix;
        let is_described =
            given.clock.is_some() || !given.dispatch_meta.is_empty() || !given.dispatch_payload.is_empty();
        let id = match parameterized {
            Some(_) => format!("{}/dispatch-{time}-{RANDOM_PART}", self.id),
            None => format!("{}/periodic-{time}", self.id),
        };
        let mut child = Child {
            name: if is_described { &id } else { &self.name }.clone(),
            id,
            declared_meta: Vec::new(),
            dispatched_meta: Vec::new(),
            payload: String::new(),
            cause: cause.block.header.clone(),
        };
        if let Some(block) = parameterized {
            check_dispatch(block, given, objections)?;
            let keys = block.strings("meta_required").chain(block.strings("meta_optional"));
            child.declared_meta = keys.map(|key| (key.to_owned(), Text::default())).collect();
            child.dispatched_meta =
                given.dispatch_meta.iter().map(|(key, text)| (key.clone(), text.as_str().into())).collect();
            child.payload.clone_from(&given.dispatch_payload);
        }
        self.child = Some(child);
        Ok(())
    }

    /// The job's metadata, where a later entry wins.
    pub(crate) fn meta(&self) -> Vec<Pair<'_>> {
        let own = self.section.pairs("meta");
        let Some(Child { declared_meta, dispatched_meta, cause, .. }) = &self.child else { return own };
        let [declared, dispatched] = [declared_meta, dispatched_meta]
            .map(|meta| meta.iter().map(|(key, value)| (key.as_str(), value, cause.clone())));
        declared.chain(own).chain(dispatched).collect()
    }

    /// The payload of the dispatch, and its path from the task's folder, if the task gets it.
    pub fn payload_for(&self, task: &Task) -> Option<(String, &str)> {
        let payload = self.child.as_ref().map(|child| child.payload.as_str()).filter(|payload| !payload.is_empty())?;
        let file = task.section.child("dispatch_payload")?.string("file").filter(|file| !file.is_empty())?;
        Some((crate::path::clean(&format!("local/{file}")), payload))
    }
}

fn check_dispatch(block: &Section, given: &Circumstances, objections: &mut Vec<Objection>) -> Result<(), Rejection> {
    let [payload, required, optional] = block.fields(["payload", "meta_required", "meta_optional"]);
    let allowed = BTreeSet::from_iter(block.strings("meta_required").chain(block.strings("meta_optional")));
    let strays: Vec<&str> =
        given.dispatch_meta.keys().map(String::as_str).filter(|key| !allowed.contains(key)).collect();
    let (size, keys, known) = (given.dispatch_payload.len(), strays.join(" "), listed(&Vec::from_iter(allowed)));
    let mut review = Review::default();
    let is_refused = review.first(format_args!(""), &|review| {
        rules! { review, Dispatch:
            payload.text() == "forbidden" && size > 0 => [payload], "Payload provided but forbidden by parameterized job",
                "The job is dispatched with a payload, and it takes none.",
                patch("Dispatch it without the payload", PatchOperation::Remove { path: "/dispatch_payload".into() });
            size > LARGEST_PAYLOAD => [block], "Payload exceeds maximum size; {size} > {LARGEST_PAYLOAD}",
                "A payload has at most 16 KiB. Pass the address of anything larger, and fetch it with an `artifact` block.";
            !strays.is_empty() => [optional, required], "Dispatch request included unpermitted metadata keys: [{keys}]",
                "A dispatch may give only the keys in `meta_required` and `meta_optional`, which are {known}.";
        }
    });
    if is_refused {
        *objections = review.objections;
        return Err(Rejection::of(objections[0].message.clone(), objections));
    }
    for key in required.items() {
        let path = format!("/dispatch_meta/{}", key.text().replace('~', "~0").replace('/', "~1"));
        rules! { review, DispatchMeta:
            !given.dispatch_meta.contains_key(key.text()) => [key], "The dispatch gives no value for `{key}`",
                "Nomad refuses a dispatch without it. Until it has one, Wadi takes the job's own `meta`, or else an empty text.",
                remark(Severity::Hint), patch("Give it a value", PatchOperation::Add { path: path.clone(), value: key.text().into() });
        }
    }
    rules! { review, DispatchMeta:
        payload.text() == "required" && size == 0 => [payload], "The dispatch gives no payload",
            "Nomad refuses a dispatch without one. Until it has one, Wadi renders the job without it.", remark(Severity::Hint),
            patch("Give it a payload", PatchOperation::Add { path: "/dispatch_payload".into(), value: "payload".into() });
    }
    objections.extend(review.objections);
    Ok(())
}
