//! The work being edited: a staged rig, what is selected in it, and its history. It knows nothing
//! of egui or the GPU.

mod arrays;
mod clipboard;
mod edits;
mod fixtures;
mod lamps;
mod naming;
mod poses;
mod scaling;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use arrays::{Array, Pattern};
pub(crate) use fixtures::FixtureSearch;
use indexmap::IndexSet;
pub(crate) use lamps::{BULBS, significant};
use manylight_assets::{
    Stage, limits,
    rig::{Lamp, Rig, RigError, SavedView},
    stage::{LampKey, Library, StagedLamp, ViewFilter},
};
use manylight_core::Aabb;
pub(crate) use naming::{Namer, natural_order};
pub(crate) use poses::{Pose, rounded};
pub(crate) use scaling::Resize;

/// Something that can be selected.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Item {
    Lamp(LampKey),
    Prop(u32),
    Model(u32),
    /// One of a model's nodes, or one of a node's several surfaces, by name path.
    Object(u32, Arc<str>),
}

type Selection = IndexSet<Item, foldhash::fast::RandomState>;

/// A state to return to, and the name of the edit that left it.
struct Step {
    label: &'static str,
    rig: Rig,
    selection: Selection,
}

#[derive(Default)]
pub(crate) struct Document {
    pub stage: Stage,
    /// Where the rig is saved, once it has been.
    pub path: Option<PathBuf>,
    /// The last is the one that the inspector shows.
    pub selection: Selection,
    /// Why the last edit was refused, until someone takes it.
    pub refusal: Option<String>,
    /// Held through a gesture, because measuring after each move would visit every vertex.
    bounds: Option<Aabb>,
    saved: Rig,
    unsaved: bool,
    /// Rises with every change to the stage but its pose.
    revision: u64,
    /// The state before the edits that will become one step.
    gesture: Option<Step>,
    undo: Vec<Step>,
    redo: Vec<Step>,
}

impl Document {
    pub fn new(mut stage: Stage, path: Option<PathBuf>) -> Self {
        stage.set_filter(Some(ViewFilter::default()));
        Self { saved: stage.rig().clone(), stage, path, ..Self::default() }
    }

    pub fn rig(&self) -> &Rig {
        self.stage.rig()
    }

    /// The box around all geometry, in metres. It holds still during a drag.
    pub fn bounds(&self) -> Aabb {
        self.bounds.unwrap_or_else(|| self.stage.bounds())
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_unsaved(&self) -> bool {
        self.unsaved
    }

    /// The rig as its file last had it.
    pub fn saved(&self) -> &Rig {
        &self.saved
    }

    pub fn set_saved(&mut self, rig: Rig) {
        self.saved = rig;
        self.note_change();
    }

    /// The file's name, without its extensions.
    pub fn title(&self) -> String {
        let Some(name) = self.path.as_deref().and_then(Path::file_stem) else {
            return self.rig().models.first().map_or("untitled".into(), |model| model.name.clone());
        };
        name.to_string_lossy().trim_end_matches(".rig").into()
    }

    /// Changes the rig. Every edit until the next [`Self::commit`] is undone as one.
    pub fn edit(&mut self, label: &'static str, change: impl FnOnce(&mut Rig)) {
        let mut rig = self.rig().clone();
        change(&mut rig);
        self.replace(label, rig);
    }

    /// Changes each of these lights, whether it is the rig's or a model's.
    pub fn edit_lamps(
        &mut self,
        label: &'static str,
        keys: &[LampKey],
        mut change: impl FnMut(&mut Lamp, &StagedLamp, &Stage),
    ) {
        let changed = keys.iter().filter_map(|key| self.stage.lamp(key)).map(|staged| {
            let mut lamp = Lamp::clone(&staged.lamp);
            change(&mut lamp, staged, &self.stage);
            (staged.key.clone(), lamp)
        });
        let rig = self.stage.rig_with(changed);
        self.replace(label, rig);
    }

    pub fn edit_selected(
        &mut self,
        label: &'static str,
        mut change: impl FnMut(&mut Lamp, &StagedLamp),
    ) {
        self.edit_lamps(label, &self.selected_keys(), |lamp, staged, _| change(lamp, staged));
    }

    pub fn replace(&mut self, label: &'static str, rig: Rig) {
        if rig == *self.rig() {
            return;
        }
        if let Err(refusal) = rig.validate_since(self.rig()) {
            self.refusal = Some(refusal.to_string());
            return;
        }
        let added = rig.lights.len().saturating_sub(self.rig().lights.len());
        if added > 0 && (self.stage.lamps().len() + added) as u64 > limits::LIGHTS.most {
            self.refusal = Some(format!("a scene holds at most {} lamps", limits::LIGHTS.most));
            return;
        }
        if self.gesture.is_none() {
            (self.gesture, self.bounds) = (Some(self.step(label)), Some(self.bounds()));
        }
        self.stage.set_rig(rig);
        self.note_change();
    }

    /// Returns to the rig as its file has it, as a step that can be undone.
    pub fn revert(&mut self) {
        self.commit();
        self.replace("Read from disk", self.saved.clone());
        self.commit();
    }

    /// Changes the rig as if it had always been so: there is nothing to undo or save.
    fn amend(&mut self, change: impl Fn(&mut Rig)) {
        let steps = self.undo.iter_mut().chain(&mut self.redo).chain(&mut self.gesture);
        steps.for_each(|step| change(&mut step.rig));
        change(&mut self.saved);
        let mut rig = self.rig().clone();
        change(&mut rig);
        self.stage.set_rig(rig);
        self.note_change();
    }

    pub fn in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// Ends a step.
    pub fn commit(&mut self) {
        let Some(step) = self.gesture.take() else { return };
        self.bounds = None;
        if step.rig != *self.rig() {
            self.undo.push(step);
            self.redo.clear();
        }
    }

    /// Takes back the edits since the last commit.
    pub fn cancel(&mut self) {
        if let Some(step) = self.gesture.take() {
            self.restore(step);
        }
    }

    pub fn undo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.undo.pop()?;
        self.redo.push(self.step(step.label));
        Some(self.restore(step))
    }

