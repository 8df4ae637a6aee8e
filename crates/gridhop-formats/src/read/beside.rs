//! What GDAL keeps in files beside a raster: `.aux.xml`, `.msk`, world files and `.prj`.

use std::path::{Path, PathBuf};

use gridhop::Size;
use quick_xml::events::Event;

use super::malformed_xml;
use super::mask::Mask;
use super::raster::number;
use crate::error::{bad_input, quoted};
use crate::geo::{System, Vertical, from_centres};
use crate::input::{Input, appended, in_either_case, world_files};
use crate::value::Number;
use crate::window::{Area, Window};
use crate::wording::phrase;
use crate::{Error, Georeference, Loader, Map, Meaning, Result, Term};

/// Each band that tells of nodata is unpacked. With fewer, every masked cell is still a wall.
const MOST_BANDS: usize = 8;

/// What a raster says of itself, until [`look`](Self::look) adds what is said beside it.
#[derive(Default)]
pub(super) struct Beside {
    pub(super) nodata: Option<f64>,
    /// A value for each band. A cell that has them all is masked.
    pub(super) band_nodata: Vec<f64>,
    /// The nodata of the second and third bands: green and blue, in an image.
    pub(super) later_nodata: [Option<f64>; 2],
    pub(super) mask: Mask,
    pub(super) transform: Option<[f64; 6]>,
    pub(super) system: System,
    /// The part of the raster that is read, if that is not all.
    pub(super) window: Option<Area>,
    /// Counted from 0.
    pub(super) alpha_band: Option<usize>,
    pub(super) is_scaled: bool,
    pub(super) vertical: Vertical,
    pub(super) files: Vec<PathBuf>,
    pub(super) faults: Vec<Error>,
}

impl Beside {
    pub(super) fn look(&mut self, input: &Input, size: Size, loader: &Loader) -> Result<()> {
        self.look_for_text(input);
        self.look_for_mask(input, Area::all(size), loader)
    }

    /// As in GDAL, `.aux.xml` overrides the raster, and the other files only fill its gaps.
    pub(super) fn look_for_text(&mut self, input: &Input) {
        let Some(path) = input.path.as_deref() else { return };
        self.read(input, &[appended(path, ".aux.xml")], Self::read_xml);
        if self.transform.is_none() {
            self.read(input, &world_files(path), |this, text| {
                let [xx, yx, xy, yy, x, y] = six_numbers(text.split_whitespace())?;
                this.place(from_centres([x, xx, xy, y, yx, yy]))
            });
        }
        if !self.system.is_known() {
            self.read(input, &[path.with_extension("prj")], |this, text| {
                this.system = System::from_text(text);
                Ok(())
            });
        }
    }

    #[cfg_attr(not(feature = "geotiff"), allow(unused_variables))]
    pub(super) fn look_for_mask(
        &mut self,
        input: &Input,
        area: Area,
        loader: &Loader,
    ) -> Result<()> {
        let Some(path) = input.path.as_deref() else { return Ok(()) };
        match self.find(&[appended(path, ".msk")]) {
            #[cfg(feature = "geotiff")]
            Some(file) => {
                self.mask = super::geotiff::read_mask_file(&file, area, loader, input.progress)?;
            }
            #[cfg(not(feature = "geotiff"))]
            Some(file) => return Err(super::not_built(crate::Format::GeoTiff).in_file(&file)),
            None => {}
        }
        Ok(())
    }

    /// The first of these files that exists, with its extension in either case.
    fn find(&mut self, names: &[PathBuf]) -> Option<PathBuf> {
        let mut names = names.iter().flat_map(|name| in_either_case(name));
        // Files of the kernel's that never end claim to be empty.
        let found =
            names.find(|name| name.metadata().is_ok_and(|it| it.is_file() && it.len() > 0))?;
        self.files.push(found.clone());
        Some(found)
    }

    fn read(&mut self, input: &Input, names: &[PathBuf], take: fn(&mut Self, &str) -> Result<()>) {
        let Some(path) = self.find(names) else { return };
        let file = Input::open_referenced(&path, input.progress);
        let read = file.and_then(|file| file.read_with(|mut file| take(self, &file.text()?)));
        self.faults.extend(read.err());
    }

