//! Asking for a path. It can be typed, dropped, or found in the system's own dialog.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Key, TextEdit, Ui};
use manylight_assets::rig::{self, ExportTarget};

use super::{Next, file_name, job::Job};
use crate::{
    Editor,
    panels::{Dialog, widgets},
    theme,
};

/// What a path is wanted for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Open,
    Save(Option<Next>),
    Export(ExportTarget),
    Screenshot,
    Model,
    /// Where this missing file has gone.
    Locate(PathBuf),
    Profile,
    Projection,
    Texture,
    LightMap {
        model: u32,
        material: String,
    },
}

impl Purpose {
    /// The dialog's title, its button, and the file's usual extensions.
    fn describe(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        const PICTURES: &[&str] = &["png", "jpg", "jpeg", "webp", "ktx2"];
        match self {
            Self::Open => ("Open a model or a rig", "Open", &["glb", "gltf", "toml"]),
            Self::Save(_) => ("Save the rig", "Save", &["toml"]),
            Self::Export(_) => ("Export as glTF", "Export", &["glb", "gltf"]),
            Self::Screenshot => ("Save a screenshot", "Save", &["png"]),
            Self::Model => ("Add a model", "Add", &["glb", "gltf"]),
            Self::Locate(_) => ("Where is the file now?", "Use", &[]),
            Self::Profile => ("Choose an IES profile", "Use", &["ies"]),
            Self::Projection => ("Choose a picture to project", "Use", PICTURES),
            Self::Texture => ("Choose a texture", "Use", PICTURES),
            Self::LightMap { .. } => ("Choose a light map", "Use", PICTURES),
        }
    }

    /// What is added to a name that lacks an extension, if the file is to be written.
    fn suffix(&self) -> Option<&'static str> {
        match self {
            Self::Save(_) => Some(".rig.toml"),
            Self::Export(_) => Some(".glb"),
            Self::Screenshot => Some(".png"),
            _ => None,
        }
    }

    pub fn accepts(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.describe().2.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}

pub(crate) struct Prompt {
    purpose: Purpose,
    text: String,
    /// What a relative path starts from.
    folder: PathBuf,
    /// The file that may be replaced without a warning.
    own: Option<PathBuf>,
    failure: Option<String>,
    browsing: Option<Job<Option<PathBuf>>>,
    wants_focus: bool,
}

impl Prompt {
    pub fn set_path(&mut self, path: &Path) {
        let shown = path.strip_prefix(&self.folder).unwrap_or(path);
        (self.text, self.failure) = (shown.to_string_lossy().into_owned(), None);
    }

    /// The path as it was meant: file managers put quotes around those that they copy.
    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches('"');
        let from_home = text.strip_prefix("~/").zip(std::env::home_dir());
        let mut path =
            from_home.map_or_else(|| self.folder.join(text), |(rest, home)| home.join(rest));
        if let Some(suffix) = self.purpose.suffix().filter(|_| !self.purpose.accepts(&path)) {
            path.as_mut_os_string().push(suffix);
        }
        rig::absolute(&path)
    }

    fn browse(&mut self, ui: &Ui) {
        let (title, _, extensions) = self.purpose.describe();
        let mut dialog = rfd::AsyncFileDialog::new().set_title(title).set_directory(&self.folder);
        if !extensions.is_empty() {
            let upper = extensions.iter().map(|extension| extension.to_uppercase());
            let both: Vec<_> = extensions.iter().map(ToString::to_string).chain(upper).collect();
            dialog = dialog.add_filter(extensions.join(", "), &both);
        }
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.purpose.suffix()
        {
            Some(_) => Box::pin(dialog.set_file_name(file_name(&self.path())).save_file()),
            None => Box::pin(dialog.pick_file()),
        };
        let wait = move |_: &_| Ok(pollster::block_on(choice).map(|file| file.path().to_owned()));
        self.browsing = Some(Job::start(ui.ctx(), wait));
    }

    /// Returns whether Enter was pressed in the field, or a file to read was chosen.
    fn show_field(&mut self, ui: &mut Ui) -> bool {
        let mut chosen = false;
        match Job::take_finished(&mut self.browsing) {
            Some(Ok(Some(path))) => {
                self.set_path(&path);
                chosen = self.purpose.suffix().is_none();
            }
            Some(_) if cfg!(target_os = "linux") => {
                let advice = "If no dialog appeared, it needs xdg-desktop-portal or zenity.";
                self.failure = Some(format!("No file was chosen. {advice}"));
            }
            _ => {}
        }
        ui.weak(format!("In {}", self.folder.display()));
        ui.horizontal(|ui| {
            let width = ui.available_width() - 84.0;
            let edit =
                TextEdit::singleline(&mut self.text).hint_text("Type a path, or drop a file");
            let field = ui.add(edit.desired_width(width)).accessible_name("Path");
            if std::mem::take(&mut self.wants_focus) {
                widgets::focus_and_select(&field);
            }
            if field.changed() {
                self.failure = None;
            }
            chosen |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
            if ui.add_enabled(self.browsing.is_none(), Button::new("Browse…")).clicked() {
                self.browse(ui);
            }
        });
        chosen
    }
}

