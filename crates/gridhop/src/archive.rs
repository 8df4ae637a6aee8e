//! Numbers as bytes, least significant first, with a checksum at the end: the stuff of an index's file.

use std::hash::Hasher;
use std::io::{self, Read, Write};

use bytemuck::Pod;
use twox_hash::XxHash3_64;

use crate::memory::try_filled;
use crate::{Error, Result};

/// The bytes that are read or written at a time, which stay in the cache until they are used.
const BLOCK: usize = 1 << 17;

/// A value that is as many bytes in a file as in memory.
pub(crate) trait Plain: Copy + Default {
    fn write(self, bytes: &mut [u8]);
    fn read(bytes: &[u8]) -> Self;
}

macro_rules! plain_numbers {
    ($($number:ty)*) => {$(
        impl Plain for $number {
            #[inline(always)]
            fn write(self, bytes: &mut [u8]) {
                bytes.copy_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn read(bytes: &[u8]) -> Self {
                bytes.first_chunk().map_or(0, |&bytes| Self::from_le_bytes(bytes))
            }
        }
    )*};
}

plain_numbers!(u8 u16 u32 i32 u64);

/// Every float in a file is a cost or a time. What cannot be one is read as infinity.
impl Plain for f64 {
    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        self.to_bits().write(bytes);
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        let bits = u64::read(bytes);
        if bits <= 1e100_f64.to_bits() { Self::from_bits(bits) } else { Self::INFINITY }
    }
}

/// After a failure it writes nothing more, and tells of that at the end.
pub(crate) struct Writer<'a> {
    out: &'a mut dyn Write,
    block: Vec<u8>,
    filled: usize,
    checksum: XxHash3_64,
    state: io::Result<()>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(out: &'a mut dyn Write) -> Self {
        Self { out, block: vec![0; BLOCK], filled: 0, checksum: XxHash3_64::new(), state: Ok(()) }
    }

    pub(crate) fn put<T: Plain>(&mut self, value: T) {
        self.put_all(&[value]);
    }

    pub(crate) fn put_all<T: Plain>(&mut self, mut values: &[T]) {
        while !values.is_empty() && self.state.is_ok() {
            let room = self.block[self.filled..].chunks_exact_mut(size_of::<T>());
            let count = room.len().min(values.len());
            room.zip(values).for_each(|(bytes, value)| value.write(bytes));
            (self.filled, values) = (self.filled + count * size_of::<T>(), &values[count..]);
            if !values.is_empty() {
                self.drain();
            }
        }
    }

    fn drain(&mut self) {
        let bytes = &self.block[..std::mem::take(&mut self.filled)];
        if self.state.is_ok() {
            self.checksum.write(bytes);
            self.state = self.out.write_all(bytes);
        }
    }

    /// The checksum of all that was put.
    pub(crate) fn checksum(&mut self) -> u64 {
        self.drain();
        self.checksum.finish()
    }

    /// Ends the file with its checksum.
    pub(crate) fn finish(mut self) -> io::Result<()> {
        let checksum = self.checksum();
        self.state?;
        self.out.write_all(&checksum.to_le_bytes())?;
        self.out.flush()
    }
}

pub(crate) const BUILD_AGAIN: &str = "build and save it again";
pub(crate) const CHECK_NAME: &str = "check the file's name, or save an index first";

pub(crate) fn unusable(reason: impl Into<String>, mend: &'static str) -> Error {
    Error::UnusableIndex { reason: reason.into(), mend }
}

pub(crate) fn unreadable(error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => unusable("it is cut short", BUILD_AGAIN),
        _ => unusable(format!("it cannot be read ({error})"), CHECK_NAME),
    }
}

pub(crate) fn damaged() -> Error {
    unusable("it is damaged", BUILD_AGAIN)
}

/// Fails as [`damaged`] unless something holds that does in every sound file.
pub(crate) fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged()) }
}

