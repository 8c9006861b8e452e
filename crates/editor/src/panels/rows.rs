//! Which rows the light table has, and in what order.

use std::collections::{BTreeMap, HashSet};

use manylight_assets::{
    Stage,
    stage::{LampKey, StagedLamp},
};
use manylight_render::FrameStatistics;

use crate::document::natural_order;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Column {
    #[default]
    Name,
    Kind,
    Brightness,
    Cost,
}

/// What the user has asked of the table.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Query {
    /// Words that must all be in a lamp's name, group or kind, in any case.
    pub search: String,
    pub sort: Column,
    pub reversed: bool,
    pub folded: HashSet<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Row {
    /// A group's name, and those of its lamps that match the search.
    Group(String, Vec<LampKey>),
    Lamp(LampKey),
}

impl Row {
    pub fn keys(&self) -> &[LampKey] {
        match self {
            Self::Group(_, keys) => keys,
            Self::Lamp(key) => std::slice::from_ref(key),
        }
    }
}

/// The shadow pages that a lamp needs for the present view.
pub(super) fn pages(statistics: Option<&FrameStatistics>, staged: &StagedLamp) -> u32 {
    statistics.and_then(|all| all.lights.get(&staged.node)).map_or(0, |light| light.pages)
}

impl Query {
    /// The groups by name, then the lamps that are in none.
    pub fn rows(&self, stage: &Stage, statistics: Option<&FrameStatistics>) -> Vec<Row> {
        let mut lamps: Vec<_> = stage.lamps().iter().filter(self.matcher()).collect();
        lamps.sort_by_cached_key(|staged| natural_order(&staged.lamp.name));
        match self.sort {
            Column::Name => {}
            Column::Kind => lamps.sort_by_key(|staged| staged.lamp.kind),
            Column::Brightness => {
                lamps.sort_by(|a, b| b.light.intensity.total_cmp(&a.light.intensity))
            }
            Column::Cost => lamps.sort_by_cached_key(|staged| !pages(statistics, staged)),
        }
        if self.reversed {
            lamps.reverse();
        }
        let mut groups = BTreeMap::<&str, Vec<LampKey>>::new();
        for staged in lamps {
            groups.entry(&staged.lamp.group).or_default().push(staged.key.clone());
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_cached_key(|(name, _)| (name.is_empty(), natural_order(name)));
        let mut rows = Vec::new();
        for (name, keys) in groups {
            if !name.is_empty() {
                rows.push(Row::Group(name.into(), keys.clone()));
            }
            if !self.folded.contains(name) {
                rows.extend(keys.into_iter().map(Row::Lamp));
            }
        }
        rows
    }

    pub fn matcher(&self) -> impl Fn(&&StagedLamp) -> bool {
        let search = self.search.to_lowercase();
        move |staged| {
            let lamp = &staged.lamp;
            let text = || format!("{} {} {:?}", lamp.name, lamp.group, lamp.kind).to_lowercase();
            search.split_whitespace().all(|word| text().contains(word))
        }
    }
}
