//! Vault's mounts, secrets, versions and mocked replies.

use wadi_stores::{Fields, Mount, MountType, Secret, Vault, VaultReply};
use yew::prelude::*;

use super::blocks::{folded, grid, section};
use super::entry::{Entries, Entry};
use crate::form::{Kind, Part, Row, field, focus};
use crate::ui::{self, Icon};

const MOUNT_TYPES: [(MountType, &str); 2] = [(MountType::KvV2, "kv-v2"), (MountType::KvV1, "kv-v1")];

pub(super) fn form(vault: &Part<Vault>, entries: &Entries) -> Html {
    let mounts = field!(vault.mounts).rows(Kind::inner("mount").named(Some("secret")), &|row| mount(row, entries));
    let replies = field!(vault.replies).rows(Kind::entry("reply"), &|row| reply(row, entries));
    Html::from_iter([
        section("Key-value mounts", "`secret`, `secrets`", mounts),
        section("Replies", "for any other path, such as `database/creds/app` or `pki/issue/web`", replies),
    ])
}

fn mount(Row { part: mount, name, rename, delete, .. }: Row<Mount>, entries: &Entries) -> Html {
    let versioned = mount.value.r#type == MountType::KvV2;
    let kind = Kind::entry("secret").fresh(|_| Fields::new().into());
    html! {
        <div class="mount" role="group" aria-label={format!("Mount {name}")} data-pointer={&mount.handle.pointer}>
            <div class="mount-head">
                {Icon::FOLDER.html()}{rename}{field!(mount.r#type).select("Engine", &MOUNT_TYPES)}{delete}
            </div>
            {field!(mount.secrets).rows(kind, &|row| secret(row, versioned, entries))}
        </div>
    }
}

fn secret(Row { part: secret, name, rename, delete, .. }: Row<Secret>, versioned: bool, entries: &Entries) -> Html {
    let all = &secret.value.versions;
    // In the scenario's JSON, a secret of one version is that version.
    let versions = secret.within(None, all, |secret| Some(&mut secret.versions));
    let newest_first = (0..all.len()).rev().take(if versioned { all.len() } else { 1 });
    let body = match &all[..] {
        [Some(only)] => fields_form(&versions.within(None, only, |versions| versions.first_mut()?.as_mut())),
        _ => versions.own_rows(newest_first, &|index| version(&versions, index)),
    };
    let (handle, count) = (versions.handle.clone(), all.len());
    let add = Callback::from(move |_| {
        handle.edit(|versions| {
            let newest = versions.iter().flatten().next_back().cloned();
            versions.push(Some(newest.unwrap_or_default()));
        });
        handle.reveal(count);
    });
    let head = html! {
        <div class="titled">
            {rename}
            if versioned || all.is_empty() { {ui::button("quiet edits", "New version", add)} }
        </div>
    };
    entries.draw(Entry { pointer: &secret.handle.pointer, name, head, delete, body })
}

fn version(versions: &Part<Vec<Option<Fields>>>, index: usize) -> Html {
    let (version, number) = (versions.item(index), index + 1);
    let (state, turn) = match version.value {
        Some(_) if number == versions.value.len() => (ui::badge("accent", "current"), "Mark deleted"),
        Some(_) => (Html::default(), "Mark deleted"),
        None => (ui::badge("warning", "deleted"), "Restore as empty"),
    };
    let toggle = version.handle.on_click(|fields| *fields = fields.is_none().then(Fields::new));
    let handle = versions.handle.clone();
    let remove = Callback::from(move |click| {
        focus::to_entry(&click);
        handle.edit(move |all| drop((index < all.len()).then(|| all.remove(index))));
        handle.pin(index);
    });
    html! {
        <div class="version" role="group" aria-label={format!("Version {number}")}
            data-pointer={&version.handle.pointer}>
            <div class="version-head">
                <span class="caption">{format!("Version {number}")}</span>
                {state}
                {ui::button("quiet edits", turn, toggle)}
                {ui::icon_button("edits", Icon::DELETE, &format!("Remove version {number}"), Some(remove))}
            </div>
            {version.inner().as_ref().map(fields_form).unwrap_or_default()}
        </div>
    }
}

fn fields_form(fields: &Part<Fields>) -> Html {
    fields.pairs(Kind::inner("field").fresh(|_| "".into()), Part::json_input)
}

fn reply(Row { part: reply, name, rename, delete, .. }: Row<VaultReply>, entries: &Entries) -> Html {
    let more = grid([
        field!(reply.lease_id).field("Lease ID", ""),
        field!(reply.lease_duration).field("Lease in seconds", ""),
        field!(reply.warnings).field("Warnings", "one a line"),
        field!(reply.renewable).checkbox("Renewable"),
        field!(reply.auth).long_field("Auth (JSON)"),
        field!(reply.wrap_info).long_field("Wrap info (JSON)"),
    ]);
    let body = Html::from_iter([fields_form(&field!(reply.data)), folded("Lease and auth", false, more)]);
    entries.draw(Entry { pointer: &reply.handle.pointer, name, head: rename, delete, body })
}
