//! Maps that claim, expand or nest without bound are refused at once, under a memory cap.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::write::ZlibEncoder;

use crate::{Folder, Run};

/// Runs `info` on the first file, with 1 GiB of memory and 5 seconds of processor time.
#[track_caller]
fn assert_refused(files: &[(&str, &[u8])], cause: &str) {
    let folder = Folder::with(&[]);
    for (name, bytes) in files {
        folder.write(name, bytes);
    }
    let capped = r#"ulimit -v 1048576 && ulimit -t 5 && exec "$0" info "$1""#;
    let mut command = Command::new("sh");
    command.args(["-c", capped, env!("CARGO_BIN_EXE_gridhop"), files[0].0]).current_dir(&folder.0);
    let run = Run::of(command.stdout(Stdio::piped()).stderr(Stdio::piped()), "");
    run.assert_refused(&[cause]);
    assert!(!run.err.contains('\u{1b}'), "{:?}", run.err);
}

fn tmx(side: u64, content: &str) -> Vec<u8> {
    let size = format!(r#"width="{side}" height="{side}" tilewidth="1" tileheight="1""#);
    format!(r#"<map {size}><tileset firstgid="1"/>{content}</map>"#).into_bytes()
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A frame of 16 GiB of ones, as runs of 128 KiB, with a window of 2^`window_bits` bytes.
fn endless_zstd(window_bits: u8) -> Vec<u8> {
    let header = [0x28, 0xB5, 0x2F, 0xFD, 0, (window_bits - 10) << 3];
    [&header[..], &[2, 0, 0x10, 1].repeat(1 << 17)].concat()
}

#[test]
fn tiled_maps_that_claim_or_expand() {
    let layer = |how, bytes: &[u8]| {
        let data = STANDARD.encode(bytes);
        format!(r#"<layer><data encoding="base64" compression="{how}">{data}</data></layer>"#)
    };
    let few = layer("zlib", &zlib(&[0; 16]));
    let far_apart = r#"<layer><data encoding="csv"><chunk x="-2000000000" width="1" height="1">1</chunk>
        <chunk x="2000000000" width="1" height="1">1</chunk></data></layer>"#;
    let infinite =
        String::from_utf8(tmx(1, far_apart)).unwrap().replace("<map", r#"<map infinite="1""#);
    let warp = r#"<objectgroup><object type="warp" width="1100" height="1100"/></objectgroup>"#;
    for (map, cause) in [
        (tmx(2_000_000_000, ""), "over the limit"),
        (infinite.into_bytes(), "over the limit"),
        (tmx(16384, &few), "holds 4 of 16384×16384 tiles"),
        (tmx(16384, &few.repeat(2)), "more than 268435456 cells"),
        (tmx(2, &layer("zlib", &zlib(&vec![0; 1 << 20]))), "more than its 2×2 tiles"),
        (tmx(2, &layer("zstd", &endless_zstd(20))), "more than its 2×2 tiles"),
        (tmx(2, &layer("zstd", &endless_zstd(31))), "window"),
        (tmx(1100, warp), "warps cover more than"),
    ] {
        assert_refused(&[("map.tmx", &map)], cause);
    }
}

#[test]
fn tiled_maps_that_nest() {
    let entities = r#"<!DOCTYPE map [<!ENTITY a "&a;&a;">]><map>&a;</map>"#;
    for (map, cause) in [
        (tmx(1, &"<group>".repeat(100_000)), "nest more than 60 deep"),
        (r#"{"layers": ["#.repeat(100_000).into_bytes(), "nest more than 60 deep"),
        (format!(r#"{{"layers": {}"#, "[".repeat(100_000)).into_bytes(), "recursion limit"),
        (
            format!(r#"{{"a": [{}"#, "{},".repeat(1_100_000)).into_bytes(),
            "more than 1000000 elements",
        ),
        (entities.into(), "entities"),
        (tmx(1, "<a\u{1b}[2J></b>"), "XML is damaged"),
    ] {
        assert_refused(&[("map.tmx", &map)], cause);
    }
}

#[test]
fn tiled_maps_that_refer_to_themselves_or_to_nothing() {
    let naming = |source| tmx(1, &format!(r#"<tileset firstgid="2" source="{source}"/>"#));
    assert_refused(&[("map.tmx", &naming("lost.tsx"))], "lost.tsx: cannot read this tileset");
    assert_refused(&[("map.tmx", &naming("&#27;[2J.tsx"))], "cannot read this tileset");
    assert_refused(&[("map.tmx", &naming("map.tmx"))], "not a Tiled tileset");
    assert_refused(&[("map.tmx", &naming("."))], "not an ordinary file");
    assert_refused(
        &[("map.tmx", &naming("a.tsx")), ("a.tsx", br#"<tileset source="a.tsx"/>"#)],
        "to itself",
    );
    let object = r#"<object template="a.tx"/>"#;
    let map = tmx(1, &format!("<objectgroup>{object}</objectgroup>"));
    let template = format!("<template>{object}</template>");
    assert_refused(&[("map.tmx", &map), ("a.tx", template.as_bytes())], "to itself");
}

/// One strip of bytes, with further tags, and the offset of the next image.
fn tiff(side: u32, data: &[u8], tags: &[(u16, u32)], next: u32) -> Vec<u8> {
    let usual = [(256, side), (257, side), (258, 8), (273, 200), (279, data.len() as u32)];
    let usual: Vec<_> =
        usual.into_iter().filter(|it| tags.iter().all(|tag| tag.0 != it.0)).collect();
    let mut file = b"II*\0\x08\0\0\0".to_vec();
    file.extend(((tags.len() + usual.len()) as u16).to_le_bytes());
    for (tag, value) in tags.iter().chain(&usual) {
        file.extend([&tag.to_le_bytes()[..], &[4, 0, 1, 0, 0, 0], &value.to_le_bytes()].concat());
    }
    file.extend(next.to_le_bytes());
    file.resize(200, 0);
    [&file, data].concat()
}

/// 200 strips of one row, which are all the same megabyte.
fn overlapping_strips() -> Vec<u8> {
    let lists = [200_u32, 1 << 20].map(|value| value.to_le_bytes().repeat(200));
    let data = [lists.concat(), vec![128; 1 << 20]].concat();
    let mut file = tiff(200, &data, &[(273, 200), (279, 1000), (278, 1), (259, 32773)], 0);
    // The counts of the first two tags.
    (file[14], file[26]) = (200, 200);
    file
}

#[test]
fn rasters() {
    let wide_tile = [(259, 50000), (322, u32::MAX), (323, 16), (324, 200), (325, 9)];
    for (file, cause) in [
        (tiff(u32::MAX, &[1], &[], 0), "over the limit"),
        (tiff(16384, &[1], &[], 0), "cut short"),
        (tiff(16384, &zlib(&[1; 99]), &[(259, 8), (258, 64)], 0), "cut short"),
        (tiff(16384, &vec![0xFF; 1 << 19], &[(259, 5)], 0), "damaged"),
        (tiff(16384, &endless_zstd(20), &[(259, 50000), (277, 9)], 0), "more than the limit"),
        (tiff(2, &endless_zstd(20), &wide_tile, 0), "more than the limit"),
        (tiff(2, &endless_zstd(20), &[(259, 50000)], 0), "exceeds"),
        (tiff(4096, &endless_zstd(20)[..518], &[(259, 50000)], 0)[..600].into(), "cut short"),
        (tiff(8192, &endless_zstd(20), &[(259, 50000)], 0), "exceeds"),
        (tiff(1, &[1], &[(278, 0)], 0), "greater than zero"),
        (overlapping_strips(), "overlap"),
        (tiff(1, &[1], &[], 8), "loop"),
    ] {
        assert_refused(&[("map.tif", &file)], cause);
    }
    for (side, cause) in [("16384", "cut short"), ("1e18", "over the limit")] {
        let grid = format!("ncols {side}\nnrows {side}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1.5");
        assert_refused(&[("map.asc", grid.as_bytes())], cause);
    }
}

/// Pixels of 8 bytes.
fn png(width: u32, height: u32, interlaced: bool, data: &[u8]) -> Vec<u8> {
    let header =
        [&width.to_be_bytes()[..], &height.to_be_bytes(), &[16, 6, 0, 0, interlaced.into()]]
            .concat();
    let mut file = b"\x89PNG\r\n\x1a\n".to_vec();
    for (kind, body) in [(b"IHDR", &header[..]), (b"IDAT", data), (b"IEND", &[])] {
        let (chunk, mut sum) = ([kind, body].concat(), flate2::Crc::new());
        sum.update(&chunk);
        file.extend(
            [&(body.len() as u32).to_be_bytes()[..], &chunk, &sum.sum().to_be_bytes()].concat(),
        );
    }
    file
}

#[test]
fn images() {
    let noise = vec![0xFF; 3 << 20];
    for (file, cause) in [
        (png(1 << 30, 1 << 30, false, &zlib(&[0])), "over the limit"),
        (png(16384, 16384, false, &zlib(&[0])), "cut short"),
        (png(16384, 16384, true, &noise), "not a sound PNG"),
        (png(1 << 28, 1, false, &noise), "64 MiB"),
        (b"P5 16384 16384 65535 \x01".into(), "cut short"),
        (b"P2 99999999999 99999999999 1 1".into(), "over the limit"),
    ] {
        assert_refused(&[("image", &file)], cause);
    }
}

#[test]
fn tables_of_separators_alone() {
    for text in [",".repeat(34_000_000), ",\n".repeat(9_000_000)] {
        assert_refused(&[("map.csv", text.as_bytes())], "no row of numbers");
    }
}
