//! What the threads that decode one file share.

use std::{
    borrow::Cow,
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
};

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::Document;
use crate::{
    error::Result,
    extras,
    files::Uri,
    limits::{self, Limit},
};

pub struct Reader<'a> {
    pub document: &'a Document,
    /// `None` for a buffer with no data of its own.
    pub buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// The content of each buffer view that was compressed.
    pub inflated_views: Vec<Option<Vec<u8>>>,
    folder: &'a Path,
    progress: &'a (dyn Fn(f32) + Sync),
    steps_done: AtomicUsize,
    file_bytes: AtomicU64,
    decoded_bytes: AtomicU64,
    texture_pixels: AtomicU64,
    // Sets, so that the order does not depend on the threads.
    warnings: Mutex<BTreeSet<String>>,
    files: Mutex<BTreeSet<PathBuf>>,
}

impl<'a> Reader<'a> {
    pub fn new(
        document: &'a Document,
        file_bytes: usize,
        folder: &'a Path,
        progress: &'a (dyn Fn(f32) + Sync),
    ) -> Self {
        Self {
            document,
            buffers: Vec::new(),
            inflated_views: Vec::new(),
            folder,
            progress,
            steps_done: 0.into(),
            file_bytes: (file_bytes as u64).into(),
            decoded_bytes: 0.into(),
            texture_pixels: 0.into(),
            warnings: Mutex::default(),
            files: Mutex::default(),
        }
    }

    pub fn warn(&self, warning: String) {
        lock(&self.warnings).insert(warning);
    }

    /// Our part of an object's extras. Other tools can mangle it, which is no reason to refuse.
    pub fn extras<T: DeserializeOwned + Default>(&self, all: &Value, holder: impl Display) -> T {
        extras::read(all).unwrap_or_else(|fault| {
            self.warn(format!("{holder} has its extras ignored: {fault}"));
            T::default()
        })
    }

    pub fn read_uri(&self, uri: &str) -> Result<Vec<u8>> {
        let uri = Uri::parse(uri, self.folder)?;
        let is_new = matches!(&uri, Uri::File(path) if lock(&self.files).insert(path.clone()));
        let bytes = uri.read()?;
        if is_new {
            add(&self.file_bytes, bytes.len() as u64);
        }
        Ok(bytes)
    }

    /// How much may be decoded, given the files that have been read.
    pub fn allowance(&self) -> Limit {
        limits::decoded_from(self.file_bytes.load(Relaxed))
    }

    /// Accounts for memory before it is taken. A small file can name the same data many times.
    pub fn spend_bytes(&self, bytes: usize) -> Result<()> {
        self.allowance().check(add(&self.decoded_bytes, bytes as u64))
    }

    pub fn spend_pixels(&self, pixels: u64) -> Result<()> {
        limits::TEXTURE_PIXELS.check(add(&self.texture_pixels, pixels))
    }

    /// Reports that one more of `steps` images and meshes is done.
    pub fn advance(&self, steps: usize) {
        (self.progress)((self.steps_done.fetch_add(1, Relaxed) + 1) as f32 / (steps + 1) as f32);
    }

    /// The warnings, and the files that were named.
    pub fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        (self.progress)(1.0);
        let warnings = lock(&self.warnings).iter().cloned().collect();
        (warnings, lock(&self.files).iter().cloned().collect())
    }
}

/// Maps on all cores, one item to a task because their costs differ so much. Of several faults it
/// returns the first, whatever the threads did.
pub fn in_parallel<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let result = (index < first_failure.load(Relaxed)).then(|| job(item))?;
        if result.is_err() {
            first_failure.fetch_min(index, Relaxed);
        }
        Some(result)
    };
    let items: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    let results: Vec<_> = items.into_par_iter().with_max_len(1).map(attempt).collect();
    results.into_iter().flatten().collect()
}

fn add(total: &AtomicU64, amount: u64) -> u64 {
    total.fetch_add(amount, Relaxed).saturating_add(amount)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
