//! Unsaved work, kept on disk for the next start in case this one ends badly.
//!
//! Each editor writes `NAME.rig.toml` and holds a lock on `NAME.lock`, which names the rig's real
//! file. The system frees the lock however the process ends, so work whose lock is free is lost work.

use std::{
    fs::{self, File},
    io::{self, Seek, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread::JoinHandle,
    time::{Duration, Instant, SystemTime},
};

use manylight_assets::rig::Rig;

/// The longest that an edit waits for later ones before it is written.
const DELAY: Duration = Duration::from_secs(1);

/// A rig and the file that it belongs in, or `None` when nothing is unsaved.
type Work = Option<(Rig, Option<PathBuf>)>;

enum Request {
    Keep(Box<Work>),
    /// Discards this once the work that came from it has been kept.
    TakeOver(Box<LostWork>),
}

/// Writes on a thread of its own, so that an idle editor needs no frame to do it.
pub(crate) struct Autosave {
    sender: Option<Sender<Request>>,
    thread: Option<JoinHandle<()>>,
    pub failures: Receiver<String>,
}

impl Autosave {
    pub fn start(folder: PathBuf) -> Self {
        let ((sender, requests), (report, failures)) = (mpsc::channel(), mpsc::channel());
        let name = format!("{}-{:08x}", std::process::id(), Rig::default().unused_id());
        let slot = Slot { stem: folder.join(name), lock: None };
        let thread = std::thread::spawn(move || serve(slot, &requests, &report));
        Self { sender: Some(sender), thread: Some(thread), failures }
    }

    pub fn keep(&self, work: Work) {
        self.send(Request::Keep(Box::new(work)));
    }

    pub fn take_over(&self, lost: LostWork) {
        self.send(Request::TakeOver(Box::new(lost)));
    }

    /// Writes what is waiting, and then nothing more.
    pub fn finish(&mut self) {
        self.sender = None;
        self.thread.take().into_iter().for_each(|thread| _ = thread.join());
    }

    fn send(&self, request: Request) {
        if let Some(sender) = &self.sender {
            _ = sender.send(request);
        }
    }
}

fn serve(mut slot: Slot, requests: &Receiver<Request>, report: &Sender<String>) {
    let mut superseded = Vec::new();
    while let Ok(first) = requests.recv() {
        let (due, mut latest) = (Instant::now() + DELAY, None);
        let later = || requests.recv_timeout(due.checked_duration_since(Instant::now())?).ok();
        for request in std::iter::once(first).chain(std::iter::from_fn(later)) {
            match request {
                Request::Keep(work) => latest = Some(*work),
                Request::TakeOver(lost) => {
                    latest = None;
                    superseded.push(*lost);
                }
            }
        }
        match latest.map(|work| slot.keep(work)) {
            Some(Ok(())) => superseded.drain(..).for_each(LostWork::discard),
            Some(Err(failure)) => {
                _ = report.send(format!("Unsaved work cannot be kept for recovery: {failure}"));
            }
            None => {}
        }
    }
}

struct Slot {
    stem: PathBuf,
    lock: Option<File>,
}

impl Slot {
    fn rig_file(&self) -> PathBuf {
        self.stem.with_extension("rig.toml")
    }

    fn keep(&mut self, work: Work) -> io::Result<()> {
        let Some((rig, home)) = work else {
            self.clear();
            return Ok(());
        };
        let lock = match &mut self.lock {
            Some(lock) => lock,
            vacant => {
                fs::create_dir_all(self.stem.parent().unwrap_or(&self.stem))?;
                let lock = File::create(self.stem.with_extension("lock"))?;
                lock.lock()?;
                vacant.insert(lock)
            }
        };
        lock.set_len(0)?;
        lock.rewind()?;
        lock.write_all(home.unwrap_or_default().to_string_lossy().as_bytes())?;
        rig.save(&self.rig_file()).map_err(io::Error::other)
    }

    fn clear(&mut self) {
        if let Some(lock) = self.lock.take() {
            _ = fs::remove_file(self.rig_file());
            drop(lock);
            _ = fs::remove_file(self.stem.with_extension("lock"));
        }
    }
}

/// What an editor that ended badly left behind.
pub(crate) struct LostWork {
    pub rig: Rig,
    /// The file that it belongs in, if it was ever saved.
    pub home: Option<PathBuf>,
    pub written: SystemTime,
    slot: Slot,
}

impl LostWork {
    /// Oldest first. Each stays locked, so that no other editor offers it too.
    pub fn find(folder: &Path) -> Vec<Self> {
        let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let locks =
            files.filter(|path| path.extension().is_some_and(|extension| extension == "lock"));
        let mut found: Vec<_> = locks.filter_map(|path| Self::read(&path)).collect();
        found.sort_by_key(|lost| lost.written);
        found
    }

    fn read(lock_file: &Path) -> Option<Self> {
        let lock = File::open(lock_file).ok()?;
        lock.try_lock().ok()?;
        let home = io::read_to_string(&lock).ok().filter(|home| !home.is_empty()).map(Into::into);
        let slot = Slot { stem: lock_file.with_extension(""), lock: Some(lock) };
        let written = slot.rig_file().metadata().and_then(|file| file.modified()).ok()?;
        Some(Self { rig: Rig::load(&slot.rig_file()).ok()?, home, written, slot })
    }

    pub fn discard(mut self) {
        self.slot.clear();
    }
}