    /// Reads a `.aux.xml` file, or the metadata that GDAL puts in a TIFF.
    pub(super) fn read_xml(&mut self, xml: &str) -> Result<()> {
        let (mut reader, mut band) = (quick_xml::Reader::from_str(xml), 0);
        loop {
            let element = match reader.read_event().map_err(malformed_xml)? {
                Event::Start(element) => element,
                Event::Eof => return Ok(()),
                _ => continue,
            };
            let attribute = |key| Some(element.try_get_attribute(key).ok()??.value.to_lowercase());
            let whole = |key| attribute(key)?.parse::<usize>().ok();
            band = whole("band").map_or(band, |band| band.wrapping_sub(1));
            let tag = element.name().as_ref().to_lowercase();
            if ["pamdataset", "pamrasterband", "gdalmetadata", "metadata"].contains(&&tag[..]) {
                continue;
            }
            let text = reader.read_text(element.name()).map_err(malformed_xml)?.into_inner();
            let text = quick_xml::escape::unescape(text.trim()).map_err(malformed_xml)?;
            // A user's own items may have any name. Those that GDAL acts on have a role, but for one;
            // the other two are of the CF conventions.
            let is_known =
                |name: &String| ["nodata_values", "units", "positive"].contains(&&name[..]);
            let name = attribute("key").or(attribute("name")).filter(is_known);
            let key = name.or(attribute("role")).unwrap_or(tag);
            match (&key[..], whole("sample").unwrap_or(band)) {
                ("nodatavalue", band @ 0..3) => {
                    // The digits may be too few to name the value.
                    let bits =
                        attribute("le_hex_equiv").and_then(|it| u64::from_str_radix(&it, 16).ok());
                    let value =
                        bits.map(|bits| f64::from_bits(bits.swap_bytes())).or(number(&text));
                    let [green, blue] = &mut self.later_nodata;
                    *[&mut self.nodata, green, blue][band] =
                        Some(value.ok_or_else(|| bad_input!("{} is not a number", quoted(&text)))?);
                }
                ("nodata_values", _) => {
                    self.band_nodata =
                        text.split_whitespace().map_while(number).take(MOST_BANDS).collect();
                    if let [only] = self.band_nodata[..] {
                        self.nodata.get_or_insert(only);
                    }
                }
                ("unittype", 0) => self.vertical = Vertical::named(&text, "").or(self.vertical),
                ("units", 0) => self.vertical = self.vertical.or(Vertical::named(&text, "")),
                ("positive", 0) => self.vertical = Vertical::named("", &text).or(self.vertical),
                ("scale", 0) => self.is_scaled |= number(&text) != Some(1.0),
                ("offset", 0) => self.is_scaled |= number(&text) != Some(0.0),
                ("colorinterp", band @ 1..) if text.eq_ignore_ascii_case("alpha") => {
                    self.alpha_band = Some(band);
                }
                ("geotransform", _) => self.place(six_numbers(text.split(','))?)?,
                ("srs", _) => self.system = System::from_text(&text),
                _ => {}
            }
        }
    }

    fn place(&mut self, transform: [f64; 6]) -> Result<()> {
        Georeference::in_system(transform, (1, 1).into(), System::default())?;
        self.transform = Some(transform);
        Ok(())
    }

    /// Places the map, and says what could not be used.
    pub(super) fn add_to(self, map: &mut Map) -> Result<()> {
        map.details.extend(self.nodata.map(|it| ("nodata", Number(it).to_string())));
        let masked: u32 = self.mask.0.iter().map(|bits| bits.count_ones()).sum();
        map.details.extend((masked > 0).then(|| ("mask", format!("{masked} cells count as nan"))));
        if let (&[listed], Some(nodata)) = (&self.band_nodata[..], self.nodata)
            && (listed as f32).total_cmp(&(nodata as f32)).is_ne()
        {
            let key = Number(listed).to_string();
            let note = format!(
                "NODATA_VALUES names {key}, which is not the band's nodata; to keep routes off it too, add "
            );
            map.warn(phrase(note) + Term::legend(&[(&key, Meaning::Wall)]));
        }
        // The unit is that of the numbers once they are scaled.
        let metres = self.vertical.metres.filter(|_| !self.is_scaled);
        map.vertical = Vertical { metres, ..self.vertical };
        if self.is_scaled {
            map.warn(
                "the band's scale and offset are not applied; \
                 `gdal_translate -unscale -ot Float64 IN.tif OUT.tif` does that",
            );
        }
        let whole = self.window.map_or(map.grid.size(), |area| area.whole);
        let place = self.transform.map(|it| Georeference::in_system(it, whole, self.system));
        map.georeference = place.transpose()?;
        if let Some(area) = self.window {
            let place = map.georeference.take();
            map.georeference = place.as_ref().map(|place| place.cropped(area));
            map.window = Some(Window { area, place });
            let last = area.outer((area.size.width - 1, area.size.height - 1).into());
            map.details.push(("window", format!("{} to {last} of {whole}", area.origin)));
        }
        map.details.extend(map.georeference.iter().map(|it| ("position", it.to_string())));
        for file in self.files {
            map.details.push(("beside it", file.display().to_string().escape_debug().to_string()));
            map.protect(file);
        }
        for fault in self.faults {
            let file = fault.file().map_or("the TIFF's metadata".into(), Path::to_string_lossy);
            map.warn(format!("{file} is left out: {}", fault.message()));
        }
        Ok(())
    }
}

fn six_numbers<'a>(words: impl Iterator<Item = &'a str>) -> Result<[f64; 6]> {
    let numbers: Vec<f64> = words.take(6).map_while(|word| number(word.trim())).collect();
    numbers.try_into().map_err(|_| bad_input!("a position needs six numbers"))
}
