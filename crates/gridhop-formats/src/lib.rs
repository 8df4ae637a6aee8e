//! Map files in, routes and pictures out, for [`gridhop`].
//!
//! [`load`] reads any [`Format`] into a [`Map`], which holds the grid and what else the file said.
//! A [`Loader`] does the same with a legend and rules of your own.
//!
//! ```
//! use gridhop_formats::{Loader, Meaning};
//!
//! let map = Loader::new().cell("~", Meaning::Cost(3.0))?.read("S~.\n##E".as_bytes())?;
//! let cost = map.grid().path_cost(map.starts()[0], map.goals()[0])?;
//! assert_eq!(cost, Some(5.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
mod contest;
mod decode;
mod error;
mod family;
mod features;
mod format;
mod geo;
mod heights;
mod in_memory;
mod info;
mod input;
#[doc(hidden)]
pub mod internal;
mod kinds;
mod legend;
mod loader;
mod map;
mod measures;
mod memory;
#[cfg(feature = "pictures")]
mod picture;
mod points;
mod position;
mod progress;
mod queries;
mod read;
mod route;
mod sources;
mod table;
mod tiled_names;
mod toml;
mod value;
mod view;
mod window;
mod wording;
mod write;

pub use contest::{ContestCase, ContestFormat, ContestReader};
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use geo::Georeference;
pub use info::Info;
pub use legend::Meaning;
pub use loader::{Loader, load};
pub use map::Map;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use points::Points;
pub use queries::{Expected, Queries};
pub use sources::Sources;
pub use tiled_names::TiledNames;
use wording::Term;
pub use write::{write_matrix_csv, write_matrix_json, write_outcome_json};
