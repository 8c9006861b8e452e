//! The files opened last.

use std::{fs, path::PathBuf};

const KEPT: usize = 10;

/// Newest first, stored one to a line.
pub(crate) struct Recent {
    store: PathBuf,
    pub files: Vec<PathBuf>,
}

impl Recent {
    pub fn read(store: PathBuf) -> Self {
        let files =
            fs::read_to_string(&store).unwrap_or_default().lines().map(Into::into).collect();
        Self { store, files }
    }

    /// The list is a convenience, so a failure to store it is not worth a message.
    pub fn add(&mut self, path: PathBuf) {
        *self = Self::read(self.store.clone());
        self.files.retain(|known| *known != path);
        self.files.insert(0, path);
        self.files.truncate(KEPT);
        let lines =
            self.files.iter().filter_map(|path| path.to_str()).filter(|path| !path.contains('\n'));
        _ = self.store.parent().map(fs::create_dir_all);
        _ = fs::write(&self.store, lines.collect::<Vec<_>>().join("\n"));
    }
}
