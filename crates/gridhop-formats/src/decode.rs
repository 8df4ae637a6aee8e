//! Typed text as editors and Windows save it, turned into plain UTF-8.

use std::io::{self, Read};

use crate::Result;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes,
    /// UTF-16 or UTF-32, by the bytes in a code unit.
    Wide {
        unit: usize,
        big_endian: bool,
    },
}

/// The encoding that these first bytes show, and the length of its byte-order mark.
/// `None` where more bytes could change the answer.
fn sniff(head: &[u8], complete: bool) -> Option<(Encoding, usize)> {
    let wide = |unit, big_endian, mark| Some((Encoding::Wide { unit, big_endian }, mark));
    match head {
        [] | [_] | [0xEF, 0xBB] | [0xFF, 0xFE] | [0xFF, 0xFE, 0] | [0, 0] | [0, 0, 0xFE]
            if !complete =>
        {
            None
        }
        [0xEF, 0xBB, 0xBF, ..] => Some((Encoding::Bytes, 3)),
        [0xFF, 0xFE, 0, 0, ..] => wide(4, false, 4),
        [0, 0, 0xFE, 0xFF, ..] => wide(4, true, 4),
        [0xFF, 0xFE, ..] => wide(2, false, 2),
        [0xFE, 0xFF, ..] => wide(2, true, 2),
        [1..=0x7F, 0, ..] => wide(2, false, 0),
        [0, 1..=0x7F, ..] => wide(2, true, 0),
        _ => Some((Encoding::Bytes, 0)),
    }
}

/// A stream without its byte-order mark, and with UTF-16 or UTF-32 turned into UTF-8.
///
/// Other bytes pass unchecked and uncopied, line ends too. A read waits for no more input than it
/// needs, so that it suits someone typing. A broken code unit becomes U+FFFD.
pub(crate) struct Decoder<R> {
    inner: R,
    encoding: Option<Encoding>,
    raw: Vec<u8>,
    decoded: io::Cursor<Vec<u8>>,
}

impl<R: Read> Decoder<R> {
    pub(crate) fn new(inner: R) -> Self {
        Self { inner, encoding: None, raw: Vec::new(), decoded: io::Cursor::default() }
    }

    /// Reads once and decodes what it can. False at the end of the input.
    fn refill(&mut self) -> io::Result<bool> {
        let mut block = [0; 8192];
        let count = self.inner.read(&mut block)?;
        let ended = count == 0;
        self.raw.extend_from_slice(&block[..count]);
        if self.encoding.is_none() {
            let Some((encoding, mark)) = sniff(&self.raw, ended) else { return Ok(true) };
            self.raw.drain(..mark);
            self.encoding = Some(encoding);
        }
        let decoded = match self.encoding {
            Some(Encoding::Wide { unit, big_endian }) => {
                take_wide(&mut self.raw, unit, big_endian, ended).into_bytes()
            }
            _ => std::mem::take(&mut self.raw),
        };
        let more = !ended || !decoded.is_empty();
        self.decoded = io::Cursor::new(decoded);
        Ok(more)
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.decoded.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            if self.encoding == Some(Encoding::Bytes) {
                return self.inner.read(buffer);
            }
            if !self.refill()? {
                return Ok(0);
            }
        }
    }
}

/// Takes the whole characters off the front of `raw`; at the end of the input, all of it.
fn take_wide(raw: &mut Vec<u8>, unit: usize, big_endian: bool, ended: bool) -> String {
    let join = |code: u32, byte: &u8| code << 8 | u32::from(*byte);
    let mut codes: Vec<u32> = raw
        .chunks_exact(unit)
        .map(|c| if big_endian { c.iter().fold(0, join) } else { c.iter().rev().fold(0, join) })
        .collect();
    if !ended && unit == 2 {
        codes.pop_if(|last| (0xD800..0xDC00).contains(last));
    }
    raw.drain(..codes.len() * unit);
    let broken = char::REPLACEMENT_CHARACTER;
    let mut text: String = if unit == 2 {
        char::decode_utf16(codes.iter().map(|&c| c as u16)).map(|c| c.unwrap_or(broken)).collect()
    } else {
        codes.iter().map(|&code| char::from_u32(code).unwrap_or(broken)).collect()
    };
    if ended && !std::mem::take(raw).is_empty() {
        text.push(broken);
    }
    text
}

