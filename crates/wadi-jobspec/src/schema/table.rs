//! Reading the tables, whose form is described at the top of `jobspec.txt`.

use std::collections::BTreeMap;

use wadi_hcl::Block;

use super::{ArgumentRule, Child, Dating, Layout};

type Labels = &'static [&'static str];

pub(super) fn read(tables: [&'static str; 2]) -> BTreeMap<&'static str, Layout> {
    let (mut layouts, mut labels) = (Vec::new(), BTreeMap::<&str, Labels>::new());
    for line in tables.into_iter().flat_map(str::lines).filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (words, help) = line.split_once(" - ").unwrap_or((line, ""));
        match (words.strip_prefix("  "), layouts.last_mut()) {
            (Some(words), Some((_, layout))) => add_line(layout, words, help),
            _ => {
                let (name, label) = words.split_once('(').unwrap_or((words, ""));
                labels.extend(
                    (!label.is_empty()).then_some((name, if label == ")" { &[""] } else { &["name"] } as Labels)),
                );
                layouts.push((name, Layout { help, ..Layout::default() }));
            }
        }
    }
    let mut by_name = BTreeMap::new();
    for (name, mut layout) in layouts {
        for ((_, own_labels), child) in layout.blocks.iter_mut().zip(&layout.children) {
            *own_labels = labels.get(child.layout).copied().unwrap_or_default();
        }
        layout.blocks.push(Block::DYNAMIC);
        by_name.insert(name, layout);
    }
    by_name
}

/// Names are kept in alphabetical order, since Nomad suggests the first near one in that order.
fn add_line(layout: &mut Layout, words: &'static str, help: &'static str) {
    let mut words = words.split(' ');
    while let Some(word) = words.next() {
        let (word, dating) = word.split_once('@').map_or((word, None), |(word, date)| (word, Dating::parse(date)));
        layout.datings.extend(word.split(['?', '!', ':', '{', '[']).next().zip(dating));
        if let Some((name, inner)) = word.trim_end_matches(['}', ']']).split_once(['{', '[']) {
            let child =
                Child { layout: if inner.is_empty() { name } else { inner }, repeats: word.ends_with(']'), help };
            let at = layout.blocks.partition_point(|(other, _)| *other < name);
            layout.blocks.insert(at, (name, &[]));
            layout.children.insert(at, child);
            continue;
        }
        let (marked, kind) = word.split_once(':').unwrap_or((word, ""));
        let mut rule = ArgumentRule { kind, nullable: marked.ends_with('?'), help, ..ArgumentRule::default() };
        for detail in words.by_ref() {
            match detail.contains('|') {
                true => rule.choices = detail.split('|').collect(),
                false => rule.default = detail.strip_prefix('='),
            }
        }
        let name = marked.trim_end_matches(['?', '!']);
        let at = layout.arguments.partition_point(|other| *other < name);
        layout.arguments.insert(at, name);
        layout.rules.insert(at, rule);
        layout.required.extend(marked.strip_suffix('!'));
    }
}