/// What it gives has not been checked against the checksum until [`finish`](Self::finish).
pub(crate) struct Reader<'a> {
    input: &'a mut dyn Read,
    block: Vec<u8>,
    /// The bytes of the block that were taken, and that it holds.
    taken: usize,
    filled: usize,
    checksum: XxHash3_64,
    /// The bytes of memory that the file's content may still take.
    budget: u64,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(input: &'a mut dyn Read, budget: u64) -> Result<Self> {
        let block = try_filled(0, BLOCK)?;
        Ok(Self { input, block, taken: 0, filled: 0, checksum: XxHash3_64::new(), budget })
    }

    /// Fails unless the budget has this many bytes left, before they are taken.
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes as u64).ok_or_else(damaged)?;
        Ok(())
    }

    pub(crate) fn take<T: Plain>(&mut self) -> Result<T> {
        self.fill(size_of::<T>())?;
        self.taken += size_of::<T>();
        Ok(T::read(&self.block[self.taken - size_of::<T>()..self.taken]))
    }

    /// Adds this many values to a list. A false count takes no more memory than the file has bytes.
    pub(crate) fn extend<T: Plain>(&mut self, values: &mut Vec<T>, mut count: usize) -> Result<()> {
        while count > 0 {
            self.fill(size_of::<T>())?;
            let ready = count.min((self.filled - self.taken) / size_of::<T>());
            let bytes = &self.block[self.taken..][..ready * size_of::<T>()];
            values.try_reserve(ready)?;
            // With the stride a constant, this is a plain copy.
            let value = |at| T::read(&bytes[at * size_of::<T>()..][..size_of::<T>()]);
            values.extend((0..ready).map(value));
            (self.taken, count) = (self.taken + bytes.len(), count - ready);
        }
        Ok(())
    }

    pub(crate) fn list<T: Plain>(&mut self, count: usize) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.extend(&mut values, count)?;
        values.shrink_to_fit();
        Ok(values)
    }

    /// Fills a long list straight from the input, which spares a copy.
    pub(crate) fn read_in_place<T: Plain + Pod>(&mut self, values: &mut [T]) -> Result<()> {
        for values in values.chunks_mut(2 * BLOCK / size_of::<T>()) {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(values);
            let (ready, rest) = bytes.split_at_mut(bytes.len().min(self.filled - self.taken));
            ready.copy_from_slice(&self.block[self.taken..][..ready.len()]);
            self.taken += ready.len();
            if !rest.is_empty() {
                self.forget_taken();
                self.input.read_exact(rest).map_err(|error| unreadable(&error))?;
                self.checksum.write(rest);
            }
            // This checks floats, and is no work for whole numbers that are in the file's order.
            values.iter_mut().for_each(|value| *value = T::read(bytemuck::bytes_of(value)));
        }
        Ok(())
    }

    /// Reads until this many bytes are ready to be taken.
    #[inline]
    fn fill(&mut self, bytes: usize) -> Result<()> {
        while self.filled - self.taken < bytes {
            if self.read_more()? == 0 {
                return Err(unreadable(&io::ErrorKind::UnexpectedEof.into()));
            }
        }
        Ok(())
    }

    fn forget_taken(&mut self) {
        self.checksum.write(&self.block[..self.taken]);
        self.block.copy_within(self.taken..self.filled, 0);
        (self.taken, self.filled) = (0, self.filled - self.taken);
    }

    fn read_more(&mut self) -> Result<usize> {
        self.forget_taken();
        loop {
            match self.input.read(&mut self.block[self.filled..]) {
                Ok(count) => {
                    self.filled += count;
                    return Ok(count);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(unreadable(&error)),
            }
        }
    }

    /// Fails unless the checksum of all that was taken comes next, and then the end.
    pub(crate) fn finish(mut self) -> Result<()> {
        let mut checksum = self.checksum.clone();
        checksum.write(&self.block[..self.taken]);
        require(self.take::<u64>()? == checksum.finish())?;
        require(self.taken == self.filled && self.read_more()? == 0)
    }
}
