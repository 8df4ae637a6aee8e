//! Chooses the narrowest numbers that hold a map's distances, since those are small and quick.
//!
//! Whole ones saturate, and a build checks that no distance came near their range. If one did, it
//! starts again in wider ones.

use super::distance::Distance;
use crate::archive::{Reader, Writer, damaged};
use crate::number::{EXACT, Grain, Scale};
use crate::progress::{SLICE, Ticker};
use crate::steps::View;
use crate::{MAX_COST, Result, WALL};

/// Two sums of floats along routes of one cost may differ by this share.
const ROUNDING: f64 = 1e-13;

/// What a pass over a map's cells tells.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Survey {
    /// The cells that are not walls.
    pub(crate) ground: u64,
    mean_cost: f64,
}

impl Survey {
    pub(crate) fn of(view: &View<'_>, ticker: &mut Ticker<'_>) -> Result<Self> {
        let (cells, mut ground, mut sum) = (view.size().cells(), 0, 0.0);
        for first in (0..cells).step_by(SLICE as usize) {
            let indices = first..cells.min(first + SLICE);
            for cost in
                indices.map(|index| view.cost_of_index(index as u32)).filter(|&cost| cost < WALL)
            {
                (ground, sum) = (ground + 1, sum + cost);
            }
            ticker.tick(SLICE as usize / 4)?;
        }
        Ok(Self { ground, mean_cost: sum / (ground + 1) as f64 })
    }

    pub(super) fn write(self, out: &mut Writer<'_>) {
        out.put(self.ground);
        out.put(self.mean_cost);
    }

    pub(super) fn read(input: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { ground: input.take()?, mean_cost: input.take()? })
    }
}

/// The type of the distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Width {
    U16,
    U32,
    F64,
}

impl Width {
    pub(super) fn wider(self) -> Self {
        if self == Self::U16 { Self::U32 } else { Self::F64 }
    }

    pub(crate) fn bytes(self) -> usize {
        2 << self as usize
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Encoding {
    pub(crate) width: Width,
    scale: Scale,
    /// The costs of cells and portals must be of this grain, and at most `dearest`.
    grain: Grain,
    dearest: f64,
    /// Sums are exact below this.
    exact_below: f64,
}

impl Encoding {
    const ANY: Self = Self {
        width: Width::F64,
        scale: Scale::REAL,
        grain: Grain::NONE,
        dearest: MAX_COST,
        exact_below: 0.0,
    };

    /// The narrowest, from `narrowest` on, that the map's distances are likely to fit.
    pub(crate) fn of(view: &View<'_>, survey: Survey, narrowest: Width) -> Self {
        let (grain, size) = (view.grain(), view.size());
        let Some(scale) = view.whole_scale(grain) else { return Self::ANY };
        let across = survey.mean_cost * (f64::from(size.width) + f64::from(size.height));
        let most = view.jump_costs().map_or(0.0, |(_, most)| most).max(view.costs().most);
        for (width, room) in [(Width::U16, u16::ROOM), (Width::U32, u32::ROOM)] {
            let dearest = room / scale.unit() / 4.0;
            let fits = most <= dearest && across * scale.unit() <= room;
            if width >= narrowest && fits && (scale.is_exact() || width > Width::U16) {
                return Self { width, scale, grain, dearest, exact_below: f64::INFINITY };
            }
        }
        Self::real(grain, Some(scale))
    }

    pub(super) fn write(self, out: &mut Writer<'_>) {
        out.put_all(&[self.width as u8, self.grain.index() as u8]);
    }

    /// It admits no edits, as an index from a file is never refreshed.
    pub(super) fn read(view: &View<'_>, input: &mut Reader<'_>) -> Result<Self> {
        let width = [Width::U16, Width::U32, Width::F64].get(usize::from(input.take::<u8>()?));
        let grain = Grain::ALL.get(usize::from(input.take::<u8>()?));
        let (&width, &grain) = width.zip(grain).ok_or_else(damaged)?;
        match view.whole_scale(grain) {
            scale if width == Width::F64 => Ok(Self::real(grain, scale)),
            Some(scale) => {
                Ok(Self { width, scale, grain, dearest: 0.0, exact_below: f64::INFINITY })
            }
            None => Err(damaged()),
        }
    }

    /// Floats, whose sums are exact for a while if all costs are whole in some scale.
    fn real(grain: Grain, scale: Option<Scale>) -> Self {
        let exact = |scale: Scale| Self { grain, exact_below: EXACT / scale.unit(), ..Self::ANY };
        scale.filter(|scale| scale.is_exact()).map_or(Self::ANY, exact)
    }

    /// Whether a cell or a portal may be given this cost.
    pub(super) fn admits(self, cost: f64) -> bool {
        cost == WALL || (cost <= self.dearest && Grain::of(cost) <= self.grain)
    }

    #[inline(always)]
    pub(super) fn encode<T: Distance>(self, cost: f64) -> T {
        self.scale.encode(cost)
    }

    #[inline(always)]
    pub(super) fn decode<T: Distance>(self, distance: T) -> f64 {
        if distance == T::NONE { WALL } else { self.scale.decode(distance) }
    }

    /// The most that another sum along a route as cheap as `distance` can come to.
    #[inline(always)]
    pub(super) fn with_slack<T: Distance>(self, distance: T) -> T {
        let widened = distance.widen();
        if widened < self.exact_below { distance } else { T::nearest(widened * (1.0 + ROUNDING)) }
    }
}
