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

#[test]
fn one_bit_images_of_any_width_keep_every_pixel() {
    let mut random = fastrand::Rng::with_seed(1);
    for width in [1, 7, 8, 9, 4096, 4097, 9001] {
        let row: Vec<u8> = (0..u32::div_ceil(width, 8)).map(|_| random.u8(..)).collect();
        let is_set = |x: usize| row[x / 8] >> (7 - x % 8) & 1 == 1;
        let drawing = |wall| {
            (0..width as usize)
                .map(|x| if is_set(x) == wall { '#' } else { '.' })
                .collect::<String>()
        };
        let map = read(png(width, ColorType::Grayscale, BitDepth::One, &[], &row));
        assert_eq!(drawn(&map), drawing(false));
        let walls = drawing(false).matches('#').count();
        assert!(walls == 0 || map.info().unwrap().to_string().contains(&format!(" {walls} cell")));
        let pbm = [format!("P4\n{width} 2\n").as_bytes(), &row, &row].concat();
        assert_eq!(drawn(&read(pbm)), format!("{0}/{0}", drawing(true)));
    }
    assert_eq!(drawn(&read("P1\n# 1 is black\n3 2\n0 1 0\n110")), ".#./##.");
}

#[test]
fn ranges_match_colours_by_brightness_and_colour_keys_match_at_any_depth() {
    let with = |entries: &[&str], image: &[u8]| drawn(&legend(entries).read(image).unwrap());
    let scan =
        png(3, ColorType::Rgb, BitDepth::Eight, &[], &[250, 240, 230, 20, 30, 90, 128, 127, 128]);
    assert_eq!(with(&["..127=wall", "128..=1"], &scan), ".##");
    assert_eq!(with(&["..127=wall", "128..=1", "#141e5a=4"], &scan), ".4#");
    let deep = [[255; 6], [0; 6], [255, 255, 0, 0, 0, 0]].concat();
    let deep = png(3, ColorType::Rgb, BitDepth::Sixteen, &[], &deep);
    for image in [&deep[..], b"P3 3 1 15 15 15 15 0 0 0 15 0 0"] {
        assert_eq!(with(&["#000000=wall", "#ffffff=1", "#ff0000=3"], image), ".#3");
        // The first reading that the error offers for all levels works, whatever white is.
        let error = Loader::new().read(image).unwrap_err().to_string();
        let offer = error.lines().find(|line| line.contains("dark is wall")).unwrap();
        let entries: Vec<_> = offer.split(' ').filter(|word| word.contains('=')).collect();
        assert_eq!(with(&entries, image), ".##");
    }
}

