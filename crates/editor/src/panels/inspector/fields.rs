//! A row of the inspector that shows one lamp's value and sets that of all.

use eframe::egui::{Align, Layout, Ui, UiBuilder};
use lucide_icons::Icon;
use manylight_assets::{rig::Lamp, stage::StagedLamp};

use crate::panels::widgets;

pub(super) type Edit = (&'static str, Box<dyn Fn(&mut Lamp)>);

pub(super) struct Fields<'a> {
    /// The one on show.
    pub active: &'a StagedLamp,
    pub selected: Vec<&'a StagedLamp>,
    /// What the user changed in this frame.
    pub edit: Option<Edit>,
}

impl Fields<'_> {
    /// Where the selected lamps differ, a button gives them all the value on show.
    pub fn row<T: Clone + PartialEq + 'static>(
        &mut self,
        ui: &mut Ui,
        label: &'static str,
        get: impl Fn(&StagedLamp) -> T,
        set: impl Fn(&mut Lamp, T) + 'static,
        controls: impl FnOnce(&mut Ui, &mut T),
    ) {
        let before = get(self.active);
        let (mut value, mut for_all) = (before.clone(), false);
        let mixed = self.selected.iter().any(|staged| get(staged) != before);
        widgets::row(ui, label, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let hint = "The selected lamps differ. Click to give them all this value.";
                for_all = mixed && widgets::icon_button(ui, Icon::EqualNot, hint).clicked();
                let inner = UiBuilder::new().layout(Layout::left_to_right(Align::Center));
                ui.scope_builder(inner.id_salt("controls"), |ui| controls(ui, &mut value));
            })
        });
        if for_all || value != before {
            self.edit = Some((label, Box::new(move |lamp| set(lamp, value.clone()))));
        }
    }
}

/// A [`Fields::row`] for a field of [`Lamp`] that is shown as it is stored.
macro_rules! field {
    ($fields:expr, $ui:expr, $label:expr, $field:ident, $controls:expr) => {
        $fields.row(
            $ui,
            $label,
            |staged| Clone::clone(&staged.lamp.$field),
            |lamp, value| lamp.$field = value,
            $controls,
        )
    };
}
pub(super) use field;
