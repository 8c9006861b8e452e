//! Slow work, kept off the window's thread.

use std::{
    path::Path,
    sync::{Arc, mpsc},
};

use eframe::egui::{self, mutex::Mutex};

/// What a job is doing, and how far along it is, from 0 to 1.
#[derive(Clone, Default)]
pub(crate) struct Progress(Arc<Mutex<(String, f32)>>);

impl Progress {
    pub fn set(&self, doing: impl Into<String>, share: f32) {
        *self.0.lock() = (doing.into(), share);
    }

    pub fn reading(&self, path: &Path, share: f32) {
        self.set(format!("Reading {}", super::file_name(path)), share);
    }

    pub fn get(&self) -> (String, f32) {
        self.0.lock().clone()
    }
}

pub(crate) struct Job<T> {
    pub progress: Progress,
    result: mpsc::Receiver<Result<T, String>>,
}

impl<T: Send + 'static> Job<T> {
    /// Asks for a frame when the work is done. Dropping the job abandons its result.
    pub fn start(
        context: &egui::Context,
        work: impl FnOnce(&Progress) -> Result<T, String> + Send + 'static,
    ) -> Self {
        let (progress, (sender, result)) = (Progress::default(), mpsc::channel());
        let (shared, context) = (progress.clone(), context.clone());
        std::thread::spawn(move || {
            _ = sender.send(work(&shared));
            context.request_repaint();
        });
        Self { progress, result }
    }

    pub fn wait(self) {
        _ = self.result.recv();
    }

    /// Empties the slot and returns the result, if its job has ended.
    pub fn take_finished(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Ok(result) => result,
            Err(mpsc::TryRecvError::Empty) => return None,
            Err(mpsc::TryRecvError::Disconnected) => Err("the work stopped unexpectedly".into()),
        };
        *slot = None;
        Some(result)
    }
}
