//! What each command does.

use std::path::Path;

use eframe::egui::ViewportCommand;
use manylight_assets::rig::{Kind, Rig, SavedView, Section, Shape, Wipe};
use manylight_core::Shading;

use crate::{
    Editor,
    commands::Command,
    document::{Item, Namer, Pose},
    files::{Next, Purpose},
    panels::{Dialog, Tab, counted},
    picking::Ray,
    viewport::{Follow, Tool},
};

/// Copied lamps are the text of a rig, whose paths are relative to this file.
const CLIPBOARD: &str = "/clipboard";

impl Editor {
    pub(crate) fn perform(&mut self, command: Command) {
        use Command::*;
        if !self.is_available(command) {
            return;
        }
        if command != Cancel {
            self.document.commit();
        }
        self.status.clear();
        let flip = |switch: &mut bool| *switch = !*switch;
        match command {
            Open => self.ask_for_path(Purpose::Open),
            OpenDemo => self.leave(Next::Open(None)),
            Save => self.save(None),
            SaveAs => self.ask_for_path(Purpose::Save(None)),
            Export => {
                let last = self.document.rig().export.clone().unwrap_or_default();
                self.ask_for_path(Purpose::Export(last));
            }
            ExportAgain => self.export_again(),
            Screenshot => self.ask_for_path(Purpose::Screenshot),
            Quit => self.leave(Next::Quit),

            Undo => self.status.tell(format!("Undone: {}", self.document.undo().unwrap_or(""))),
            Redo => self.status.tell(format!("Redone: {}", self.document.redo().unwrap_or(""))),
            Cut => [Copy, Delete].into_iter().for_each(|command| self.perform(command)),
            Copy => self.copy(),
            Paste => self.context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Duplicate => self.document.paste("Duplicate", &self.document.copy(), None),
            Delete => self.delete(),
            SelectAll => self.document.select(self.panels.table.listed(&self.document)),
            Cancel => self.cancel(),
            Rename => self.rename(),
            Group => self.document.group(),
            Brighter => self.document.brighten(0.5),
            Dimmer => self.document.brighten(-0.5),

            Move => self.viewport.tool = Tool::Move,
            Rotate => self.viewport.tool = Tool::Rotate,
            Aim => self.viewport.toggle_tool(Tool::Aim),
            Probe => self.viewport.toggle_tool(Tool::Probe),
            Place => self.viewport.toggle_tool(Tool::Place),
            Point => self.choose_kind(Kind::Point),
            Spot => self.choose_kind(Kind::Spot),
            Sun => self.choose_kind(Kind::Sun),
            Array => self.panels.toggle_array(self.document.yardstick()),
            Fixtures => self.panels.toggle_fixtures(&self.document),
            AddBox => self.viewport.toggle_tool(Tool::Prop(Shape::Box)),
            AddSphere => self.viewport.toggle_tool(Tool::Prop(Shape::Sphere)),
            AddPlane => self.viewport.toggle_tool(Tool::Prop(Shape::Plane)),
            AddModel => self.ask_for_path(Purpose::Model),
            Snap => flip(&mut self.viewport.snap.on),

            Frame if !self.document.selection.is_empty() => self.frame_selection(),
            Frame | FrameAll => self.frame(self.document.stage.bounds()),
            LookThrough => self.look_through_lamp(),
            SaveView => self.save_view(),
            Hide => self.document.hide(),
            ShowAll => self.document.show_all(),
            Solo if self.document.is_soloing() => self.document.end_solo(),
            Solo => self.document.toggle_solo(&self.document.selected_keys()),
            Section => self.toggle_section(),
            Wipe => self.toggle_wipe(),
            WorkLight => flip(&mut self.viewport.work_light),
            Icons => flip(&mut self.viewport.icons),
            Meter => self.meter(),
            Play => self.playback.toggle(&self.document.stage),
            Atlas => flip(&mut self.panels.atlas),
            DepthCube => flip(&mut self.panels.depth_cube),
            Draft => flip(&mut self.picture.drafts),
            HidePanels => flip(&mut self.panels.hidden),
            Help => self.dialogs.push(Dialog::Shortcuts),
        }
    }

    /// Backs out of the innermost thing that is going on.
    fn cancel(&mut self) {
        if self.viewport.end_drag() {
            self.document.cancel();
        } else if self.panels.array.is_some() || self.panels.fixtures.is_some() {
            (self.panels.array, self.panels.fixtures) = (None, None);
        } else if !matches!(self.viewport.tool, Tool::Move | Tool::Rotate) {
            self.viewport.tool = Tool::Move;
        } else if self.camera.lamp().is_some() {
            self.camera.leave_lamp();
        } else {
            self.document.selection.clear();
            self.viewport.probe = None;
        }
    }