/// All of a stream as text whose lines end in `\n` alone. Bytes that are not UTF-8 are taken as
/// Windows-1252, which is what Notepad and Excel call ANSI.
pub(crate) fn read_text(reader: impl Read, size_hint: usize) -> Result<String> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(size_hint.saturating_add(64))?;
    Decoder::new(reader).read_to_end(&mut bytes)?;
    // DOS tools end a file with Ctrl-Z.
    bytes.pop_if(|last| *last == 0x1A);
    unify_line_ends(&mut bytes);
    drop_code_fence(&mut bytes);
    String::from_utf8(bytes).or_else(|error| from_windows_1252(error.as_bytes()))
}

fn unify_line_ends(bytes: &mut Vec<u8>) {
    if memchr::memchr(b'\r', bytes).is_none() {
        return;
    }
    let mut after_return = false;
    bytes.retain_mut(|byte| {
        let keep = !(after_return && *byte == b'\n');
        after_return = *byte == b'\r';
        if after_return {
            *byte = b'\n';
        }
        keep
    });
}

/// Text copied from Markdown may bring its fence along. The lines keep their numbers.
fn drop_code_fence(bytes: &mut Vec<u8>) {
    let opens = bytes.starts_with(b"```");
    if opens && let Some(kept) = bytes.trim_ascii_end().strip_suffix(b"\n```") {
        bytes.truncate(kept.len());
        bytes.drain(..memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()));
    }
}

fn from_windows_1252(bytes: &[u8]) -> Result<String> {
    let unlike_latin_1: Vec<char> =
        "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ".chars().collect();
    let mut text = String::new();
    text.try_reserve_exact(bytes.len() + 2 * bytes.iter().filter(|b| !b.is_ascii()).count())?;
    text.extend(bytes.iter().map(|&byte| match byte {
        0x80..0xA0 => unlike_latin_1[usize::from(byte - 0x80)],
        _ => char::from(byte),
    }));
    Ok(text)
}

/// Whether a character takes no room: pasting and joining files leave these behind.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}')
}

/// Whether a character shows nothing: a space of any width, or none.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// The ASCII character for a full-width one, or for a typeset minus sign.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xFEE0) as u8),
        '\u{2212}' | '\u{2013}' => '-',
        _ => c,
    }
}

/// The lines that are not blank, without their trailing blanks, each with its number from 1.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = text.split('\n').map(|line| line.trim_end_matches(is_blank));
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

/// The parts of a line between its blanks.
pub(crate) fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split(is_blank).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }

    #[test]
    fn every_encoding_survives_arriving_a_byte_at_a_time() {
        for text in ["a é 🧱\r\nb\rc\n", "\u{feff}a é 🧱\r\nb\rc\n"] {
            let mut forms: Vec<Vec<u8>> = vec![
                text.into(),
                text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            if text.starts_with('\u{feff}') {
                forms.push(text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect());
                forms.push(text.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect());
            }
            for bytes in forms {
                assert_eq!(read_text(Trickle(&bytes), 0).unwrap(), "a é 🧱\nb\nc\n");
                assert_eq!(read_text(&bytes[..], 0).unwrap(), "a é 🧱\nb\nc\n");
            }
        }
    }

    #[test]
    fn short_broken_and_ansi_input_is_kept() {
        assert_eq!(read_text(&b""[..], 0).unwrap(), "");
        assert_eq!(read_text(&b"1"[..], 0).unwrap(), "1");
        assert_eq!(read_text(&b"\xff\xfea\0b"[..], 0).unwrap(), "a\u{fffd}");
        assert_eq!(read_text(&b"\x80 \x9f caf\xe9"[..], 0).unwrap(), "€ Ÿ café");
    }
}