impl Editor {
    pub(crate) fn ask_for_path(&mut self, purpose: Purpose) {
        let level = self.document.rig().models.first().map(|model| &model.path);
        let near = self.document.path.as_ref().or(level.filter(|path| path.is_absolute()));
        let here = || rig::absolute(".".as_ref());
        let folder = near.and_then(|path| path.parent()).map_or_else(here, Into::into);
        let title = self.document.title();
        let suggestion = match (&purpose, purpose.suffix()) {
            (Purpose::Export(last), _) if last.path.is_absolute() => last.path.clone(),
            (Purpose::Export(_), _) => format!("{title}-lit.glb").into(),
            (_, Some(suffix)) => format!("{title}{suffix}").into(),
            (_, None) => PathBuf::new(),
        };
        let own = match &purpose {
            Purpose::Export(last) => Some(last.path.clone()),
            _ => self.home(),
        };
        let text = String::new();
        let mut prompt =
            Prompt { purpose, text, folder, own, failure: None, browsing: None, wants_focus: true };
        prompt.set_path(&suggestion);
        self.dialogs.push(Dialog::Path(Box::new(prompt)));
    }

    /// Returns whether the prompt is finished with.
    pub(crate) fn show_prompt(&mut self, ui: &mut Ui, prompt: &mut Prompt) -> bool {
        let (title, verb, _) = prompt.purpose.describe();
        ui.heading(title);
        let mut entered = prompt.show_field(ui);
        if let Purpose::Export(target) = &mut prompt.purpose {
            widgets::row(ui, "For", |ui| widgets::choice(ui, &mut target.preset));
            widgets::row(ui, "", |ui| ui.checkbox(&mut target.lights_only, "Lights only"));
        }
        if prompt.purpose == Purpose::Open
            && let Some(path) = widgets::recent_files(ui, &self.files.recent.files)
        {
            prompt.set_path(&path);
            entered = true;
        }
        let (path, writes) = (prompt.path(), prompt.purpose.suffix().is_some());

        // Enter alone never replaces someone else's file.
        let replaces = writes && prompt.own.as_ref() != Some(&path) && path.exists();
        let exists = replaces.then(|| format!("{} exists already.", file_name(&path)));
        if let Some(problem) = prompt.failure.as_ref().or(exists.as_ref()) {
            ui.colored_label(theme::WARNING, problem);
        }
        let answer = widgets::answers(ui, &[if replaces { "Replace" } else { verb }, "Cancel"]);
        if (answer == Some(0) || entered && !replaces) && !prompt.text.trim().is_empty() {
            prompt.failure = if writes || path.is_file() {
                self.use_path(prompt.purpose.clone(), path).err()
            } else {
                Some(format!("There is no file at {}", path.display()))
            };
            prompt.wants_focus = true;
            return prompt.failure.is_none();
        }
        answer == Some(1)
    }
}
