//! An index as a file. It is a cache: no other version reads it, and its layout is no promise.
//!
//! ```text
//!   name and version │ the map's fingerprint │ memory │ calibration │ content │ checksum
//! ```
//!
//! The checksum finds accidents. A file that was forged to match it can make answers wrong, but
//! everything that says where to look in memory is checked, so it cannot cause a panic.

use std::io::{self, Read, Write};

use super::payoff::Calibration;
use super::prepared::{Content, NoLabels, Prepared, mebibytes};
use crate::Result;
use crate::archive::{BUILD_AGAIN, CHECK_NAME, Reader, Writer, damaged, unusable};
use crate::engines::index::{Budget, Index};
use crate::engines::landmarks::Landmarks;
use crate::steps::View;

const NAME: &[u8] = b"gridhop index\0";

/// The number after the slash rises with each change of the layout or of what the tables mean.
const VERSION: &[u8] = concat!(env!("CARGO_PKG_VERSION"), "/3\0").as_bytes();

const NOTHING: u8 = 0;
const LABELS: u8 = 1;
const LANDMARKS_FOR_ROOM: u8 = 2;
const LANDMARKS_FOR_FAR_MORE_ROOM: u8 = 3;
const LANDMARKS_FOR_SPEED: u8 = 4;
const LANDMARKS_FOR_MOVES: u8 = 5;

/// The index must be fresh for the view.
pub(crate) fn write(prepared: &Prepared, view: &View<'_>, out: &mut dyn Write) -> io::Result<()> {
    let lacks_memory = |_| io::Error::from(io::ErrorKind::OutOfMemory);
    let mut out = Writer::new(out);
    out.put_all(NAME);
    out.put_all(VERSION);
    out.put_all(&[view.fingerprint().map_err(lacks_memory)?, prepared.memory() as u64]);
    prepared.calibration.write(&mut out);
    let (kind, budget, needed) = match prepared.content {
        Content::Nothing(budget) => (NOTHING, budget, 0),
        Content::Labels(_) => (LABELS, 0, 0),
        Content::Landmarks(_, NoLabels::TooLarge { needed, is_rough, budget }) => (
            if is_rough { LANDMARKS_FOR_FAR_MORE_ROOM } else { LANDMARKS_FOR_ROOM },
            budget,
            needed,
        ),
        Content::Landmarks(_, NoLabels::TooSlow | NoLabels::Unpaid) => (LANDMARKS_FOR_SPEED, 0, 0),
        Content::Landmarks(_, NoLabels::Unsupported) => (LANDMARKS_FOR_MOVES, 0, 0),
    };
    out.put(kind);
    out.put_all(&[budget, needed]);
    match &prepared.content {
        Content::Nothing(_) => {}
        Content::Labels(index) => index.write(view, &mut out).map_err(lacks_memory)?,
        Content::Landmarks(landmarks, _) => landmarks.write(&mut out),
    }
    out.finish()
}

/// The view must be whole.
pub(crate) fn read(view: &View<'_>, budget: Budget, input: &mut dyn Read) -> Result<Prepared> {
    let mut input = Reader::new(input, budget.bytes)?;
    for (expected, otherwise, mend) in [
        (NAME, "it is not an index", CHECK_NAME),
        (VERSION, "it is from another version of gridhop", BUILD_AGAIN),
    ] {
        for &byte in expected {
            if input.take::<u8>()? != byte {
                return Err(unusable(otherwise, mend));
            }
        }
    }
    if input.take::<u64>()? != view.fingerprint()? {
        let mend = "give the map, the rules and the unit that it was built for, or build it again";
        return Err(unusable("it is for another map, or for other rules", mend));
    }
    let memory = input.take()?;
    if memory > budget.bytes {
        let (memory, budget) = (mebibytes(memory), mebibytes(budget.bytes));
        let mend = "raise the budget, or build it again within that";
        return Err(unusable(format!("it takes {memory}, and the budget is {budget}"), mend));
    }
    let calibration = Calibration::read(&mut input)?;
    let content = match (input.take()?, input.take()?, input.take()?) {
        (NOTHING, budget, _) => Content::Nothing(budget),
        (LABELS, ..) => Content::Labels(Index::read(view, budget, &mut input)?.into()),
        (kind @ LANDMARKS_FOR_ROOM..=LANDMARKS_FOR_MOVES, budget, needed) => {
            let reason = if kind == LANDMARKS_FOR_SPEED {
                NoLabels::TooSlow
            } else if kind == LANDMARKS_FOR_MOVES {
                NoLabels::Unsupported
            } else {
                NoLabels::TooLarge { needed, is_rough: kind == LANDMARKS_FOR_FAR_MORE_ROOM, budget }
            };
            let tiling = view.tiling();
            let tiles =
                u64::from(tiling.across) * u64::from(tiling.down) * u64::from(view.size().floors);
            Content::Landmarks(Landmarks::read(tiles, &mut input)?.into(), reason)
        }
        _ => return Err(damaged()),
    };
    input.finish()?;
    Ok(Prepared { content, calibration, stamp: view.stamp() })
}
