//! The cells of a raster or an image that GDAL masks. They count as NaN.

use gridhop::Size;

use crate::Result;
use crate::memory::filled;

/// A bit for each cell, lowest first; or none.
#[derive(Default)]
pub(super) struct Mask(pub(super) Vec<u8>);

impl Mask {
    /// Gives what takes each cell in turn, and hides it if told to.
    #[cfg_attr(not(any(feature = "geotiff", feature = "png")), allow(dead_code))]
    pub(super) fn marker(&mut self, size: Size) -> Result<impl FnMut(bool)> {
        if self.0.is_empty() {
            self.0 = filled(0, size.cells().div_ceil(8) as usize)?;
        }
        let mut cell = 0;
        Ok(move |is_hidden| {
            self.0[cell / 8] |= u8::from(is_hidden) << (cell % 8);
            cell += 1;
        })
    }

    #[inline]
    pub(super) fn hides(&self, cell: usize) -> bool {
        self.0.get(cell / 8).is_some_and(|bits| bits >> (cell % 8) & 1 == 1)
    }
}
