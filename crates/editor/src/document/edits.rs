//! Deleting and hiding, and changes to props, objects and materials.

use std::collections::HashSet;

use manylight_assets::{
    rig::{Lamp, MaterialChanges, ObjectChanges, Prop, Rig},
    stage::{LampKey, Orphan, OrphanKind},
};

use super::{Document, Item};

impl Document {
    /// Removes the selected lamps, props and added models. A model's own lights, which the rig
    /// cannot remove, are switched off; returns how many.
    pub fn delete(&mut self) -> usize {
        let level = self.rig().models.first().map(|level| level.id);
        let ids: HashSet<u32> = (self.selection.iter())
            .filter_map(|item| match item {
                Item::Lamp(LampKey::Rig(id)) | Item::Prop(id) | Item::Model(id) => Some(*id),
                _ => None,
            })
            .filter(|id| Some(*id) != level)
            .collect();
        let off = |lamp: &Lamp| Lamp { enabled: false, ..lamp.clone() };
        let own = self.selected_lamps().filter(|staged| matches!(staged.key, LampKey::Model(..)));
        let own: Vec<_> = own.map(|staged| (staged.key.clone(), off(&staged.lamp))).collect();
        let switched_off = own.len();
        let mut rig = self.stage.rig_with(own);
        let holder = |lamp: &Lamp| lamp.fixture.as_ref().and_then(|fixture| fixture.model);
        rig.lights.retain(|lamp| {
            !ids.contains(&lamp.id) && !holder(lamp).is_some_and(|id| ids.contains(&id))
        });
        rig.props.retain(|prop| !ids.contains(&prop.id));
        rig.models.retain(|model| !ids.contains(&model.id));
        self.stage.delete_copies(&mut rig);
        self.replace("Delete", rig);
        self.selection.clear();
        switched_off
    }

    /// Takes the selection out of the view. Geometry still casts shadows.
    pub fn hide(&mut self) {
        self.edit_selected("Hide", |lamp, _| lamp.hidden = true);
        let (mut rig, scene) = (self.rig().clone(), &self.stage.scene);
        for item in &self.selection {
            match item {
                Item::Prop(id) => {
                    rig.props.iter_mut().for_each(|prop| prop.hidden |= prop.id == *id)
                }
                Item::Object(model, path) => {
                    edit_object(&mut rig, *model, path, |it| it.hidden = true)
                }
                Item::Model(id) => {
                    let Some(staged) = self.stage.model(*id) else { continue };
                    for path in
                        scene.children(staged.root).iter().filter_map(|top| staged.path_of(*top))
                    {
                        edit_object(&mut rig, *id, &path, |it| it.hidden = true);
                    }
                }
                Item::Lamp(_) => {}
            }
        }
        self.replace("Hide", rig);
        self.selection.clear();
    }

    pub fn show_all(&mut self) {
        let hidden = self.stage.lamps().iter().filter(|staged| staged.lamp.hidden);
        let keys: Vec<_> = hidden.map(|staged| staged.key.clone()).collect();
        self.edit_lamps("Show all", &keys, |lamp, _, _| lamp.hidden = false);
        self.edit("Show all", |rig| {
            rig.props.iter_mut().for_each(|prop| prop.hidden = false);
            for model in &mut rig.models {
                model.objects.values_mut().for_each(|object| object.hidden = false);
                model.objects.retain(|_, object| *object != ObjectChanges::default());
            }
        });
        self.end_solo();
    }

    /// Changes each selected object.
    pub fn edit_objects(&mut self, label: &'static str, change: impl Fn(&mut ObjectChanges)) {
        let mut rig = self.rig().clone();
        for item in &self.selection {
            if let Item::Object(model, path) = item {
                edit_object(&mut rig, *model, path, &change);
            }
        }
        self.replace(label, rig);
    }

    /// Changes each selected prop.
    pub fn edit_props(&mut self, change: impl FnMut(&mut Prop)) {
        let mut rig = self.rig().clone();
        let props = rig.props.iter_mut();
        props.filter(|prop| self.selection.contains(&Item::Prop(prop.id))).for_each(change);
        self.replace("Prop", rig);
    }

    pub fn edit_material(
        &mut self,
        model: u32,
        name: &str,
        change: impl FnOnce(&mut MaterialChanges),
    ) {
        self.edit("Material", |rig| {
            let Some(model) = rig.model_mut(model) else { return };
            change(model.materials.entry(name.into()).or_default());
            model.materials.retain(|_, changes| *changes != MaterialChanges::default());
        });
    }

    /// Drops an edit whose target has vanished, or the lamps of a vanished fixture.
    pub fn forget(&mut self, Orphan { model, kind, target }: &Orphan) {
        let (before, mut rig) = (self.rig(), self.rig().clone());
        match (kind, rig.model_mut(*model)) {
            (OrphanKind::Light, Some(model)) => _ = model.lights.remove(target),
            (OrphanKind::Object, Some(model)) => _ = model.objects.remove(target),
            (OrphanKind::Material, Some(model)) => _ = model.materials.remove(target),
            _ => rig.lights.retain(|lamp| {
                let lost = |fixture| before.model_of(fixture).unwrap_or_default() == *model;
                !lamp
                    .fixture
                    .as_ref()
                    .is_some_and(|fixture| fixture.object == *target && lost(fixture))
            }),
        }
        self.stage.delete_copies(&mut rig);
        self.replace("Forget", rig);
    }
}

fn edit_object(rig: &mut Rig, model: u32, path: &str, change: impl FnOnce(&mut ObjectChanges)) {
    let Some(model) = rig.model_mut(model) else { return };
    change(model.objects.entry(path.into()).or_default());
    model.objects.retain(|_, object| *object != ObjectChanges::default());
}
