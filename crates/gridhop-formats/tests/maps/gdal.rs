//! gridhop reads what GDAL writes, and GDAL what gridhop writes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use gridhop::{Pos, WALL};
use gridhop_formats::{Format, Loader, Map, internal};
use serde_json::Value;

use crate::{assert_noted, cost, costs, legend};

/// Neither side is a multiple of a tile's or a strip's.
const WIDTH: usize = 45;
const HEIGHT: usize = 37;

/// A folder with `source.asc`: seeded costs, among which 99 is nodata.
struct Bench(tempfile::TempDir);

impl Bench {
    fn new(cost: impl Fn(&mut fastrand::Rng) -> f64) -> Self {
        let mut random = fastrand::Rng::with_seed(4);
        let mut text = format!(
            "ncols {WIDTH}\nnrows {HEIGHT}\nxllcorner 500000\nyllcorner 4100000\ncellsize 30\nNODATA_value 99\n"
        );
        for cell in 0..WIDTH * HEIGHT {
            let is_nodata = cell % 11 == 5 || (cell % WIDTH >= 32 && cell / WIDTH < 16);
            text += &if is_nodata { 99.0 } else { cost(&mut random) }.to_string();
            text.push(' ');
        }
        let bench = Self(tempfile::tempdir().unwrap());
        fs::write(bench.file("source.asc"), text).unwrap();
        bench
    }

