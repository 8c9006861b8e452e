//! Everything that a key, a menu or a button can ask for, each described once.

use eframe::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Response, RichText, Ui, vec2};
use lucide_icons::Icon;
use manylight_assets::rig::{Kind, Shape};

use crate::{Editor, theme, viewport::Tool};

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const ALT: Modifiers = Modifiers::ALT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

macro_rules! commands {
    ($($name:ident: $label:literal, $icon:ident $(, $modifiers:ident + $key:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Command {
            $($name,)*
        }

        impl Command {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn label(self) -> &'static str {
                match self {
                    $(Self::$name => $label,)*
                }
            }

            pub fn icon(self) -> Icon {
                match self {
                    $(Self::$name => Icon::$icon,)*
                }
            }

            /// The first is the one that menus show.
            pub fn shortcuts(self) -> &'static [KeyboardShortcut] {
                match self {
                    $(Self::$name => const { &[$(KeyboardShortcut::new($modifiers, Key::$key),)*] },)*
                }
            }
        }
    };
}

commands! {
    Open: "Open…", FolderOpen, CTRL + O;
    OpenDemo: "Open the demo", Castle;
    Save: "Save", Save, CTRL + S;
    SaveAs: "Save as…", SaveAll, CTRL_SHIFT + S;
    Export: "Export…", Upload, CTRL_SHIFT + E;
    ExportAgain: "Export again", Repeat, CTRL + E;
    Screenshot: "Save a screenshot…", Image, PLAIN + F12;
    Quit: "Quit", LogOut, CTRL + Q;

    Undo: "Undo", Undo2, CTRL + Z;
    Redo: "Redo", Redo2, CTRL_SHIFT + Z, CTRL + Y;
    Cut: "Cut", Scissors, CTRL + X;
    Copy: "Copy", Copy, CTRL + C;
    Paste: "Paste", ClipboardPaste, CTRL + V;
    Duplicate: "Duplicate", CopyPlus, CTRL + D, SHIFT + D;
    Delete: "Delete", Trash2, PLAIN + Delete, PLAIN + Backspace;
    SelectAll: "Select all lamps", SquareDashed, CTRL + A;
    Cancel: "Cancel or deselect", X, PLAIN + Escape;
    Rename: "Rename", Pencil, PLAIN + F2;
    Group: "Group", Folder, CTRL + G;
    Brighter: "Half a stop brighter", SunMedium, PLAIN + CloseBracket;
    Dimmer: "Half a stop dimmer", SunDim, PLAIN + OpenBracket;

    Move: "Select and move", Move, PLAIN + W, PLAIN + G;
    Rotate: "Rotate", Rotate3d, PLAIN + E, PLAIN + R;
    Aim: "Aim", Crosshair, PLAIN + T;
    Probe: "Probe the light", Pipette, PLAIN + I;
    Place: "Place lamps", Plus, PLAIN + P, SHIFT + A;
    Point: "Point", Lightbulb, PLAIN + Num1;
    Spot: "Spot", Spotlight, PLAIN + Num2;
    Sun: "Sun", Sun, PLAIN + Num3;
    Array: "Row, grid or ring…", Grid3x3;
    Fixtures: "Lamps at fixtures…", LampCeiling;
    AddBox: "Box", Box;
    AddSphere: "Sphere", Globe;
    AddPlane: "Plane", Square;
    AddModel: "Model…", Package;
    Snap: "Snap", Magnet;

    Frame: "Frame the selection", Focus, PLAIN + F;
    FrameAll: "Frame everything", Maximize, PLAIN + Home;
    LookThrough: "Look through the lamp", Video, PLAIN + V;
    SaveView: "Save this view", Bookmark;
    Hide: "Hide", EyeOff, PLAIN + H;
    ShowAll: "Show all", Eye, ALT + H;
    Solo: "Solo", CircleDot, PLAIN + Slash;
    Section: "Section plane", Slice, PLAIN + C;
    Wipe: "Wipe", Columns2, PLAIN + B;
    WorkLight: "Work light", Flashlight, PLAIN + L;
    Icons: "Lamp icons", MapPin, PLAIN + O;
    Meter: "Meter the exposure", Aperture, PLAIN + M;
    Play: "Play", Play, PLAIN + Space;
    Atlas: "Shadow atlas", LayoutGrid;
    DepthCube: "Depth cube", Boxes;
    Draft: "Half size while moving", Gauge;
    HidePanels: "Hide the panels", PanelsTopLeft, PLAIN + N;
    Help: "Shortcuts", Keyboard, PLAIN + F1;
}

impl Editor {
    /// While a field or a menu has `taken` the keys, only saving gets through.
    pub(crate) fn read_shortcuts(&mut self, taken: bool) {
        // The right button gives the letter keys to flying.
        if self.context.input(|input| input.pointer.secondary_down()) {
            return;
        }
        for event in self.context.input(|input| input.events.clone()) {
            let command = match event {
                Event::Copy => Some(Command::Copy),
                Event::Cut => Some(Command::Cut),
                Event::Paste(text) if !taken => {
                    self.paste(&text);
                    None
                }
                Event::Key { key, physical_key, pressed: true, repeat, modifiers } => {
                    let bound = |key| Command::bound_to(key, modifiers);
                    let command = bound(key).or_else(|| bound(physical_key.filter(is_digit)?));
                    command.filter(|command| !repeat || command.repeats())
                }
                _ => None,
            };
            let allowed = command.filter(|command| match command {
                Command::Save => true,
                Command::Cancel => !taken,
                _ => !taken && !self.viewport.is_dragging(),
            });
            self.commands.extend(allowed);
        }
    }

