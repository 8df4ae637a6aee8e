//! The cells of a raster or an image that GDAL masks. They count as NaN.

use gridhop::Size;

use super::beside::Beside;
use crate::input::{Input, appended};
use crate::{Loader, Map, Result};

/// A bit for each cell, lowest first; or none.
#[derive(Default)]
pub(super) struct Mask(pub(super) Vec<u8>);

impl Mask {
    /// What a `.msk` file beside the input masks.
    #[cfg_attr(not(feature = "geotiff"), allow(unused_variables))]
    pub(super) fn beside(
        input: &Input,
        beside: &mut Beside,
        size: Size,
        loader: &Loader,
    ) -> Result<Self> {
        match input.path.as_ref().and_then(|path| beside.find(&[appended(path, ".msk")])) {
            None => Ok(Self::default()),
            #[cfg(feature = "geotiff")]
            Some(file) => super::geotiff::read_mask_file(&file, size, loader, input.progress),
            #[cfg(not(feature = "geotiff"))]
            Some(file) => Err(super::not_built(crate::Format::GeoTiff).in_file(&file)),
        }
    }

    #[inline]
    pub(super) fn hides(&self, cell: usize) -> bool {
        self.0.get(cell / 8).is_some_and(|bits| bits >> (cell % 8) & 1 == 1)
    }

    pub(super) fn describe(&self, map: &mut Map) {
        let masked: u32 = self.0.iter().map(|bits| bits.count_ones()).sum();
        map.details.extend((masked > 0).then(|| ("mask", format!("{masked} cells count as nan"))));
    }
}