    fn whole() -> Self {
        Self::new(|random| random.u8(1..99).into())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, command: &str) -> String {
        // A no-break space stands for a space within a word.
        let mut words = command.split_ascii_whitespace().map(|word| word.replace('\u{a0}', " "));
        let mut tool = Command::new(words.next().unwrap());
        let output =
            tool.args(words).current_dir(self.0.path()).output().expect("GDAL is installed");
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{command}: {complaint}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn load(&self, name: &str) -> Map {
        Loader::new().load(self.file(name)).unwrap_or_else(|error| panic!("{error}"))
    }

    /// `source.asc` as `in.tif`. An option with `=` is a creation option.
    fn translate(&self, options: &str) -> Map {
        let spell = |word: &str| {
            let is_creation = word.contains('=') && !word.starts_with("AREA_OR_POINT");
            if is_creation { format!("-co {word}") } else { word.into() }
        };
        let options: Vec<_> = options.split_whitespace().map(spell).collect();
        self.run(&format!("gdal_translate -q {} source.asc in.tif", options.join(" ")));
        self.load("in.tif")
    }

    fn assert_same_as_source(&self, options: &str) {
        let (source, copy) = (self.load("source.asc"), self.translate(options));
        assert_eq!(costs(&copy), costs(&source), "{options}");
        assert_eq!(
            copy.georeference().unwrap().transform(),
            source.georeference().unwrap().transform()
        );
        let route = |map| cost(map, (0, 0), (44, 36)).unwrap();
        assert_eq!(route(&copy), route(&source), "{options}");
    }

    fn info(&self, name: &str) -> Value {
        serde_json::from_str(&self.run(&format!("gdalinfo -json {name}"))).unwrap()
    }

    /// All bands as GDAL reads them, with infinity for nodata.
    fn values(&self, name: &str) -> Vec<f64> {
        let doubles = "--config AAIGRID_DATATYPE Float64 -ot Float64";
        self.run(&format!(
            "gdal_translate -q {doubles} -of ENVI -co INTERLEAVE=BSQ {name} raw.bin"
        ));
        let nodata = self.info(name)["bands"][0]["noDataValue"].as_f64().unwrap();
        let bytes = fs::read(self.file("raw.bin")).unwrap();
        let values = bytes.as_chunks().0.iter().map(|&value| f64::from_ne_bytes(value));
        values.map(|value| if value == nodata { WALL } else { value }).collect()
    }

    /// Saves the field from the top left cell, and gives its costs.
    fn save_field(&self, map: &Map, name: &str) -> Vec<f64> {
        let field = map.grid().field_from([(0, 0)]).unwrap();
        map.save_field(self.file(name), &field).unwrap();
        field.costs().unwrap()
    }
}

const TILES: &str = "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16";

#[test]
#[ignore = "needs GDAL"]
fn every_compression_predictor_and_layout_gives_one_answer() {
    let bench = Bench::new(|random| f64::from(random.f32() * 9.0 + 1.0));
    let layouts =
        ["BLOCKYSIZE=5", TILES, "BIGTIFF=YES ENDIANNESS=BIG", "BIGTIFF=YES TILED=YES -ot Float64"];
    for layout in layouts {
        bench.assert_same_as_source(layout);
        for compression in ["LZW", "DEFLATE", "ZSTD"] {
            // Some versions of libtiff write the third predictor wrongly in big-endian files.
            for predictor in 1..=if layout.contains("=BIG") { 2 } else { 3 } {
                bench.assert_same_as_source(&format!(
                    "{layout} COMPRESS={compression} PREDICTOR={predictor}"
                ));
            }
        }
    }
}

#[test]
#[ignore = "needs GDAL"]
fn every_sample_type_and_arrangement_gives_one_answer() {
    let bench = Bench::whole();
    for kind in ["Byte", "Int16", "UInt16", "Int32", "UInt32", "Int64", "UInt64"] {
        bench.assert_same_as_source(&format!(
            "-ot {kind} -a_nodata 99 COMPRESS=LZW PREDICTOR=2 ENDIANNESS=BIG"
        ));
    }
    let mixed = Bench::new(|random| random.u16(100..400).into());
    mixed.assert_same_as_source("-ot Int16");
    for options in [
        "-ot Byte COMPRESS=PACKBITS",
        "-ot Byte NBITS=7",
        "-ot UInt16 NBITS=12",
        "-ot Float32 NBITS=16",
        "-ot Byte PHOTOMETRIC=MINISWHITE",
        "-ot Byte PHOTOMETRIC=PALETTE",
        "-of COG",
        "COMPRESS=LERC",
        "-ot Byte COMPRESS=LERC_ZSTD TILED=YES",
        "-mo AREA_OR_POINT=Point -a_srs EPSG:32611",
        "-ot Byte -b 1 -b mask INTERLEAVE=BAND",
        "-ot Int16 -b 1 -b mask INTERLEAVE=PIXEL COMPRESS=DEFLATE PREDICTOR=2",
        "-b 1 -b mask INTERLEAVE=PIXEL COMPRESS=DEFLATE PREDICTOR=3 -ot Float32",
        &format!("{TILES} SPARSE_OK=TRUE"),
    ] {
        bench.assert_same_as_source(options);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn highly_compressed_files_pass_their_extra_check() {
    let bench = Bench::new(|_| 7.0);
    let expected = costs(&bench.translate("-outsize 450 370"));
    for options in ["COMPRESS=LZW BLOCKYSIZE=200", "COMPRESS=DEFLATE TILED=YES", "COMPRESS=ZSTD"] {
        assert_eq!(
            costs(&bench.translate(&format!("-ot Byte -outsize 450 370 {options}"))),
            expected
        );
        assert!(fs::metadata(bench.file("in.tif")).unwrap().len() < 450 * 370 / 4);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn nodata_is_compared_as_the_sample_type_holds_it() {
    let bench = Bench::whole();
    for nodata in ["-0.1", "-3.4028234663852886e+38", "nan"] {
        bench.run(&format!(
            "gdalwarp -q -overwrite -ot Float32 -dstnodata {nodata} source.asc in.tif"
        ));
        assert_eq!(costs(&bench.load("in.tif")), costs(&bench.load("source.asc")), "{nodata}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn what_is_left_out_or_refused_is_said() {
    let bench = Bench::whole();
    assert_noted(&bench.translate("-b 1 -b 1"), "first of 2 bands");
    assert_noted(&bench.translate("-a_scale 0.5"), "scale and offset");
    assert_noted(&bench.translate("-a_srs EPSG:4326 -a_ullr 10 51 11 50"), "in degrees");
    assert_noted(&bench.translate("-a_srs EPSG:32611"), "for value × metres, add --lengths metres");
    for (options, cause) in [("-co COMPRESS=LZMA", "LZMA"), ("-ot Byte -b 1 -b 1 -b 1", "colours")]
    {
        bench.run(&format!("gdal_translate -q {options} source.asc in.tif"));
        assert!(Loader::new().load(bench.file("in.tif")).unwrap_err().message().contains(cause));
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_file_cut_short_or_damaged_is_refused() {
    let bench = Bench::whole();
    bench.translate(&format!("{TILES} COMPRESS=DEFLATE"));
    let mut bytes = fs::read(bench.file("in.tif")).unwrap();
    let loader = legend(&["..0=wall"]).format(Format::GeoTiff);
    for length in 0..bytes.len() {
        assert!(loader.read(&bytes[..length]).is_err(), "{length}");
    }
    *bytes.last_mut().unwrap() ^= 1;
    assert!(loader.read(&bytes[..]).unwrap_err().message().contains("damaged"));
}

#[test]
#[ignore = "needs GDAL"]
fn gdal_reads_fields_with_the_inputs_position_and_system() {
    let bench = Bench::whole();
    for options in [
        "-a_srs EPSG:32611",
        "-a_srs EPSG:4326 -a_ullr 10 51 11 50 -mo AREA_OR_POINT=Point",
        "-a_srs ESRI:102003",
    ] {
        let (map, input) = (bench.translate(options), bench.info("in.tif"));
        for name in ["out.tif", "out.asc"] {
            assert_eq!(bench.save_field(&map, name), bench.values(name), "{options}");
            assert_eq!(
                bench.info(name)["cornerCoordinates"],
                input["cornerCoordinates"],
                "{options}"
            );
        }
        assert_eq!(bench.info("out.tif")["coordinateSystem"], input["coordinateSystem"]);
    }
}

#[test]
#[ignore = "needs GDAL"]
fn south_up_and_rotated_rasters_stay_where_they_are() {
    let bench = Bench::whole();
    let map = bench.translate("-a_ullr 0 0 45 37");
    let field = bench.save_field(&map, "out.asc");
    assert_eq!(
        bench.values("out.asc"),
        field.rchunks(WIDTH).flatten().copied().collect::<Vec<_>>()
    );
    bench.save_field(&map, "out.tif");
    assert_eq!(bench.info("out.tif")["geoTransform"], bench.info("in.tif")["geoTransform"]);

    let band = "<VRTRasterBand dataType='Byte' band='1'><SimpleSource><SourceFilename>source.asc</SourceFilename></SimpleSource></VRTRasterBand>";
    let turned = format!(
        "<VRTDataset rasterXSize='45' rasterYSize='37'><GeoTransform>100,8,6,200,6,-8</GeoTransform>{band}</VRTDataset>"
    );
    fs::write(bench.file("turned.vrt"), turned).unwrap();
    bench.run("gdal_translate -q turned.vrt turned.tif");
    let map = bench.load("turned.tif");
    let field = bench.save_field(&map, "out.tif");
    let cell = map.georeference().unwrap().cell(300.0, 190.0).unwrap();
    assert_eq!(cell, Pos::from((15, 12)));
    let found: f64 =
        bench.run("gdallocationinfo -valonly -geoloc out.tif 300 190").trim().parse().unwrap();
    assert!((found - field[12 * WIDTH + 15]).abs() < 1e-9);
    assert!(
        map.save_field(bench.file("turned.asc"), &map.grid().field_from([cell]).unwrap()).is_err()
    );
}

#[test]
#[ignore = "needs GDAL"]
fn floors_become_bands() {
    let (bench, mut map) =
        (Bench::whole(), Loader::new().array((2, 1, 2), [1.0, 2.0, 3.0, WALL]).unwrap());
    map.grid_mut().add_portal(gridhop::Portal::link((1, 0, 0), (0, 0, 1)).with_cost(5.0)).unwrap();
    bench.save_field(&map, "out.tif");
    assert_eq!(bench.values("out.tif"), [0.0, 2.0, 7.0, WALL]);
}

#[test]
#[ignore = "needs GDAL"]
fn gdal_places_routes_and_fields_from_a_geotiff_or_a_prj_file() {
    let bench = Bench::whole();
    bench.translate("-a_srs EPSG:32611");
    bench.run("gdal_translate -q -of AAIGrid in.tif in.asc");
    for input in ["in.tif", "in.asc"] {
        let map = bench.load(input);
        let outcome = map.grid().query().path([(0, 0)], [(44, 36)]).unwrap();
        map.save_path(bench.file("route.geojson"), &outcome).unwrap();
        let report = bench.run("ogrinfo -al route.geojson");
        assert!(
            report.contains("LINESTRING (500015 4101095,") && report.contains(",501335 4100015)"),
            "{report}"
        );
        assert!(report.contains("UTM zone 11N"), "{report}");
        let field = bench.save_field(&map, "out.tif");
        let read_cost: f64 =
            report.split("cost (Real) = ").nth(1).unwrap().lines().next().unwrap().parse().unwrap();
        assert!((read_cost - field[WIDTH * HEIGHT - 1]).abs() < 1e-9);
        assert!(
            bench.run("gdalsrsinfo -o proj4 out.tif").contains("+proj=utm +zone=11 +datum=WGS84")
        );
    }
}

#[test]
#[ignore = "needs GDAL"]
fn images_that_gdal_writes_keep_their_levels() {
    let bench = Bench::whole();
    let expected = costs(&bench.load("source.asc"));
    for options in
        ["-ot Byte -of PNG", "-ot UInt16 -of PNG", "-ot Byte -of PNM", "-ot UInt16 -of PNM"]
    {
        bench.run(&format!("gdal_translate -q -a_nodata none {options} source.asc image.pgm"));
        let image = legend(&["1..=value", "99=wall"]).load(bench.file("image.pgm")).unwrap();
        assert_eq!(costs(&image), expected, "{options}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn what_gdal_masks_is_a_wall_wherever_the_mask_is_kept() {
    let expected = costs(&Bench::whole().load("source.asc"));
    let masked = "gdal_translate -q -a_nodata none -mask mask";
    for command in [
        &format!("{masked} --config GDAL_TIFF_INTERNAL_MASK YES"),
        &format!("{masked} --config GDAL_TIFF_INTERNAL_MASK YES -co TILED=YES -co SPARSE_OK=YES"),
        &format!("{masked} --config GDAL_TIFF_INTERNAL_MASK NO"),
        &format!("{masked} -of COG"),
        "gdal_translate -q -a_nodata none -ot Byte -b 1 -b mask -co ALPHA=YES",
        "gdalwarp -q -dstalpha -dstnodata None -ot Float32 -wo INIT_DEST=7 -co INTERLEAVE=BAND",
        "gdal_translate -q -a_nodata none -b 1 -b 1 -mo NODATA_VALUES=99\u{a0}99",
        // These keep nodata, or the position too, in .aux.xml.
        "gdal_translate -q -co PROFILE=GeoTIFF",
        "gdal_translate -q -co PROFILE=BASELINE -ot Float64",
    ] {
        let bench = Bench::whole();
        bench.run(&format!("{command} source.asc in.tif"));
        let map = bench.load("in.tif");
        assert_eq!(costs(&map), expected, "{command}");
        assert_eq!(map.georeference().unwrap().transform()[0], 500_000.0, "{command}");
    }
    let bench = Bench::whole();
    bench.translate("-a_nodata none -ot Byte -b 1 -b mask");
    let alpha = "<PAMRasterBand band='2'><ColorInterp>Alpha</ColorInterp></PAMRasterBand>";
    fs::write(bench.file("in.tif.aux.xml"), format!("<PAMDataset>{alpha}</PAMDataset>")).unwrap();
    assert_eq!(costs(&bench.load("in.tif")), expected);
}

#[test]
#[ignore = "needs GDAL"]
fn nodata_and_legend_keys_are_compared_in_the_files_precision() {
    let bench = Bench::whole();
    let expected = costs(&bench.load("source.asc"));
    for nodata in ["9999.9", "-3.4e+38", "99999999", "-inf"] {
        bench.run(&format!(
            "gdalwarp -q -overwrite -ot Float32 -dstnodata {nodata} source.asc w.tif"
        ));
        bench.run("gdal_translate -q w.tif w.asc");
        bench.run("gdal_translate -q -a_nodata none w.tif bare.tif");
        assert_eq!(costs(&bench.load("w.asc")), expected, "{nodata}");
        let keyed = legend(&[&format!("{nodata}=wall")]).load(bench.file("bare.tif"));
        assert_eq!(costs(&keyed.unwrap()), expected, "{nodata}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn files_beside_a_raster_place_it() {
    let bench = Bench::whole();
    let transform = |map: &Map| map.georeference().unwrap().transform();
    let expected = transform(&bench.load("source.asc"));
    let map = bench.translate("-a_srs EPSG:32611 PROFILE=BASELINE TFW=YES");
    assert_eq!(map.georeference().unwrap().epsg(), Some(32611));
    assert_noted(&map, "metres");
    fs::remove_file(bench.file("in.tif.aux.xml")).unwrap();
    let mut last = "in.tfw";
    for name in ["in.tfw", "in.TFW", "in.tifw", "in.wld"] {
        fs::rename(bench.file(last), bench.file(name)).unwrap();
        assert_eq!(transform(&bench.load("in.tif")), expected, "{name}");
        last = name;
    }
    fs::write(bench.file("in.tif.aux.xml"), "<PAMDataset><SRS>").unwrap();
    assert_noted(&bench.load("in.tif"), "in.tif.aux.xml is left out");
    fs::write(bench.file("in.wld"), "0\n".repeat(6)).unwrap();
    assert_noted(&bench.load("in.tif"), "in.wld is left out");
}

#[test]
#[ignore = "needs GDAL"]
fn an_output_replaces_what_lay_beside_it_and_says_what_it_loses() {
    let bench = Bench::whole();
    let map = bench.translate("-a_srs ESRI:102003");
    let warned = ["r.geojson", "f.asc", "f.tif"]
        .map(|it| internal::output_warning(&map, bench.file(it)).is_some());
    assert_eq!(warned, [true, true, false]);
    bench.save_field(&map, "f.tif");
    bench.run("gdaladdo -q -ro f.tif 2");
    bench.run("gdalinfo -stats f.tif");
    let old = || ["f.tif.ovr", "f.tif.aux.xml"].map(|name| bench.file(name).exists());
    assert_eq!(old(), [true; 2]);
    bench.save_field(&map, "f.tif");
    assert_eq!(old(), [false; 2]);

    bench.run("gdal_translate -q in.tif f.asc");
    bench.save_field(&bench.load("source.asc"), "f.asc");
    assert!(!bench.file("f.prj").exists());
}

#[test]
#[ignore = "needs GDAL"]
fn every_suggested_command_does_what_it_says() {
    let bench = Bench::whole();
    let source = costs(&bench.load("source.asc"));
    for (options, scale) in [
        ("-a_scale 0.25", 0.25),
        ("-a_scale 0.25 -co PROFILE=GeoTIFF", 0.25),
        ("-co COMPRESS=LZMA", 1.0),
        ("-co COMPRESS=LERC -co ENDIANNESS=BIG", 1.0),
        ("-ot Byte -b 1 -b 1 -b 1", 1.0),
        ("-a_nodata none -ot Byte -b 1 -b mask -co ALPHA=YES -co COMPRESS=LZMA", 1.0),
        ("-a_nodata none -ot Byte -b 1 -b 1 -b 1 -b mask -co PHOTOMETRIC=RGB -co ALPHA=YES", 1.0),
        ("-a_nodata none -ot Byte -b 1 -b mask -co ALPHA=YES -a_scale 0.25", 0.25),
        ("-of HFA", 1.0),
        ("-of VRT", 1.0),
        ("-of GSAG -ot Float32", 1.0),
        ("-of netCDF", 1.0),
    ] {
        bench.run(&format!("gdal_translate -q {options} source.asc IN.tif"));
        let advice = match Loader::new().load(bench.file("IN.tif")) {
            Ok(map) => crate::warnings_of(&map).concat(),
            Err(error) => error.to_string(),
        };
        bench.run(&advice.split('`').nth(1).expect(&advice).replace(" IN ", " IN.tif "));
        let mended = bench.load("OUT.tif");
        let expected: Vec<_> = source.iter().map(|cost| cost * scale).collect();
        assert_eq!(costs(&mended), expected, "{options}");
        assert_eq!(crate::warnings_of(&mended), [""; 0], "{options}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_jpeg_is_read_by_its_brightness() {
    let bench = Bench::new(|random| if random.bool() { 250.0 } else { 5.0 });
    let halves = legend(&["..127=wall", "128..=1"]);
    let dark: Vec<_> = costs(&bench.load("source.asc"))
        .iter()
        .map(|&it| if it == 250.0 { 1.0 } else { WALL })
        .collect();
    for options in ["", "-b 1 -b 1 -b 1", "-b 1 -b 1 -b 1 -co PROGRESSIVE=ON"] {
        bench.run(&format!(
            "gdal_translate -q -ot Byte -a_nodata none -co QUALITY=98 {options} source.asc in.jpg"
        ));
        assert_eq!(costs(&halves.load(bench.file("in.jpg")).unwrap()), dark, "{options}");
        let bytes = fs::read(bench.file("in.jpg")).unwrap();
        assert!(halves.read(&bytes[..bytes.len() * 3 / 4]).is_err(), "{options}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn what_gdal_masks_in_an_image_is_a_wall_too() {
    let expected = costs(&Bench::whole().load("source.asc"));
    let (levels, masked) = (legend(&["0..=value"]), "-ot Byte -a_nodata none -mask mask");
    let alpha = "-ot Byte -a_nodata none -b 1 -b mask -of PNG";
    for options in [
        "-ot UInt16 -of PNM",
        "-ot Byte -of PNG",
        "-ot UInt16 -of PNG",
        alpha,
        &format!("{masked} -of PNG"),
    ] {
        let bench = Bench::whole();
        bench.run(&format!("gdal_translate -q {options} source.asc image.pgm"));
        assert_eq!(costs(&levels.load(bench.file("image.pgm")).unwrap()), expected, "{options}");
    }
    let bench = Bench::new(|_| 1.0);
    bench.run("gdal_translate -q -ot Byte source.asc dark.png");
    assert_eq!(
        costs(&levels.load(bench.file("dark.png")).unwrap()),
        costs(&bench.load("source.asc"))
    );
    let bench = Bench::whole();
    bench.run(&format!("gdal_translate -q {masked} source.asc image.jpg"));
    assert_noted(&levels.load(bench.file("image.jpg")).unwrap(), "gdal_translate -b 1 IN OUT.tif");
    bench.run("gdal_translate -q -b 1 image.jpg out.tif");
    let mut pairs = costs(&levels.load(bench.file("out.tif")).unwrap()).into_iter().zip(expected);
    assert!(pairs.all(|(found, cost)| (found == WALL) == (cost == WALL)));
}

#[test]
#[ignore = "needs GDAL"]
fn a_list_of_cells_does_not_pass_for_a_map_in_silence() {
    let bench = Bench::whole();
    bench.run("gdal_translate -q source.asc list.xyz");
    assert_noted(&bench.load("list.xyz"), "gdal_translate IN OUT.tif");
    bench.run("gdal_translate -q list.xyz out.tif");
    assert_eq!(bench.load("out.tif").grid().size(), bench.load("source.asc").grid().size());
    assert!(crate::read("1,1,2\n1,1,1\n2,1,1\n".repeat(9)).notes().is_empty());
}

#[test]
#[ignore = "needs GDAL"]
fn a_users_own_metadata_changes_nothing() {
    let bench = Bench::whole();
    let plain = bench.translate("-a_srs EPSG:32611");
    for item in
        ["NoDataValue=5", "NoDataValue=none", "SRS=EPSG:4326", "GeoTransform=0", "SCALE=1:9"]
    {
        bench.run(&format!("gdal_translate -q -mo {item} in.tif out.tif"));
        let map = bench.load("out.tif");
        assert_eq!(costs(&map), costs(&plain), "{item}");
        assert_eq!((map.georeference(), map.notes()), (plain.georeference(), plain.notes()));
    }
    let mut bytes = fs::read(bench.file("out.tif")).unwrap();
    let end = bytes.windows(6).position(|it| it == b"</Item").unwrap();
    bytes[end + 2] = b'?';
    assert_noted(&crate::read(bytes), "the TIFF's metadata is left out");
}
