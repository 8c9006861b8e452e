//! Notices files that change on disk.
//!
//! It polls, because that also works on network drives and for files that exporters replace or
//! have yet to create, and because a change must settle before it is worth reading anyway.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    time::Duration,
};

use eframe::egui;
use manylight_assets::stage::Stamp;

const INTERVAL: Duration = Duration::from_millis(300);

pub(crate) struct Watcher {
    lists: Sender<Vec<(PathBuf, Stamp)>>,
    changed: Arc<AtomicBool>,
}

impl Watcher {
    pub fn start(context: egui::Context) -> Self {
        let (lists, receiver) = mpsc::channel::<Vec<(PathBuf, Stamp)>>();
        let changed = Arc::new(AtomicBool::new(false));
        let flag = changed.clone();
        std::thread::spawn(move || {
            let (mut known, mut before) = (Vec::new(), Vec::new());
            loop {
                match receiver.recv_timeout(INTERVAL) {
                    Ok(list) => known = list,
                    Err(RecvTimeoutError::Disconnected) => return,
                    Err(RecvTimeoutError::Timeout) => {
                        let now: Vec<_> =
                            known.iter().map(|(path, _)| (path.clone(), Stamp::of(path))).collect();
                        if now != known && now == before {
                            known.clone_from(&now);
                            flag.store(true, Ordering::Relaxed);
                            context.request_repaint();
                        }
                        before = now;
                    }
                }
            }
        });
        Self { lists, changed }
    }

    /// Replaces the files watched, each with the stamp that counts as unchanged.
    pub fn watch(&self, files: Vec<(PathBuf, Stamp)>) {
        _ = self.lists.send(files);
    }

    /// Whether a file has changed and then stayed still, since this was last asked.
    pub fn take_change(&self) -> bool {
        self.changed.swap(false, Ordering::Relaxed)
    }
}
