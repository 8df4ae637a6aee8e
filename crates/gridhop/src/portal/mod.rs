//! A portal as users describe it, and as a map stores it.

mod compact;

use std::sync::Arc;

pub(crate) use self::compact::{Members, Name};
use crate::{Pos, Size};

type Tags = Option<Arc<Vec<Name>>>;

/// Which jumps a [`Portal`] allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PortalKind {
    /// From any of its cells to any other.
    Group,
    /// From its first cell to its second.
    Link,
    /// Both ways between its two cells.
    TwoWay,
    /// From its first cell to its second, and the first cannot be left on foot.
    Forced,
}

/// A way to jump between cells, on any floors.
///
/// A jump costs the portal's own cost, 0 by default, and nothing for either cell. None starts or
/// ends on a wall.
///
/// ```
/// use gridhop::{Grid, Portal};
///
/// let mut grid = Grid::filled((10, 10, 2), 1.0)?;
/// grid.add_portal(Portal::two_way((5, 0, 0), (5, 0, 1)).with_cost(3.0).with_name("stairs"))?;
/// assert_eq!(grid.path_cost((0, 0, 0), (0, 0, 1))?, Some(13.0));
/// # Ok::<(), gridhop::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Portal {
    pub(crate) kind: PortalKind,
    pub(crate) cells: Vec<Pos>,
    pub(crate) cost: f64,
    pub(crate) name: Option<Name>,
    pub(crate) tags: Tags,
}

impl Portal {
    #[inline]
    fn new(kind: PortalKind, cells: Vec<Pos>) -> Self {
        Self { kind, cells, cost: 0.0, name: None, tags: None }
    }

    /// Cells that all lead to one another. Time and memory grow in step with their number.
    pub fn group(cells: impl IntoIterator<Item = impl Into<Pos>>) -> Self {
        Self::new(PortalKind::Group, cells.into_iter().map(Into::into).collect())
    }

    /// A one-way link.
    pub fn link(from: impl Into<Pos>, to: impl Into<Pos>) -> Self {
        Self::new(PortalKind::Link, vec![from.into(), to.into()])
    }

    /// A link that leads both ways.
    pub fn two_way(from: impl Into<Pos>, to: impl Into<Pos>) -> Self {
        Self::new(PortalKind::TwoWay, vec![from.into(), to.into()])
    }

    /// A one-way link, such as a trapdoor, whose first cell cannot be left on foot.
    ///
    /// That holds even while the link is off or ends on a wall.
    pub fn forced(from: impl Into<Pos>, to: impl Into<Pos>) -> Self {
        Self::new(PortalKind::Forced, vec![from.into(), to.into()])
    }

    /// Sets the cost of a jump.
    #[must_use]
    pub fn with_cost(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    /// Sets the name, by which a question can turn it off. Several portals may share one.
    #[must_use]
    pub fn with_name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Adds a tag, such as the key that it needs. A question or a [`Unit`](crate::Unit) turns a
    /// portal off by any of its tags, as by its name.
    #[must_use]
    pub fn with_tag(mut self, tag: impl AsRef<str>) -> Self {
        Arc::make_mut(self.tags.get_or_insert_default()).push(tag.as_ref().into());
        self
    }

    /// Which jumps it allows.
    pub fn kind(&self) -> PortalKind {
        self.kind
    }

    /// The cells of a group, or a link's two ends in order.
    pub fn cells(&self) -> &[Pos] {
        &self.cells
    }

    /// The cost of a jump.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The tags, in the order in which they were added.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().flat_map(|tags| tags.iter()).map(|tag| &**tag)
    }
}

/// A handle to a portal of one grid and its clones. Once the portal is removed it matches no other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortalId {
    /// Unique in the process, and higher for later portals.
    pub(crate) serial: u64,
    pub(crate) slot: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct StoredPortal {
    pub(crate) id: PortalId,
    pub(crate) kind: PortalKind,
    pub(crate) cells: Members,
    pub(crate) cost: f64,
    pub(crate) name: Option<Name>,
    pub(crate) tags: Tags,
}

impl StoredPortal {
    /// Its name and its tags.
    pub(crate) fn words(&self) -> impl Iterator<Item = &Name> {
        self.name.iter().chain(self.tags.iter().flat_map(|tags| tags.iter()))
    }

    pub(crate) fn positions(&self, size: Size) -> impl Iterator<Item = Pos> {
        size.positions(&self.cells)
    }

    pub(crate) fn describe(&self, size: Size) -> Portal {
        let cells = self.positions(size).collect();
        Portal {
            kind: self.kind,
            cells,
            cost: self.cost,
            name: self.name.clone(),
            tags: self.tags.clone(),
        }
    }
}
