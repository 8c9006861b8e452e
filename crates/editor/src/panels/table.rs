//! The light table. Only the rows in view are laid out.

use eframe::egui::{
    Align2, Color32, FontId, Id, Key, Rect, Response, ScrollArea, Sense, TextEdit, Ui, pos2, vec2,
};
use lucide_icons::Icon;
use manylight_assets::stage::{LampKey, StagedLamp};

use super::{
    Tab, counted,
    inspector::Brightness,
    rows::{Column, Query, Row, pages},
    widgets,
};
use crate::{
    Editor,
    commands::Command::*,
    document::{Document, Item},
    theme,
};

const ROW_HEIGHT: f32 = 21.0;
const NAME_SIZE: f32 = 13.0;

#[derive(Default)]
pub(crate) struct Table {
    pub scroll_to: Option<LampKey>,
    query: Query,
    rows: Vec<Row>,
    /// The revision, the query and, when sorting by cost, the frame that `rows` is for.
    built_for: Option<(u64, Query, u64)>,
    /// The row from which a shift-click selects.
    anchor: usize,
    renaming: Option<Renaming>,
}

struct Renaming {
    row: Row,
    text: String,
    started: bool,
}

/// Where each part of a row goes.
struct Cells {
    eye: Rect,
    solo: Rect,
    kind: Rect,
    name: Rect,
    brightness: Rect,
    cost: Rect,
}

impl Cells {
    fn of(row: Rect) -> Self {
        let cut =
            |rect: Rect, x: f32| rect.split_left_right_at_x(x.clamp(rect.left(), rect.right()));
        let (kind, rest) = cut(row, row.left() + 22.0);
        let (rest, solo) = cut(rest, row.right() - 26.0);
        let (rest, eye) = cut(rest, row.right() - 44.0);
        let (rest, cost) = cut(rest, row.right() - 80.0);
        let (name, brightness) = cut(rest, row.right() - 134.0);
        // The scroll bar lies over the rest.
        Self { eye, solo: solo.with_max_x(row.right() - 6.0), kind, name, brightness, cost }
    }
}

impl Table {
    /// The lamps that match the search.
    pub fn listed(&self, document: &Document) -> Vec<Item> {
        let listed = document.stage.lamps().iter().filter(self.query.matcher());
        listed.map(|staged| Item::Lamp(staged.key.clone())).collect()
    }

    pub fn rename(&mut self, staged: Option<&StagedLamp>) {
        let Some(StagedLamp { key, lamp, .. }) = staged else { return };
        self.query.folded.remove(&lamp.group);
        self.scroll_to = Some(key.clone());
        let row = Row::Lamp(key.clone());
        self.renaming = Some(Renaming { row, text: lamp.name.clone(), started: false });
    }
}

fn write(ui: &Ui, cell: Rect, anchor: Align2, text: impl ToString, size: f32, color: Color32) {
    let at = anchor.pos_in_rect(&cell.shrink2(vec2(2.0, 0.0)));
    ui.painter_at(cell).text(at, anchor, text, FontId::proportional(size), color);
}

/// A name that fits a width. It loses its middle, because lamps differ at the end of their names.
fn shortened(ui: &Ui, name: &str, width: f32) -> String {
    let full =
        ui.painter().layout_no_wrap(name.into(), FontId::proportional(NAME_SIZE), theme::TEXT);
    if full.size().x <= width {
        return name.into();
    }
    let letters: Vec<char> = name.chars().collect();
    let kept = ((letters.len() as f32 * width / full.size().x) as usize).saturating_sub(2);
    let (start, end) = (&letters[..kept / 2], &letters[letters.len() - kept.div_ceil(2)..]);
    start.iter().chain(&['…']).chain(end).collect()
}

fn switch(ui: &Ui, cell: Rect, id: Id, icon: Icon, on: bool, name: &str) -> bool {
    let response = ui.interact(cell, id, Sense::click()).accessible_name(name);
    let idle = if response.hovered() { theme::TEXT } else { Color32::from_white_alpha(70) };
    write(
        ui,
        cell,
        Align2::CENTER_CENTER,
        icon.unicode(),
        13.0,
        if on { theme::ACCENT } else { idle },
    );
    response.on_hover_text(name).clicked()
}

