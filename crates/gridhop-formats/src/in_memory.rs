//! Loading and saving where there is no file system, as in a browser.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::input::Input;
use crate::progress::Progress;
use crate::{Loader, Map, Result};

/// Gives the bytes of a file by its path, if there is one.
pub(crate) type Files<'a> = &'a dyn Fn(&Path) -> Option<Vec<u8>>;

pub(crate) fn open(files: Files, path: &Path) -> io::Result<Vec<u8>> {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() => _ = resolved.pop(),
            _ => resolved.push(part),
        }
    }
    files(&resolved).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "there is no such file"))
}

/// As [`load`](Loader::load), where `files` gives that file and each that it names. It is asked
/// for paths in which `.` and `..` are resolved.
///
/// ```
/// use gridhop_formats::internal::{load_from_memory, save_to_memory};
///
/// let map = load_from_memory(&gridhop_formats::Loader::new(), "maps/a.toml", |path| {
///     match path.to_str()? {
///         "maps/a.toml" => Some(b"version = 1\nsource = '../b.txt'".into()),
///         "b.txt" => Some(b"S.#".into()),
///         _ => None,
///     }
/// })?;
/// let files = save_to_memory(&map, "c.toml")?;
/// assert!(String::from_utf8_lossy(&files[0].1).contains("..#"));
/// # Ok::<(), gridhop_formats::Error>(())
/// ```
///
/// # Errors
/// As `load`.
pub fn load_from_memory(
    loader: &Loader,
    path: impl AsRef<Path>,
    files: impl Fn(&Path) -> Option<Vec<u8>>,
) -> Result<Map> {
    Progress::idle(|progress| {
        loader
            .reviewed(loader.read_input(Input::open(path.as_ref(), progress.with_files(&files))?)?)
    })
}

/// The names and bytes of what [`save`](Map::save) would write for a map file, that file first.
///
/// # Errors
/// The grid cannot be saved, or memory runs out.
pub fn save_to_memory(map: &Map, file: impl AsRef<Path>) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    Progress::idle(|progress| {
        map.write_files(file.as_ref(), progress, |path, fill| {
            let mut bytes = Vec::new();
            fill(&mut bytes)?;
            Ok((path.to_owned(), bytes))
        })
    })
}
