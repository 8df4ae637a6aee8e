//! The directories of a TIFF or `BigTIFF` file. Values stay in the file's bytes until asked for.

use crate::Result;
use crate::error::bad_input;

/// The most images in one file, overviews and masks included.
const MAX_IMAGES: usize = 4096;
/// The most tags of one image.
const MAX_TAGS: u64 = 1024;

/// The tags of one image.
pub(super) struct Directory<'a> {
    pub(super) file: File<'a>,
    entries: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) struct File<'a> {
    bytes: &'a [u8],
    pub(super) is_big_endian: bool,
    /// The bytes in an offset: 4, or 8 in `BigTIFF`.
    word: usize,
}

impl<'a> File<'a> {
    pub(super) fn length(self) -> u64 {
        self.bytes.len() as u64
    }

    pub(super) fn slice(self, offset: u64, length: u64) -> Result<&'a [u8]> {
        match offset.checked_add(length) {
            Some(end) if end <= self.bytes.len() as u64 => {
                Ok(&self.bytes[offset as usize..end as usize])
            }
            _ => Err(bad_input!(
                "the file is cut short: it has {} bytes, but names {length} from byte {offset} on",
                self.bytes.len()
            )),
        }
    }

    fn unsigned(self, bytes: &[u8]) -> u64 {
        let push = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian {
            bytes.iter().fold(0, push)
        } else {
            bytes.iter().rev().fold(0, push)
        }
    }

    fn unsigned_at(self, offset: u64, length: usize) -> Result<u64> {
        Ok(self.unsigned(self.slice(offset, length as u64)?))
    }

    fn entry_bytes(self) -> usize {
        4 + 2 * self.word
    }
}

impl<'a> Directory<'a> {
    /// The directory of every image, in the file's order.
    pub(super) fn all(bytes: &'a [u8]) -> Result<Vec<Self>> {
        let (is_big_endian, word) = match bytes.get(..4) {
            Some(b"II*\0") => (false, 4),
            Some(b"MM\0*") => (true, 4),
            Some(b"II+\0") => (false, 8),
            Some(b"MM\0+") => (true, 8),
            _ => return Err(bad_input!("this is not a TIFF file")),
        };
        let file = File { bytes, is_big_endian, word };
        let count_bytes = if word == 4 { 2 } else { 8 };
        let (mut directories, mut visited) = (Vec::new(), Vec::new());
        let mut offset = file.unsigned_at(word as u64, word)?;
        while offset != 0 {
            if visited.contains(&offset) {
                return Err(bad_input!("the file's list of images refers to itself"));
            }
            if visited.len() == MAX_IMAGES {
                return Err(bad_input!("the file holds more than {MAX_IMAGES} images"));
            }
            visited.push(offset);
            let count = file.unsigned_at(offset, count_bytes)?;
            if count > MAX_TAGS {
                return Err(bad_input!("an image has {count} tags, and {MAX_TAGS} are the most"));
            }
            let start = offset + count_bytes as u64;
            let entries = file.slice(start, count * file.entry_bytes() as u64)?;
            directories.push(Self { file, entries });
            offset = file.unsigned_at(start + entries.len() as u64, word)?;
        }
        Ok(directories)
    }

    /// The values of a tag, which are none where it is absent.
    pub(super) fn values(&self, tag: u16) -> Result<Values<'a>> {
        let file = self.file;
        let mut entries = self.entries.chunks_exact(file.entry_bytes());
        let Some(entry) = entries.find(|entry| file.unsigned(&entry[..2]) == u64::from(tag)) else {
            return Ok(Values { file, bytes: &[], width: 1, is_float: false });
        };
        let kind = file.unsigned(&entry[2..4]);
        let width = match kind {
            1 | 2 | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | 11 => 4,
            12 | 16 | 17 => 8,
            _ => return Err(bad_input!("tag {tag} has the unexpected type {kind}")),
        };
        let (count, value) = entry[4..].split_at(file.word);
        let length = file.unsigned(count).saturating_mul(width as u64);
        let bytes = if length <= file.word as u64 {
            &value[..length as usize]
        } else {
            file.slice(file.unsigned(value), length)?
        };
        Ok(Values { file, bytes, width, is_float: matches!(kind, 11 | 12) })
    }

    /// The first value of a tag.
    pub(super) fn number(&self, tag: u16) -> Result<Option<u64>> {
        Ok(self.values(tag)?.get(0))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Values<'a> {
    file: File<'a>,
    bytes: &'a [u8],
    width: usize,
    is_float: bool,
}

impl<'a> Values<'a> {
    pub(super) fn get(self, index: usize) -> Option<u64> {
        self.bytes.chunks_exact(self.width).nth(index).map(|bytes| self.file.unsigned(bytes))
    }

    pub(super) fn integers(self) -> impl Iterator<Item = u64> + use<'a> {
        self.bytes.chunks_exact(self.width).map(move |bytes| self.file.unsigned(bytes))
    }

    pub(super) fn reals(self) -> impl Iterator<Item = f64> + use<'a> {
        self.integers().map(move |bits| match (self.is_float, self.width) {
            (true, 4) => f32::from_bits(bits as u32).into(),
            (true, _) => f64::from_bits(bits),
            (false, _) => bits as f64,
        })
    }

    /// Text without the zero that ends it.
    pub(super) fn text(self) -> &'a [u8] {
        self.bytes.strip_suffix(&[0]).unwrap_or(self.bytes)
    }
}
