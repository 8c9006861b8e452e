//! Paths that are absolute in memory and relative in a file.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use super::{DEMO, Lamp, LampChanges, Rig};

/// The path from the root, without `.` or `..`, so that one file has one spelling.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part != Component::ParentDir {
            clean.push(part);
            continue;
        }
        // Above a link lies its target's parent, not its own.
        if clean.is_symlink() {
            clean = clean.canonicalize().unwrap_or(clean);
        }
        clean.pop();
    }
    clean
}

fn folder_of(file: &Path) -> PathBuf {
    absolute(file).parent().map(PathBuf::from).unwrap_or_default()
}

fn with_forward_slashes(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.into(), |text| text.replace('\\', "/").into())
}

impl Rig {
    pub(super) fn make_paths_absolute(&mut self, file: &Path) {
        let folder = folder_of(file);
        self.change_paths(|path| absolute(&folder.join(with_forward_slashes(path))));
    }

    pub(super) fn make_paths_relative(&mut self, file: &Path) {
        let folder = folder_of(file);
        let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.clone());
        self.change_paths(|path| {
            let from = |folder: &Path| pathdiff::diff_paths(path, folder);
            let arrives = |relative: &PathBuf| absolute(&folder.join(relative)) == path;
            let relative = from(&folder).filter(arrives).or_else(|| from(&real_folder));
            with_forward_slashes(relative.as_deref().unwrap_or(path))
        });
    }

    /// Points everything that names the file `old` at `new`.
    pub fn replace_path(&mut self, old: &Path, new: &Path) {
        self.change_paths(|path| if path == old { absolute(new) } else { path.into() });
    }

    fn change_paths(&mut self, change: impl Fn(&Path) -> PathBuf) {
        let mut paths: Vec<&mut PathBuf> = Vec::new();
        paths.extend(self.export.iter_mut().map(|export| &mut export.path));
        paths.extend(self.props.iter_mut().flat_map(|prop| &mut prop.texture));
        for model in &mut self.models {
            paths.push(&mut model.path);
            paths.extend(
                model.lights.values_mut().map(Arc::make_mut).flat_map(LampChanges::paths_mut),
            );
            paths.extend(model.materials.values_mut().flat_map(|changes| &mut changes.light_map));
        }
        let names_a_file = |lamp: &&mut Arc<Lamp>| {
            lamp.profile.is_some() || lamp.projects.is_some() || lamp.borrows.is_some()
        };
        for lamp in self.lights.iter_mut().filter(names_a_file).map(Arc::make_mut) {
            paths.extend([&mut lamp.profile, &mut lamp.projects].into_iter().flatten());
            paths.extend(lamp.borrows.as_mut().map(|lender| &mut lender.file));
        }
        for path in paths.into_iter().filter(|path| *path != Path::new(DEMO)) {
            *path = change(path);
        }
    }
}