    pub fn redo(&mut self) -> Option<&'static str> {
        self.commit();
        let step = self.redo.pop()?;
        self.undo.push(self.step(step.label));
        Some(self.restore(step))
    }

    pub fn can_undo(&self) -> bool {
        self.gesture.is_some() || !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Writes the rig with the camera that it should reopen on. A failure changes nothing.
    pub fn save(&mut self, path: &Path, camera: SavedView) -> Result<(), RigError> {
        let mut rig = self.rig().clone();
        rig.editor.camera = Some(camera);
        rig.save(path)?;
        self.path = Some(path.into());
        self.set_saved(self.rig().clone());
        Ok(())
    }

    pub fn set_library(&mut self, library: Library) {
        self.stage.set_library(library);
        self.note_change();
    }

    pub fn is_solo(&self, key: &LampKey) -> bool {
        self.stage.filter().is_some_and(|filter| filter.solo.contains(key))
    }

    pub fn is_soloing(&self) -> bool {
        let mut solo = self.stage.filter().into_iter().flat_map(|filter| &filter.solo);
        solo.any(|key| self.stage.lamp(key).is_some())
    }

    /// Solos these lamps beside any others, or ends their solo if they all have one.
    pub fn toggle_solo(&mut self, keys: &[LampKey]) {
        let mut filter = self.stage.filter().cloned().unwrap_or_default();
        if keys.iter().all(|key| filter.solo.contains(key)) {
            keys.iter().for_each(|key| _ = filter.solo.remove(key));
        } else {
            filter.solo.extend(keys.iter().cloned());
        }
        self.stage.set_filter(Some(filter));
        self.revision += 1;
    }

    pub fn end_solo(&mut self) {
        self.stage.set_filter(Some(ViewFilter::default()));
        self.revision += 1;
    }

    pub fn select(&mut self, items: impl IntoIterator<Item = Item>) {
        self.selection = items.into_iter().collect();
    }

    pub fn toggle_selected(&mut self, item: Item) {
        if !self.selection.shift_remove(&item) {
            self.selection.insert(item);
        }
    }

    pub fn is_selected(&self, key: &LampKey) -> bool {
        self.selection.contains(&Item::Lamp(key.clone()))
    }

    pub fn selected_lamps(&self) -> impl DoubleEndedIterator<Item = &StagedLamp> {
        self.selection.iter().filter_map(|item| match item {
            Item::Lamp(key) => self.stage.lamp(key),
            _ => None,
        })
    }

    pub fn selected_keys(&self) -> Vec<LampKey> {
        self.selected_lamps().map(|staged| staged.key.clone()).collect()
    }

    /// The lamp selected last.
    pub fn active_lamp(&self) -> Option<&StagedLamp> {
        self.selected_lamps().next_back()
    }

    fn step(&self, label: &'static str) -> Step {
        Step { label, rig: self.rig().clone(), selection: self.selection.clone() }
    }

    fn restore(&mut self, step: Step) -> &'static str {
        self.stage.set_rig(step.rig);
        (self.selection, self.bounds) = (step.selection, None);
        self.note_change();
        step.label
    }

    fn note_change(&mut self) {
        self.revision += 1;
        self.unsaved = self.saved != *self.rig();
    }
}
