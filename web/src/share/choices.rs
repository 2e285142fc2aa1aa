//! Remembers in the tab what the person chose to mask.

use wadi_transfer::sharing::Choices;
use yew::prelude::*;

use crate::bridge;
use crate::state::Document;

const KEY: &str = "wadi-masking";

pub(super) fn recall() -> Choices {
    let flags = bridge::recall(KEY).unwrap_or_default().bytes().map(|flag| flag != b'0').collect::<Vec<_>>();
    let recalled = |(without_unread, masked): (&bool, &[bool])| {
        Some(Choices { masked: masked.try_into().ok()?, without_unread: *without_unread })
    };
    flags.split_last().and_then(recalled).unwrap_or_default()
}

pub(super) fn remember(choices: Choices) -> Choices {
    let flags = choices.masked.into_iter().chain([choices.without_unread]);
    bridge::remember(KEY, &flags.map(|flag| if flag { '1' } else { '0' }).collect::<String>());
    choices
}

/// Masks the secrets again whenever other work comes on show, since the choice to show them was not made for it.
#[hook]
pub(crate) fn use_masking_of_new_work(shown: &Document) {
    use_effect_with(shown.origin.clone(), |_| {
        || {
            let (chosen, safe) = (recall(), Choices::default());
            let masked = std::array::from_fn(|kind| chosen.masked[kind] || safe.masked[kind]);
            if masked != chosen.masked {
                remember(Choices { masked, ..chosen });
            }
        }
    });
}