    pub(crate) fn is_available(&self, command: Command) -> bool {
        use Command::*;
        let document = &self.document;
        match command {
            Undo => document.can_undo(),
            Redo => document.can_redo(),
            ExportAgain => document.rig().export.is_some(),
            Cut | Copy | Duplicate | Delete | Hide => !document.selection.is_empty(),
            Rename | Group | Brighter | Dimmer | Aim | Array | LookThrough => {
                document.active_lamp().is_some()
            }
            Solo => document.active_lamp().is_some() || document.is_soloing(),
            _ => true,
        }
    }

    /// Whether a switch is on, or a tool is in hand.
    fn is_on(&self, command: Command) -> bool {
        use Command::*;
        let (viewport, rig) = (&self.viewport, self.document.rig());
        let placing = |kind| viewport.tool == Tool::Place && viewport.next_kind == kind;
        match command {
            Move => viewport.tool == Tool::Move,
            Rotate => viewport.tool == Tool::Rotate,
            Aim => viewport.tool == Tool::Aim,
            Probe => viewport.tool == Tool::Probe,
            Place => viewport.tool == Tool::Place,
            Point => placing(Kind::Point),
            Spot => placing(Kind::Spot),
            Sun => placing(Kind::Sun),
            AddBox => viewport.tool == Tool::Prop(Shape::Box),
            AddSphere => viewport.tool == Tool::Prop(Shape::Sphere),
            AddPlane => viewport.tool == Tool::Prop(Shape::Plane),
            Array => self.panels.array.is_some(),
            Fixtures => self.panels.fixtures.is_some(),
            Snap => viewport.snap.on,
            LookThrough => self.camera.lamp().is_some(),
            Solo => self.document.is_soloing(),
            Section => rig.editor.section.is_some(),
            Wipe => rig.wipe.is_some(),
            WorkLight => viewport.work_light,
            Icons => viewport.icons,
            Play => self.playback.playing,
            Atlas => self.panels.atlas,
            DepthCube => self.panels.depth_cube,
            Draft => self.picture.drafts,
            HidePanels => self.panels.hidden,
            _ => false,
        }
    }

    pub(crate) fn shortcut_texts(&self, command: Command) -> impl Iterator<Item = String> {
        command.shortcuts().iter().map(|shortcut| match shortcut.logical_key {
            key @ (Key::Slash | Key::OpenBracket | Key::CloseBracket) => {
                key.symbol_or_name().into()
            }
            _ => self.context.format_shortcut(shortcut),
        })
    }

    fn shortcut_text(&self, command: Command) -> String {
        self.shortcut_texts(command).next().unwrap_or_default()
    }

    /// Menu entries, with a line between the groups.
    pub(crate) fn menu_items(&mut self, ui: &mut Ui, groups: &[&[Command]]) {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &command in *group {
                let color = if self.is_on(command) { theme::ACCENT } else { theme::DIM };
                let icon = RichText::new(command.icon().unicode()).color(color);
                let button = Button::new((icon, command.label()));
                self.command_button(ui, command, button.shortcut_text(self.shortcut_text(command)));
            }
        }
    }

    /// An icon that explains itself when hovered.
    pub(crate) fn tool_button(&mut self, ui: &mut Ui, command: Command) -> Response {
        let icon = RichText::new(command.icon().unicode()).size(15.0);
        let button = Button::selectable(self.is_on(command), icon).min_size(vec2(27.0, 25.0));
        let response = self.command_button(ui, command, button);
        let hint = |ui: &mut Ui| {
            ui.horizontal(|ui| (ui.label(command.label()), ui.weak(self.shortcut_text(command))));
        };
        response.on_hover_ui(hint).on_disabled_hover_ui(hint)
    }

    /// An icon and a few words.
    pub(crate) fn text_button(&mut self, ui: &mut Ui, command: Command, text: &str) -> Response {
        let button = Button::new((command.icon().unicode().to_string(), text));
        self.command_button(ui, command, button.selected(self.is_on(command)))
    }

    fn command_button(&mut self, ui: &mut Ui, command: Command, button: Button) -> Response {
        let response = ui.add_enabled(self.is_available(command), button);
        if response.clicked() {
            self.commands.push(command);
        }
        response.accessible_name(command.label())
    }
}

impl Command {
    fn bound_to(key: Key, held: Modifiers) -> Option<Self> {
        // Many layouts need Shift or AltGr to type digits and punctuation.
        let matches = |shortcut: &KeyboardShortcut| match key.name().len() {
            _ if shortcut.logical_key != key => false,
            1 if !is_digit(&key) => held.matches_exact(shortcut.modifiers),
            _ => held.matches_logically(shortcut.modifiers),
        };
        Self::ALL.iter().copied().find(|command| command.shortcuts().iter().any(matches))
    }

    fn repeats(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::Brighter | Self::Dimmer)
    }
}

fn is_digit(key: &Key) -> bool {
    (Key::Num0..=Key::Num9).contains(key)
}
