//! Lists on their way across. One with a number for each cell goes a band at a time, so that the
//! module, whose memory never shrinks, holds no copy of it.

use gridhop::Pos;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::fault::Result;

pub const BAND: usize = 8192;

#[wasm_bindgen(raw_module = "../glue.js")]
extern "C" {
    #[wasm_bindgen(typescript_type = "Float64Array")]
    pub type Costs;

    #[wasm_bindgen(method)]
    pub fn set(this: &Costs, band: &[f64], start: usize);

    #[wasm_bindgen(typescript_type = "ArrayLike<number>")]
    pub type Numbers;

    #[wasm_bindgen(method, getter)]
    fn length(this: &Numbers) -> usize;

    #[wasm_bindgen(js_name = copyBand)]
    fn copy_band(from: &Numbers, start: usize, band: &mut [f64]);
}

/// Reads some numbers, if there are any.
#[derive(Default)]
pub struct Reader {
    numbers: Option<Numbers>,
    /// How many have been copied, and how many there are.
    copied: usize,
    length: usize,
    band: std::vec::IntoIter<f64>,
}

impl Reader {
    pub fn of(numbers: Option<Numbers>) -> Self {
        Self { length: numbers.as_ref().map_or(0, Numbers::length), numbers, ..Self::default() }
    }

    #[inline(never)]
    fn next_band(&mut self) -> Option<f64> {
        let numbers = self.numbers.as_ref().filter(|_| self.copied < self.length)?;
        let mut band = vec![0.0; BAND.min(self.length - self.copied)];
        copy_band(numbers, self.copied, &mut band);
        (self.copied, self.band) = (self.copied + band.len(), band.into_iter());
        self.band.next()
    }
}

impl Iterator for Reader {
    type Item = f64;

    #[inline(always)]
    fn next(&mut self) -> Option<f64> {
        self.band.next().or_else(|| self.next_band())
    }
}

/// Fails unless this many bytes can be had. The copy of an argument would trap with no message.
#[wasm_bindgen(js_name = checkRoom)]
pub fn check_room(bytes: f64) -> Result<()> {
    let mut block = Vec::<u8>::new();
    block.try_reserve_exact(bytes as usize)?;
    std::hint::black_box(block);
    Ok(())
}

pub fn positions(numbers: &[u32]) -> impl ExactSizeIterator<Item = Pos> {
    numbers.as_chunks().0.iter().map(|&[x, y, floor]| Pos::new(x, y, floor))
}

pub fn flat(cells: &[Pos]) -> Result<Vec<u32>> {
    Ok(listed(cells.iter().map(|cell| [cell.x, cell.y, cell.floor]))?.into_flattened())
}

/// A quicker [`gathered`].
pub fn listed<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list)
}

/// Like `collect`, but a lack of memory is an error.
pub fn gathered<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let (items, mut list) = (items.into_iter(), Vec::new());
    list.try_reserve_exact(items.size_hint().0)?;
    for item in items {
        list.try_reserve(1)?;
        list.push(item);
    }
    Ok(list)
}