    fn copy(&mut self) {
        match self.document.copy().to_text(Path::new(CLIPBOARD), "") {
            Ok(text) => self.context.copy_text(text),
            Err(error) => self.status.warn(error.to_string()),
        }
    }

    /// Pastes at the surface under the pointer, or else where the originals stood.
    pub(crate) fn paste(&mut self, text: &str) {
        let Ok(copy) = Rig::parse(text, Path::new(CLIPBOARD)) else {
            return self.status.warn("The clipboard holds no lamps or props");
        };
        let hit = self.viewport.pointer.and_then(|pointer| self.surface_at(pointer));
        let place = hit.map(|hit| hit.point + hit.normal * self.viewport.offset);
        self.document.paste("Paste", &copy, place);
    }

    fn delete(&mut self) {
        if self.document.selection.iter().any(|item| matches!(item, Item::Object(..))) {
            self.status.tell("A part of the level cannot be deleted. H hides it.");
        }
        let own = self.document.delete();
        if own > 0 {
            let lights = counted(own, "light");
            self.status.tell(format!("Switched off {lights} of the model's own"));
        }
    }

    fn rename(&mut self) {
        (self.panels.hidden, self.panels.tab) = (false, Tab::Lamps);
        self.panels.table.rename(self.document.active_lamp());
    }

    fn choose_kind(&mut self, kind: Kind) {
        if self.viewport.tool == Tool::Place || self.document.active_lamp().is_none() {
            (self.viewport.tool, self.viewport.next_kind) = (Tool::Place, kind);
        } else {
            self.set_kind(kind);
        }
    }

    pub(crate) fn set_kind(&mut self, kind: Kind) {
        let (picker, fallback) = (&mut self.picker, 2.0 * self.document.yardstick());
        self.document.set_kind(kind, |stage, pose: Pose| {
            let hit = picker.blocker(&stage.scene, Ray::new(pose.position, pose.forward()), 1e9);
            hit.map_or(fallback, |hit| hit.distance.max(fallback / 2.0))
        });
    }

    fn frame_selection(&mut self) {
        let mut bounds = self.document.bounds_of(&self.document.selection, &mut self.picker);
        let margin = self.document.yardstick();
        (bounds.min, bounds.max) = (bounds.min - margin / 2.0, bounds.max + margin / 2.0);
        self.frame(bounds);
    }

    pub(crate) fn frame(&mut self, bounds: manylight_core::Aabb) {
        self.camera.frame(bounds, self.viewport.aspect());
    }

    fn look_through_lamp(&mut self) {
        match self.document.active_lamp() {
            Some(staged) if self.camera.lamp().is_none() => {
                self.camera.follow(Follow::Lamp(staged.key.clone()));
            }
            _ => self.camera.leave_lamp(),
        }
    }

    fn save_view(&mut self) {
        let name = Namer::new(&self.document.stage).next("View");
        self.status.tell(format!("Saved as {name}. The Scene tab renames it."));
        let view = SavedView { name, ..self.camera.saved() };
        self.document.edit("Save view", |rig| rig.views.push(view));
    }

    fn toggle_section(&mut self) {
        let bounds = self.document.stage.bounds();
        let at = if bounds.is_empty() { 0.0 } else { bounds.center().y };
        self.document.edit("Section plane", |rig| {
            rig.editor.section = rig.editor.section.xor(Some(Section { at, ..Section::default() }));
        });
    }

    fn toggle_wipe(&mut self) {
        self.document.edit("Wipe", |rig| {
            let other = match rig.settings.shading {
                Shading::Gouraud => Shading::Phong,
                _ => Shading::Gouraud,
            };
            rig.wipe = rig.wipe.xor(Some(Wipe { shading: Some(other), ..Wipe::default() }));
        });
        if self.document.rig().wipe.is_some() {
            self.panels.tab = Tab::Scene;
        }
    }

    fn meter(&mut self) {
        let (stage, aspect) = (&mut self.document.stage, self.viewport.aspect());
        match self.picture.meter(stage, &self.camera.viewpoint, aspect) {
            Ok(Some(ev100)) => {
                self.document.edit("Exposure", |rig| rig.settings.exposure = Some(ev100));
                self.status.tell(format!("Metered at EV {ev100:.1}"));
            }
            Ok(None) => {
                self.status.tell("There is no light to meter. The work light does not count.")
            }
            Err(error) => self.status.warn(error.to_string()),
        }
    }
}
