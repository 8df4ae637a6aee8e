//! The header of a `.npy` file: a Python dictionary of three keys.

use std::io::Read;

use crate::error::bad_input;
use crate::{Error, Result};

/// `NumPy` itself refuses headers over 10,000 bytes.
const MAX_BYTES: usize = 1 << 16;

pub(super) struct Header {
    pub(super) descr: String,
    pub(super) fortran_order: bool,
    pub(super) shape: Vec<u64>,
}

impl Header {
    pub(super) fn read(reader: &mut impl Read) -> Result<Self> {
        let mut start = [0; 8];
        reader.read_exact(&mut start)?;
        let mut length = [0; 4];
        match start {
            [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => reader.read_exact(&mut length[..2])?,
            [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _] => reader.read_exact(&mut length)?,
            _ => {
                let error = Error::input("this is not a .npy file of version 1, 2 or 3");
                return Err(error.with_mend("save one array with numpy.save, not savez"));
            }
        }
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_BYTES {
            return Err(bad_input!(
                "the header claims {length} bytes, over the limit of {MAX_BYTES}"
            ));
        }
        let mut bytes = vec![0; length];
        reader.read_exact(&mut bytes)?;
        Self::parse(&String::from_utf8_lossy(&bytes).replace('"', "'"))
            .ok_or_else(|| Error::input("the header does not give descr, fortran_order and shape"))
    }

    fn parse(text: &str) -> Option<Self> {
        let after = |key: &str| {
            let rest = text.split_once(&format!("'{key}'"))?.1;
            Some(rest.trim_start().strip_prefix(':')?.trim_start())
        };
        let descr = match after("descr")?.strip_prefix('\'') {
            Some(rest) => rest.split_once('\'')?.0,
            None => "structured",
        };
        let order = after("fortran_order")?;
        let fortran_order = order.starts_with("True");
        let sides = after("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
        // Python 2 ended long integers with L.
        let sides = sides
            .filter(|side| !side.is_empty())
            .map(|side| side.trim_end_matches('L').parse().ok());
        let shape = sides.collect::<Option<_>>()?;
        (fortran_order || order.starts_with("False")).then(|| Self {
            descr: descr.into(),
            fortran_order,
            shape,
        })
    }
}
