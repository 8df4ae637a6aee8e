//! PNG and PGM.

use gridhop_formats::{Format, Loader};
use png::{BitDepth, ColorType};

use crate::{assert_noted, assert_refused, drawn, legend, read};

/// An image of one row.
fn png(width: u32, colour: ColorType, depth: BitDepth, palette: &[u8], row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if !palette.is_empty() {
        encoder.set_palette(palette);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    file
}

#[test]
fn the_darker_of_two_tones_is_the_wall_however_they_are_stored() {
    use BitDepth::{Eight, One, Sixteen};
    use ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    for (index, image) in [
        png(3, Indexed, One, &[0, 0, 0, 255, 255, 255], &[0b1010_0000]),
        png(3, Indexed, One, &[255, 255, 255, 0, 0, 0], &[0b0100_0000]),
        png(3, Grayscale, One, &[], &[0b1010_0000]),
        png(3, Grayscale, Eight, &[], &[90, 40, 90]),
        png(3, Grayscale, Sixteen, &[], &[1, 1, 1, 0, 1, 1]),
        png(3, Rgb, Eight, &[], &[0, 200, 0, 0, 0, 255, 0, 200, 0]),
        png(3, GrayscaleAlpha, Eight, &[], &[0, 0, 0, 255, 9, 0]),
        png(3, Rgba, Eight, &[], &[9, 9, 9, 255, 0, 0, 0, 255, 9, 9, 9, 255]),
        b"P2\n# a maze\n3 1 # its size\n1\n1 0\r\n1".into(),
        b"P5 3 1 255\n \n ".into(),
        b"P5\n3 1\n1000\n\x03\xe8\x00\x20\x03\xe8\n".into(),
    ]
    .iter()
    .enumerate()
    {
        let map = read(image);
        assert_eq!(drawn(&map), ".#.", "image {index}");
        assert_noted(&map, "dark is wall");
    }
    assert_eq!(drawn(&read(png(2, Grayscale, Eight, &[], &[255, 255]))), "..");
}

#[test]
fn other_images_need_the_legend() {
    let grey = png(3, ColorType::Grayscale, BitDepth::Eight, &[], &[7, 0, 255]);
    assert_refused(&grey, "--cell 1..=value");
    let with = |entries: &[&str], image: &[u8]| drawn(&legend(entries).read(image).unwrap());
    assert_eq!(with(&["0=wall", "1..=value", "#ffffff=2"], &grey), "7#2");
    let deep = png(3, ColorType::Grayscale, BitDepth::Sixteen, &[], &[0, 1, 1, 1, 255, 255]);
    assert_eq!(with(&["1..=value", "65535=wall"], &deep), ".257#");
    let colours = png(3, ColorType::Rgb, BitDepth::Eight, &[], &[255, 0, 0, 0, 0, 0, 0, 128, 255]);
    assert_refused(&colours, "#ff0000");
    assert_eq!(with(&["#ff0000=start", "0=wall", "#0080FF=5"], &colours), ".#5");
    assert_eq!(with(&["1..=value"], b"P2 3 1 15 2 3 15"), "2315");
    // White on nothing could be the walls or the corridors.
    assert_refused(
        png(2, ColorType::GrayscaleAlpha, BitDepth::Eight, &[], &[0, 0, 255, 255]),
        "transparent",
    );
}

#[test]
fn the_legend_overrides_the_tones() {
    let map = legend(&["0=1", "255=wall"]).read(&b"P2 2 1 255 0 255"[..]).unwrap();
    assert_eq!(drawn(&map), ".#");
    assert_eq!(map.notes(), [""; 0]);
}

#[test]
fn damaged_images_are_refused() {
    let image = png(3, ColorType::Grayscale, BitDepth::Eight, &[], &[9, 0, 9]);
    for length in 0..image.len() {
        assert!(Loader::new().format(Format::Png).read(&image[..length]).is_err(), "{length}");
    }
    assert_refused("P2 2 2 9 1 1 1", "cut short");
    assert_refused("P2 2 1 9 1 1 1", "more data");
    assert_refused("P2 2 1 9 1 10", "over the header's 9");
    assert_refused("P2 2 1 9 1 x", r#""x" is not a whole number"#);
    assert_refused("P2 2 1 0 0 0", "from 1 to 65535");
    // Read as it stands, every pixel would be one place late.
    assert_refused("P5\r\n2 1\r\n255\r\n\x00\x7f", "exactly one blank");
}
