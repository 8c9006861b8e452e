//! A bounded record of changes that any number of readers follow at their own pace.

use std::sync::atomic::{AtomicU64, Ordering};

/// Entries that are always kept. A reader that falls further behind starts afresh, which by then
/// costs about as much as catching up.
const KEPT: usize = 1 << 16;

/// How far a reader has read. The default has read nothing of any log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    log: u64,
    position: u64,
}

/// The most recent changes, oldest first.
#[derive(Debug)]
pub struct ChangeLog<T> {
    id: u64,
    forgotten: u64,
    entries: Vec<T>,
}

impl<T> Default for ChangeLog<T> {
    fn default() -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), forgotten: 0, entries: Vec::new() }
    }
}

impl<T> ChangeLog<T> {
    /// Records a change.
    pub fn push(&mut self, change: T) {
        if self.entries.len() == 2 * KEPT {
            self.entries.drain(..KEPT);
            self.forgotten += KEPT as u64;
        }
        self.entries.push(change);
    }

    /// The changes since `cursor`, which moves to the end. `None` means that anything may have
    /// changed: the cursor is new, belongs to another log, or fell too far behind.
    pub fn read(&self, cursor: &mut Cursor) -> Option<&[T]> {
        let end = Cursor { log: self.id, position: self.forgotten + self.entries.len() as u64 };
        let start = std::mem::replace(cursor, end);
        let skipped =
            start.position.checked_sub(self.forgotten).filter(|_| start.log == self.id)?;
        Some(&self.entries[skipped as usize..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_what_it_missed_or_is_told_to_start_afresh() {
        let (mut log, mut cursor) = (ChangeLog::default(), Cursor::default());
        assert_eq!(log.read(&mut cursor), None);
        log.push(7);
        assert_eq!(log.read(&mut cursor), Some(&[7][..]));
        assert_eq!(log.read(&mut cursor), Some(&[][..]));
        (0..3 * KEPT).for_each(|change| log.push(change));
        assert_eq!(log.read(&mut cursor), None);
        assert_eq!(ChangeLog::<u8>::default().read(&mut cursor), None);
    }
}
