//! A stream cut into lines, whatever their ends, which is read only on request.

use std::io::{self, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::Result;
use crate::decode::{Detector, is_blank};

/// Large enough to make system calls rare, small enough to stay in a core's own cache.
const BLOCK: usize = 1 << 17;

/// The bytes that vector loads may run over the end of a row.
pub(super) const SLACK: usize = 64;

pub(super) struct Lines<R> {
    /// Marked UTF-16 arrives as UTF-8, and all else as it is.
    source: DecodeReaderBytes<R, Vec<u8>>,
    detector: Box<Detector>,
    /// The last line that was not ASCII.
    decoded: String,
    /// What lies from `start` to `end` is unread. `SLACK` bytes or more follow it.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// No line ends in this many of the unread bytes.
    searched: usize,
    /// The last line ended in `\r`, so that a `\n` now is part of that end.
    after_return: bool,
    ended: bool,
    /// The number of lines taken.
    pub(super) taken: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    text: &'a str,
    pub(super) number: usize,
    /// False for the beginning of a line that is too long to hold.
    pub(super) is_whole: bool,
}

impl Line<'_> {
    /// The characters that show, each after its column.
    pub(super) fn visible(&self) -> impl Iterator<Item = (usize, char)> + Clone {
        // DOS tools end a file with Ctrl-Z.
        (1..).zip(self.text.chars()).filter(|&(_, c)| !is_blank(c) && c != '\x1a')
    }

    /// The line for a message.
    pub(super) fn text(&self) -> String {
        self.text.trim_matches(is_blank).to_owned()
    }
}

impl<R: Read> Lines<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source: DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(source),
            detector: Box::new(Detector::new()),
            decoded: String::new(),
            buffer: vec![0; BLOCK + SLACK],
            start: 0,
            end: 0,
            searched: 0,
            after_return: false,
            ended: false,
            taken: 0,
        }
    }

    /// Whether every line of the stream has been taken.
    pub(super) fn is_exhausted(&self) -> bool {
        self.ended && self.start == self.end
    }

    /// Reads once, which may wait.
    pub(super) fn read_more(&mut self) -> Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.buffer.len() < self.end + BLOCK / 2 {
            self.buffer.try_reserve(BLOCK)?;
            self.buffer.resize(self.buffer.len() + BLOCK, 0);
        }
        let room = self.end..self.buffer.len() - SLACK;
        match self.source.read(&mut self.buffer[room]) {
            Ok(count) => (self.end, self.ended) = (self.end + count, count == 0),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// The next line, if it has arrived in full or is already longer than `limit` bytes.
    pub(super) fn take(&mut self, limit: usize) -> Option<Line<'_>> {
        self.finish_line_end();
        let (start, unread) = (self.start, &self.buffer[self.start..self.end]);
        let found = memchr::memchr2(b'\n', b'\r', &unread[self.searched..]);
        let length = found.map_or(unread.len(), |place| self.searched + place);
        let is_whole = found.is_some() || self.ended;
        if unread.is_empty() || !is_whole && length <= limit {
            self.searched = length;
            return None;
        }
        self.after_return = unread.get(length) == Some(&b'\r');
        self.start += length + usize::from(found.is_some());
        (self.searched, self.taken) = (0, self.taken + 1);
        let bytes = &self.buffer[start..start + length];
        let text = match str::from_utf8(bytes) {
            Ok(text) if text.is_ascii() => text,
            _ => {
                [bytes, b"\n"].into_iter().for_each(|bytes| self.detector.feed(bytes));
                self.decoded =
                    self.detector.guess(None).decode_without_bom_handling(bytes).0.into();
                &self.decoded
            }
        };
        Some(Line { text, number: self.taken, is_whole })
    }

    fn finish_line_end(&mut self) {
        if self.after_return && self.start < self.end {
            self.start += usize::from(self.buffer[self.start] == b'\n');
            self.after_return = false;
        }
    }

    /// The unread bytes as up to `most` rows of a width, if the next line looks like such a row.
    pub(super) fn run(&mut self, width: usize, most: usize) -> Option<Run<'_>> {
        self.finish_line_end();
        let unread = &self.buffer[self.start..self.end];
        let after = unread.get(width..).filter(|_| unread[0].is_ascii_alphanumeric())?;
        let blanks = after.iter().take(8).take_while(|byte| b" \t\r\n".contains(byte)).count();
        let gap = after[..blanks].iter().rposition(|byte| b"\r\n".contains(byte))? + 1;
        let text = &self.buffer[self.start..self.end + SLACK];
        let (stride, gap_mask) = (width + gap, u64::MAX >> (64 - 8 * gap));
        let gap = u64::from_le_bytes(*text[width..].first_chunk()?);
        Some(Run { text, width, stride, rows: most.min(unread.len() / stride), gap, gap_mask })
    }

    /// Takes the first rows of the [`run`](Self::run) that has this width and stride.
    pub(super) fn take_rows(&mut self, (width, stride): (usize, usize), rows: usize) {
        if rows > 0 {
            let gap = &self.buffer[self.start + width..self.start + stride];
            let ends = gap.iter().filter(|byte| b"\r\n".contains(byte)).count();
            self.taken += rows * (ends - gap.windows(2).filter(|pair| pair == b"\r\n").count());
            self.after_return = gap.ends_with(b"\r");
            (self.start, self.searched) = (self.start + rows * stride, 0);
        }
    }
}

/// Text that may be rows of one width, with the same blanks and line ends after each.
#[derive(Clone, Copy)]
pub(super) struct Run<'a> {
    pub(super) text: &'a [u8],
    pub(super) width: usize,
    pub(super) stride: usize,
    pub(super) rows: usize,
    /// What follows the first row, in the bytes that the mask covers.
    gap: u64,
    gap_mask: u64,
}

impl<'a> Run<'a> {
    /// A row and `SLACK` more bytes, if it ends as the first does.
    #[inline(always)]
    pub(super) fn row(self, row: usize) -> Option<&'a [u8]> {
        let text = &self.text[row * self.stride..][..self.width + SLACK];
        let gap = u64::from_le_bytes(*text[self.width..].first_chunk()?);
        ((gap ^ self.gap) & self.gap_mask == 0).then_some(text)
    }
}
