//! Typed text as editors and Windows save it, turned into plain UTF-8.

use std::io::{BufRead, BufReader, Seek};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Result;

/// The mend for text with zero bytes in it.
pub(crate) const WIDE_TEXT: &str = "if it is UTF-32, or UTF-16 without its mark, save it as UTF-8";

/// The mend for text whose code page was guessed.
pub(crate) fn doubt(code_page: &str) -> String {
    format!(
        "the file is not UTF-8, and its encoding was guessed to be {code_page}; if that garbles it, save it as UTF-8"
    )
}

/// Tells the encoding of text that has no byte-order mark.
pub(crate) struct Detector {
    detector: EncodingDetector,
    /// The bytes still to be weighed, from the first that is not ASCII on. Weighing is slow.
    wanted: usize,
}

impl Detector {
    pub(crate) fn new() -> Self {
        Self { detector: EncodingDetector::new(Iso2022JpDetection::Deny), wanted: 1 << 16 }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        if self.wanted > 0 && self.detector.feed(bytes, false) {
            self.wanted = self.wanted.saturating_sub(bytes.len());
        }
    }

    pub(crate) fn guess(&self, country: Option<&str>) -> &'static Encoding {
        self.detector.guess(country.map(str::as_bytes), Utf8Detection::Allow)
    }
}

/// What a reader knows of a text before it has seen it.
#[derive(Default)]
pub(crate) struct Hints {
    /// The top-level domain whose code page the detector is to favour.
    pub(crate) country: Option<&'static str>,
    /// The characters beyond ASCII that the legend names.
    pub(crate) symbols: String,
}

impl Hints {
    /// The detector judges bytes as prose, and no country helps it with a drawing: `××` in
    /// Windows-1252 is also a word in KOI8 and a character in GBK. The legend says which is meant.
    fn encoding(&self, detector: &Detector) -> &'static Encoding {
        let held = |page: &'static Encoding| {
            self.symbols.chars().filter(|c| !page.encode(&c.to_string()).2).count()
        };
        match detector.guess(self.country) {
            guess if guess == UTF_8 || held(WINDOWS_1252) < held(guess).max(1) => guess,
            _ => WINDOWS_1252,
        }
    }
}

/// All of a file as text whose lines end in `\n` alone, and its code page if that is a guess.
pub(crate) fn read_text(
    mut file: impl BufRead + Seek,
    size_hint: usize,
    hints: &Hints,
) -> Result<(String, Option<&'static str>)> {
    let (mut detector, is_marked) =
        (Detector::new(), Encoding::for_bom(file.fill_buf()?).is_some());
    while let (block @ [_, ..], 1..) = (file.fill_buf()?, detector.wanted) {
        let count = block.len().min(1 << 14);
        detector.feed(&block[..count]);
        file.consume(count);
    }
    detector.feed(b"\n");
    file.rewind()?;
    let guess = hints.encoding(&detector);
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(guess)).bom_override(true).strip_bom(true);
    let mut decoded = BufReader::new(decoder.build(file));
    let (mut bytes, mut after_return) = (Vec::new(), false);
    bytes.try_reserve_exact(size_hint)?;
    while let block @ [_, ..] = decoded.fill_buf()? {
        bytes.try_reserve(block.len())?;
        let mut start = usize::from(after_return && block[0] == b'\n');
        for end in memchr::memchr_iter(b'\r', block) {
            bytes.extend_from_slice(&block[start..end]);
            bytes.push(b'\n');
            start = end + 1 + usize::from(block.get(end + 1) == Some(&b'\n'));
        }
        bytes.extend_from_slice(&block[start..]);
        let count = block.len();
        after_return = block[count - 1] == b'\r';
        decoded.consume(count);
    }
    // DOS tools end a file with Ctrl-Z.
    bytes.pop_if(|last| *last == 0x1A);
    drop_code_fence(&mut bytes);
    let text = String::from_utf8(bytes).map_err(|error| crate::Error::input(error.to_string()))?;
    Ok((text, (guess != UTF_8 && !is_marked).then(|| guess.name())))
}

/// Text copied from Markdown may bring its fence along. The lines keep their numbers.
fn drop_code_fence(bytes: &mut Vec<u8>) {
    let opens = bytes.starts_with(b"```");
    if opens && let Some(kept) = bytes.trim_ascii_end().strip_suffix(b"\n```") {
        bytes.truncate(kept.len());
        bytes.drain(..memchr::memchr(b'\n', bytes).unwrap_or(bytes.len()));
    }
}

/// Whether a character takes no room: pasting and joining files leave these behind.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}')
}

/// Whether a character shows nothing: a space of any width, or none.
#[inline]
pub(crate) fn is_blank(c: char) -> bool {
    !c.is_ascii_graphic() && (c.is_whitespace() || is_invisible(c))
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
