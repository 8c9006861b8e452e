//! Uploads that surfaces share, kept for as long as one uses them.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::RenderError;

pub struct Cache<K, V> {
    /// Each value, and how many use it.
    entries: HashMap<K, (V, usize)>,
    /// The keys that may have no user.
    idle: Vec<K>,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: HashMap::default(), idle: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash + Sync, V> Cache<K, V> {
    /// Adds the keys that it lacks. They are prepared on all cores, and then stored in order.
    pub fn load<P: Send>(
        &mut self,
        keys: impl Iterator<Item = K>,
        prepare: impl Fn(&K) -> Result<P, RenderError> + Send + Sync,
        mut store: impl FnMut(&K, P) -> Result<V, RenderError>,
    ) -> Result<(), RenderError> {
        let mut seen = HashSet::default();
        let missing: Vec<K> = keys
            .filter(|key| !self.entries.contains_key(key) && seen.insert(key.clone()))
            .collect();
        let prepared: Vec<P> = missing.par_iter().map(prepare).collect::<Result<_, _>>()?;
        for (key, prepared) in missing.into_iter().zip(prepared) {
            self.entries.insert(key.clone(), (store(&key, prepared)?, 0));
            self.idle.push(key);
        }
        Ok(())
    }

    pub fn get(&self, key: &K) -> &V {
        &self.entries[key].0
    }

    /// Counts one more user of a loaded key.
    pub fn acquire(&mut self, key: &K) -> &V {
        let (value, users) = self.entries.get_mut(key).expect("keys are loaded before use");
        *users += 1;
        value
    }

    pub fn release(&mut self, key: &K) {
        if let Some((_, users)) = self.entries.get_mut(key) {
            *users -= 1;
            self.idle.extend((*users == 0).then(|| key.clone()));
        }
    }

    /// Takes out what nobody uses. Doing this last lets a frame pass an upload from node to node.
    pub fn sweep(&mut self) -> Vec<(K, V)> {
        let unused = |key: K| {
            self.entries.get(&key).filter(|(_, users)| *users == 0)?;
            self.entries.remove(&key).map(|(value, _)| (key, value))
        };
        self.idle.drain(..).filter_map(unused).collect()
    }
}
