//! Memory that grows with the input: a lack of it is an error, not an abort.

use crate::Result;

/// `Vec::with_capacity`.
pub(crate) fn reserved<T>(count: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(count)?;
    Ok(list)
}

/// `vec![value; count]`.
pub(crate) fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    let mut list = reserved(count)?;
    list.resize(count, value);
    Ok(list)
}

/// `Vec::push`.
pub(crate) fn try_push<T>(list: &mut Vec<T>, item: T) -> Result<()> {
    list.try_reserve(1)?;
    list.push(item);
    Ok(())
}

/// Looks for room that a library is about to take, and would abort without.
pub(crate) fn check_room(bytes: usize) -> Result<()> {
    // The compiler may drop an allocation that nothing uses.
    std::hint::black_box(reserved::<u8>(bytes)).map(drop)
}