impl Editor {
    pub(crate) fn show_table(&mut self, ui: &mut Ui) {
        ui.add_space(5.0);
        let hint = format!("{}  Search lamps", Icon::Search.unicode());
        widgets::text(ui, &mut self.panels.table.query.search, &hint).accessible_name("Search");
        self.show_table_heading(ui);
        self.refresh_rows();
        if self.document.stage.lamps().is_empty() {
            ui.weak("There are no lamps yet. Press 1, 2 or 3, then click a surface.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let rows = std::mem::take(&mut self.panels.table.rows);
        let area = ScrollArea::vertical().auto_shrink(false).animated(false);
        area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, in_view| {
            let wanted = self.panels.table.scroll_to.take().map(Row::Lamp);
            if let Some(index) =
                wanted.and_then(|wanted| rows.iter().position(|row| *row == wanted))
            {
                let top = ui.cursor().top() + (index as f32 - in_view.start as f32) * ROW_HEIGHT;
                let place =
                    Rect::from_min_size(pos2(ui.cursor().left(), top), vec2(1.0, ROW_HEIGHT));
                ui.scroll_to_rect(place, None);
            }
            in_view.for_each(|index| self.show_row(ui, &rows, index));
        });
        self.panels.table.rows = rows;
    }

    fn refresh_rows(&mut self) {
        let (table, statistics) = (&mut self.panels.table, self.picture.statistics.as_ref());
        // Rows hold still during a drag or an animation, where they would shuffle under the pointer.
        if self.document.in_gesture() && self.context.input(|input| input.pointer.any_down()) {
            return;
        }
        let by_cost = table.query.sort == Column::Cost && !self.playback.playing;
        let frame = statistics.filter(|_| by_cost).map_or(0, |statistics| statistics.frame);
        let wanted = Some((self.document.revision(), table.query.clone(), frame));
        if table.built_for != wanted {
            table.rows = table.query.rows(&self.document.stage, statistics);
            table.built_for = wanted;
        }
    }

    fn show_table_heading(&mut self, ui: &mut Ui) {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
        let (cells, query) = (Cells::of(rect), &mut self.panels.table.query);
        let shapes = Icon::Shapes.unicode().to_string();
        for (column, cell, anchor, caption, hint) in [
            (Column::Kind, cells.kind, Align2::CENTER_CENTER, shapes.as_str(), "Sort by kind"),
            (Column::Name, cells.name, Align2::LEFT_CENTER, "Name", "Sort by name"),
            (
                Column::Brightness,
                cells.brightness,
                Align2::RIGHT_CENTER,
                "Power",
                "Sort by brightness",
            ),
            (
                Column::Cost,
                cells.cost,
                Align2::RIGHT_CENTER,
                "Cost",
                "Sort by shadow pages in this view",
            ),
        ] {
            let response =
                ui.interact(cell, ui.scope_id().with(hint), Sense::click()).accessible_name(hint);
            if response.on_hover_text(hint).clicked() {
                (query.reversed, query.sort) = (query.sort == column && !query.reversed, column);
            }
            let color = if query.sort == column { theme::ACCENT } else { theme::DIM };
            write(ui, cell, anchor, caption, 11.5, color);
        }
        ui.painter().hline(rect.x_range(), rect.bottom() + 2.0, ui.visuals().window_stroke);
    }

    fn show_row(&mut self, ui: &mut Ui, rows: &[Row], index: usize) {
        let (row, document) = (&rows[index], &self.document);
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        let lamps: Vec<_> = row.keys().iter().filter_map(|key| document.stage.lamp(key)).collect();
        let Some(first) = lamps.first() else { return };
        let selected = row.keys().iter().all(|key| document.is_selected(key));
        let fill = match () {
            _ if selected => ui.visuals().selection.bg_fill,
            _ if response.contains_pointer() => Color32::from_gray(48),
            _ if index % 2 == 1 => ui.visuals().faint_bg_color,
            _ => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rect, 2.0, fill);
        let mut cells = Cells::of(rect);
        let color =
            if lamps.iter().any(|staged| staged.shines) { theme::TEXT } else { Color32::GRAY };
        let name = if let Row::Group(name, _) = row {
            let count = counted(lamps.len(), "lamp");
            write(ui, cells.brightness, Align2::RIGHT_CENTER, count, 11.0, theme::DIM);
            name.clone()
        } else {
            let indent = if first.lamp.group.is_empty() { 0.0 } else { 8.0 };
            (cells.kind, cells.name.min.x) =
                (cells.kind.translate(vec2(indent, 0.0)), cells.name.min.x + indent);
            let (icon, tint) =
                (theme::kind_icon(first.lamp.kind), theme::lamp_tint(first.light.color));
            write(ui, cells.kind, Align2::CENTER_CENTER, icon.unicode(), 13.0, tint);
            let power =
                Brightness::of(first.lamp.kind, self.panels.candela).brief(first.light.intensity);
            write(ui, cells.brightness, Align2::RIGHT_CENTER, power, 11.0, theme::DIM);
            first.lamp.name.clone()
        };
        let cost: u32 =
            lamps.iter().map(|staged| pages(self.picture.statistics.as_ref(), staged)).sum();
        write(ui, cells.cost, Align2::RIGHT_CENTER, cost, 11.0, theme::DIM);
        let hidden = lamps.iter().all(|staged| staged.lamp.hidden);
        if !self.show_renaming(ui, row, cells.name.union(cells.cost)) {
            write(
                ui,
                cells.name,
                Align2::LEFT_CENTER,
                shortened(ui, &name, cells.name.width() - 4.0),
                NAME_SIZE,
                color,
            );
        }
        let response = response.accessible_name(&name);
        self.show_row_switches(ui, row, &cells, response.id, hidden);
        if response.double_clicked() {
            self.panels.table.renaming =
                Some(Renaming { row: row.clone(), text: name, started: false });
        } else if response.clicked() || response.secondary_clicked() && !selected {
            self.select_rows(rows, index, selected);
        }
        self.show_row_menu(&response);
    }

    fn show_row_menu(&mut self, row: &Response) {
        row.context_menu(|ui| {
            self.menu_items(
                ui,
                &[&[Frame, LookThrough], &[Rename, Group, Duplicate, Delete], &[Hide, Solo]],
            );
        });
    }

    fn show_row_switches(&mut self, ui: &Ui, row: &Row, cells: &Cells, id: Id, hidden: bool) {
        let (document, folded) = (&mut self.document, &mut self.panels.table.query.folded);
        let eye = if hidden { Icon::EyeOff } else { Icon::Eye };
        if switch(ui, cells.eye, id.with("eye"), eye, hidden, "Hide in the editor") {
            document.edit_lamps("Hide", row.keys(), |lamp, _, _| lamp.hidden = !hidden);
        }
        let solo = row.keys().iter().all(|key| document.is_solo(key));
        if switch(ui, cells.solo, id.with("solo"), Icon::CircleDot, solo, "Show alone") {
            document.toggle_solo(row.keys());
        }
        if let Row::Group(name, _) = row {
            let arrow = if folded.contains(name) { Icon::ChevronRight } else { Icon::ChevronDown };
            if switch(ui, cells.kind, id.with("fold"), arrow, false, "Fold") && !folded.remove(name)
            {
                folded.insert(name.clone());
            }
        }
    }

    fn select_rows(&mut self, rows: &[Row], index: usize, selected: bool) {
        let (held, table) = (self.context.input(|input| input.modifiers), &mut self.panels.table);
        if !held.shift {
            table.anchor = index;
        }
        let anchor = table.anchor.min(rows.len() - 1);
        let range = &rows[anchor.min(index)..=anchor.max(index)];
        let items = range.iter().flat_map(Row::keys).cloned().map(Item::Lamp);
        match (held.command, selected) {
            (true, true) => items.for_each(|item| _ = self.document.selection.shift_remove(&item)),
            (true, false) => self.document.selection.extend(items),
            (false, _) => self.document.select(items),
        }
        if self.panels.tab == Tab::Scene {
            self.panels.tab = Tab::Selection;
        }
        self.context.request_repaint();
    }

    /// Returns whether this row is being renamed.
    fn show_renaming(&mut self, ui: &mut Ui, row: &Row, cell: Rect) -> bool {
        let slot = &mut self.panels.table.renaming;
        let Some(renaming) = slot.as_mut().filter(|renaming| renaming.row == *row) else {
            return false;
        };
        let field = ui.place(cell, TextEdit::singleline(&mut renaming.text).id_salt("rename"));
        let field = field.accessible_name("New name");
        if !std::mem::replace(&mut renaming.started, true) {
            widgets::focus_and_select(&field);
        } else if !field.has_focus() {
            let name = renaming.text.trim().to_owned();
            *slot = None;
            if !ui.input(|input| input.key_pressed(Key::Escape)) {
                self.document.edit_lamps("Rename", row.keys(), |lamp, _, _| match row {
                    Row::Group(..) => lamp.group.clone_from(&name),
                    Row::Lamp(_) => lamp.name.clone_from(&name),
                });
            }
        }
        true
    }
}