#[test]
fn a_ros_map_is_placed_and_read_by_its_thresholds() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a room.pgm"), "P2 4 2 255 254 205 0 90 254 254 254 10")
        .unwrap();
    let load = |loader: Loader, more: &str| {
        let yaml =
            format!("# saved\nimage: 'a room.pgm'\nresolution: 0.5\noccupied_thresh: 0.65\n{more}");
        std::fs::write(folder.path().join("room"), yaml).unwrap();
        loader.load(folder.path().join("room"))
    };
    let usual = "origin: [10, 20, 0]\nnegate: 0\nfree_thresh: 0.196";
    let map = load(Loader::new(), usual).unwrap();
    assert_eq!(
        (drawn(&map), map.grid().rules().moves),
        (".###/...#".into(), gridhop::Moves::Eight)
    );
    assert_eq!(map.georeference().unwrap().centre((0, 1).into()), (10.25, 20.25));
    assert_eq!(drawn(&load(legend(&["205=3"]), usual).unwrap()), ".3##/...#");
    for (more, expected) in
        [("", "..##/...#"), ("negate: true", "##.#/###."), ("mode: raw", "##.#/###.")]
    {
        let more = format!("free_thresh: 0.25\norigin:\n- 10\n- 20\n- 1.5707963267948966\n{more}");
        let map = load(Loader::new(), &more).unwrap();
        assert_eq!(drawn(&map), expected, "{more}");
        assert_eq!(map.georeference().unwrap().cell(9.9, 21.9), Some((3, 1).into()));
    }
    let loose = "origin: [0, 0, 0]\nfree_thresh: 0.25";
    let warnings = |loader, more| crate::warnings_of(&load(loader, more).unwrap()).concat();
    assert!(warnings(Loader::new(), loose).ends_with("--cell 205=wall"));
    assert_eq!(warnings(legend(&["205=1"]), loose) + &warnings(Loader::new(), usual), "");
    let error = load(Loader::new(), "origin: [0, 0, 0]\nfree_thresh: 19.6").unwrap_err();
    assert!(error.message().ends_with("not from 0 to 1"));
    let error = load(Loader::new(), &format!("{usual}\nresolution: -0.05")).unwrap_err();
    assert_eq!((error.line(), error.message()), (Some(8), r#""resolution" is given twice"#));
    let flat = Loader::new().read(&b"image: a.pgm\nresolution: -0.05\norigin: [0, 0, 0]"[..]);
    assert!(flat.unwrap_err().message().ends_with("not above 0"));
    let error = load(Loader::new(), "origin: [1, 2]\nfree_thresh: 0.2").unwrap_err();
    assert_eq!((error.line(), error.message()), (Some(5), r#"origin is "1, 2", not [x, y, yaw]"#));
}

#[test]
fn a_ros_map_from_windows_finds_its_image() {
    let folder = tempfile::tempdir().unwrap();
    let (images, file) = (folder.path().join("images"), folder.path().join("room.yaml"));
    std::fs::create_dir(&images).unwrap();
    std::fs::write(images.join("room.pgm"), "P2 2 1 255 254 0").unwrap();
    let rest = "resolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2";
    std::fs::write(&file, format!("image: images\\room.pgm\n{rest}")).unwrap();
    assert_eq!(drawn(&Loader::new().load(file).unwrap()), ".#");
}

#[test]
fn a_pasted_ros_map_may_have_spaces_of_any_width() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a\u{3000}room.pgm"), "P2 2 1 255 254 0").unwrap();
    let yaml = " image: a\u{3000}room.pgm \n resolution: 1\n origin: [0, 0, 0]\n \
        occupied_thresh: 0.65 \n free_thresh: 0.2";
    for space in [" ", "\u{a0}", "\u{3000}"] {
        let file = folder.path().join("room.yaml");
        std::fs::write(&file, yaml.replace(' ', space)).unwrap();
        assert_eq!(drawn(&Loader::new().load(file).unwrap()), ".#");
    }
}

#[test]
fn a_known_format_that_is_not_read_is_named() {
    assert_refused(b"GIF89a\x03\0\x01\0", "a GIF image");
    assert_refused(b"BM\x46\0\0\0\0\0\0\0", "a BMP image");
    assert_refused(b"RUU CROSS SYSTEM MAP FORMAT\0", "a PCRaster map");
    assert_refused(b"\0\0\x80\x3f", "gdal_translate");
    assert_refused(b"\x1f\x8b\x08\0", "gzip");
    assert_refused(r#"{"type": "FeatureCollection", "features": []}"#, "GeoJSON");
    assert_refused("<?xml version='1.0'?>\n<svg/>", "SVG");
}

#[test]
#[cfg(feature = "jpeg")]
fn a_progressive_jpeg_cannot_ask_for_more_memory_than_the_limit() {
    let frame = b"\xff\xd8\xff\xc2\0\x11\x08\x3e\x80\x3e\x80\x03\x01\x11\0\x02\x11\0\x03\x11\0";
    let scan = b"\xff\xda\0\x08\x01\x01\0\0\0\0";
    let file = [&frame[..], scan, &vec![0; 600_000]].concat();
    assert_refused(&file, "a progressive JPEG of 16000×16000 takes 2197 MiB");
    assert_refused(&file, "--max-cells 768000000");
}

#[test]
fn what_is_transparent_is_not_ground_beside_ground() {
    let image = png(3, ColorType::GrayscaleAlpha, BitDepth::Eight, &[], &[1, 255, 0, 0, 1, 255]);
    assert_eq!(
        legend(&["1..254=value"]).read(&image[..]).unwrap_err().unknown_value(),
        Some("empty")
    );
    assert_eq!(drawn(&legend(&["1=wall"]).read(&image[..]).unwrap()), "#.#");
}

#[test]
fn nodata_beside_an_image_names_what_is_stored() {
    use BitDepth::{Eight, Four, Two};
    let folder = tempfile::tempdir().unwrap();
    let load = |image: &[u8], facts: &str| {
        std::fs::write(folder.path().join("a.png"), image).unwrap();
        let xml = format!("<PAMDataset>{facts}</PAMDataset>");
        std::fs::write(folder.path().join("a.png.aux.xml"), xml).unwrap();
        legend(&["0..=1"]).load(folder.path().join("a.png")).unwrap()
    };
    let band = "<PAMRasterBand band='1'><NoDataValue>2</NoDataValue></PAMRasterBand>";
    let list = "<Metadata><MDI key='NODATA_VALUES'>0 0 255</MDI></Metadata>";
    let palette = [2, 2, 2, 9, 9, 9, 9, 9, 9];
    for (image, facts) in [
        (png(3, ColorType::Indexed, Eight, &palette, &[0, 2, 1]), band),
        (png(3, ColorType::Indexed, Two, &palette, &[0b0010_0100]), band),
        (png(3, ColorType::Grayscale, Four, &[], &[0x12, 0x30]), band),
        (png(3, ColorType::Rgb, Eight, &[], &[0, 0, 0, 0, 0, 255, 0, 9, 255]), list),
    ] {
        assert_eq!(drawn(&load(&image, facts)), ".#.");
    }
    let place = "<SRS>GEOGCS[\"WGS 84\"]</SRS><GeoTransform>0,1,0,0,0,-1</GeoTransform>";
    let facts = format!("{place}<PAMRasterBand band='1'><Scale>2</Scale></PAMRasterBand>");
    let map = load(&png(1, ColorType::Grayscale, Eight, &[], &[1]), &facts);
    let warnings = crate::warnings_of(&map).concat();
    assert!(warnings.contains("scale and offset") && warnings.contains("in degrees"));
}

#[test]
fn nodata_that_is_given_band_by_band_is_a_colour() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.ppm");
    std::fs::write(&file, "P3 4 1 255  255 255 255  255 0 255  255 0 9  0 0 0").unwrap();
    for (levels, expected) in [([255, 0, 255], ".#.."), ([255; 3], "#..."), ([0; 3], "...#")] {
        let bands = (1..).zip(levels).map(|(band, level)| {
            format!(
                "<PAMRasterBand band='{band}'><NoDataValue>{level}</NoDataValue></PAMRasterBand>"
            )
        });
        let xml = format!("<PAMDataset>{}</PAMDataset>", bands.collect::<Vec<_>>().concat());
        std::fs::write(folder.path().join("a.ppm.aux.xml"), xml).unwrap();
        assert_eq!(drawn(&legend(&["0..=1"]).load(&file).unwrap()), expected);
    }
}
