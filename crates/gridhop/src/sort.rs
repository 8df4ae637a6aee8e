//! Sorting, with the order of equals left open.
//!
//! The standard library's sort is 2 KB of download for each use, so the slim build has a heapsort.

use std::cmp::Ordering;

use crate::slim::IS_SLIM;

pub(crate) trait Sort<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    #[inline]
    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }

    #[inline]
    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Sort<T> for [T] {
    #[inline]
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if IS_SLIM {
            heapsort(self, &|a, b| compare(a, b).is_lt());
        } else {
            self.sort_unstable_by(compare);
        }
    }
}

#[inline(never)]
fn heapsort<T>(items: &mut [T], is_less: &dyn Fn(&T, &T) -> bool) {
    if items.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    // The first turns build the heap, and each of the others takes its greatest item out.
    let count = items.len();
    for turn in (0..count + count / 2).rev() {
        let (mut parent, end) = (turn.saturating_sub(count), turn.min(count));
        if turn < count {
            items.swap(0, turn);
        }
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child =
                left + usize::from(left + 1 < end && is_less(&items[left], &items[left + 1]));
            if !is_less(&items[parent], &items[child]) {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[test]
fn heapsort_agrees_with_the_standard_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..200 {
        let mut items: Vec<_> = (0..count).map(|_| random.u8(..=count)).collect();
        let mut expected = items.clone();
        expected.sort_unstable();
        heapsort(&mut items, &|a, b| a < b);
        assert_eq!(items, expected);
    }
}
