//! A map from whole numbers, such as tile ids, whose copies share all that they have not changed.
//!
//! It is a trie of three levels. A copy takes no time, and the first change after one copies a
//! node of each level. Nodes grow with the keys in use, so a small map is small.

use std::sync::Arc;

use crate::Result;
use crate::memory::check_room;
use crate::simd::prefetch_at;

const LEAF: usize = 32;
const BRANCH: usize = 128;

type Node<T> = Option<Arc<[T]>>;
pub(crate) type Leaf<T> = Arc<[Option<T>]>;

#[derive(Debug, Clone)]
pub(crate) struct SharedMap<T> {
    root: Node<Node<Node<Option<T>>>>,
    len: usize,
}

impl<T> Default for SharedMap<T> {
    fn default() -> Self {
        Self { root: None, len: 0 }
    }
}

/// A key's place in the root, in its branch and in its leaf.
#[inline(always)]
fn places_of(key: u32) -> [usize; 3] {
    let key = key as usize;
    [key / (LEAF * BRANCH), key / LEAF % BRANCH, key % LEAF]
}

#[allow(clippy::ref_option, reason = "nodes are held in others, and so come as references")]
fn entries<T>(node: &Node<T>) -> &[T] {
    node.as_deref().unwrap_or_default()
}

/// A node, unless another map shares it.
#[allow(clippy::ref_option, reason = "as for `entries`")]
fn unshared<T>(node: &Node<T>) -> Option<&Arc<[T]>> {
    node.as_ref().filter(|node| Arc::strong_count(node) == 1)
}

/// An entry of a node, which is then this map's own and long enough to have it.
#[inline]
fn entry_mut<T: Clone + Default>(node: &mut Node<T>, place: usize) -> &mut T {
    let own = match node.take() {
        Some(held) if place < held.len() => held,
        held => {
            let all =
                0..(place + 1).next_power_of_two().max(if size_of::<T>() > 16 { 8 } else { 1 });
            all.map(|place| entries(&held).get(place).cloned().unwrap_or_default()).collect()
        }
    };
    &mut Arc::make_mut(node.insert(own))[place]
}

impl<T: Clone> SharedMap<T> {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn leaf(&self, key: u32) -> Option<&[Option<T>]> {
        let [branch, leaf, _] = places_of(key);
        self.root.as_deref()?.get(branch)?.as_deref()?.get(leaf)?.as_deref()
    }

    #[cfg_attr(not(gridhop_slim), inline(always))]
    pub(crate) fn get(&self, key: u32) -> Option<&T> {
        self.leaf(key)?.get(key as usize % LEAF)?.as_ref()
    }

    /// Whether it may have a key, or the one before or after. The middle one shares a leaf with one of those.
    #[inline(always)]
    pub(crate) fn may_have_any_of_three(&self, middle: u32) -> bool {
        self.leaf(middle.wrapping_sub(1)).is_some() || self.leaf(middle.wrapping_add(1)).is_some()
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, key: u32) {
        self.leaf(key).into_iter().for_each(|leaf| prefetch_at(leaf, key as usize % LEAF));
    }

    /// Fails unless there is memory for the next few entries, of up to 10 KB each. Nodes are small
    /// blocks, whose lack would abort.
    #[inline]
    pub(crate) fn check_room(&self) -> Result<()> {
        if self.len % 256 >= 248 { check_room(4 << 20) } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: u32) -> Option<&mut T> {
        self.get(key)?;
        let [branch, leaf, place] = places_of(key);
        entry_mut(entry_mut(entry_mut(&mut self.root, branch), leaf), place).as_mut()
    }

    #[inline]
    pub(crate) fn get_or_insert(&mut self, key: u32, make: impl FnOnce() -> T) -> &mut T {
        let [branch, leaf, place] = places_of(key);
        let entry = entry_mut(entry_mut(entry_mut(&mut self.root, branch), leaf), place);
        self.len += usize::from(entry.is_none());
        entry.get_or_insert_with(make)
    }

    pub(crate) fn remove(&mut self, key: u32) -> Option<T> {
        self.get(key)?;
        let [branch, leaf, place] = places_of(key);
        let branch = entry_mut(&mut self.root, branch);
        let leaf = entry_mut(branch, leaf);
        let value = entry_mut(leaf, place).take();
        leaf.take_if(|leaf| leaf.iter().all(Option::is_none));
        branch.take_if(|branch| branch.iter().all(Option::is_none));
        self.len -= 1;
        value
    }

    /// By rising key.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        #[allow(clippy::ref_option, reason = "as for `entries`")]
        fn numbered<T>(node: &Node<T>, first: usize) -> impl Iterator<Item = (usize, &T)> {
            (first..).zip(entries(node))
        }
        numbered(&self.root, 0)
            .flat_map(|(number, branch)| numbered(branch, number * BRANCH))
            .flat_map(|(number, leaf)| numbered(leaf, number * LEAF))
            .filter_map(|(key, value)| Some((key as u32, value.as_ref()?)))
    }

    /// The leaves that dropping it would free. Whoever holds them can put that off.
    pub(crate) fn unshared_leaves(&self) -> impl Iterator<Item = Leaf<T>> {
        let branches = unshared(&self.root).into_iter().flat_map(|root| root.iter());
        branches.filter_map(unshared).flat_map(|branch| branch.iter()).filter_map(unshared).cloned()
    }

    pub(crate) fn memory(&self) -> usize {
        let branches = entries(&self.root);
        let leaves = branches.iter().flat_map(entries);
        size_of_val(branches)
            + leaves.map(|leaf| size_of_val(leaf) + size_of_val(entries(leaf))).sum::<usize>()
    }
}

#[test]
fn copies_keep_what_they_held() {
    use std::collections::BTreeMap;
    let mut rng = fastrand::Rng::with_seed(1);
    let mut states = vec![(SharedMap::default(), BTreeMap::new())];
    for value in 0..2000 {
        let (mut map, mut model) = states[rng.usize(states.len() / 2..states.len())].clone();
        for _ in 0..8 {
            let key = rng.u32(..) >> rng.u32(12..32);
            if rng.bool() {
                *map.get_or_insert(key, || 0) += value;
                *model.entry(key).or_insert(0) += value;
            } else {
                assert_eq!(map.remove(key), model.remove(&key));
            }
        }
        states.push((map, model));
    }
    for (map, model) in &states {
        assert!(map.iter().eq(model.iter().map(|(&key, value)| (key, value))));
        assert!(
            map.len() == model.len() && model.iter().all(|(&key, it)| map.get(key) == Some(it))
        );
    }
}

#[test]
fn unshared_leaves_hold_just_what_no_copy_does() {
    let mut old = SharedMap::default();
    (0..10_000).for_each(|key| *old.get_or_insert(key, || 0) = key);
    let mut new = old.clone();
    assert_eq!(old.unshared_leaves().count(), 0);
    for key in [40, 41, 9000] {
        new.remove(key);
    }
    let firsts: Vec<_> = old.unshared_leaves().map(|leaf| leaf[0]).collect();
    assert_eq!(firsts, [Some(32), Some(8992)]);
}
