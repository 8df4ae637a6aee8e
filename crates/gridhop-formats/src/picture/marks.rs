//! Portals, starts and goals.

use std::collections::{HashMap, HashSet};

use gridhop::{Grid, PortalKind, Pos};

use super::colour::{self, Colour};
use super::layout::Layout;
use super::route::Arcs;
use super::scene::{Anchor, Lettering, Outline, PART, Pen, Point, Scene};
use crate::Result;
use crate::memory::check_room;

/// More links than this would be a tangle, so only their ends are marked.
const MOST_LINK_ARCS: usize = 24;

#[derive(Clone)]
pub(super) enum Mark {
    Start,
    Goal,
    /// A disc for a group and a diamond for a link, with the first letter of its name.
    Portal {
        group: bool,
        colour: Colour,
        initial: String,
    },
}

impl Mark {
    fn draw_many(&self, scene: &mut Scene, centres: &[Point], radius: f32) -> Result<()> {
        centres.chunks(PART).try_for_each(|some| {
            self.draw(scene, some, radius);
            scene.advance(some.len() * 8)
        })
    }

    pub(super) fn draw(&self, scene: &mut Scene, centres: &[Point], radius: f32) {
        let figures = |scale: f32| {
            let (mut outline, r) = (Outline::default(), radius * scale);
            for &centre in centres {
                match self {
                    Mark::Start | Mark::Portal { group: true, .. } => outline.circle(centre, r),
                    Mark::Portal { .. } => outline.radial(centre, &[r * 1.2; 4], 0.0),
                    Mark::Goal => outline.radial(centre, &[r * 1.3, r * 0.62].repeat(5), 0.0),
                };
            }
            outline
        };
        let rim = (radius * 0.24).clamp(1.2, 3.5);
        let (outline, edge) = (figures(0.9), Pen::solid(colour::INK, rim));
        if radius >= 4.0 {
            scene.stroke(&outline, Pen::solid(colour::PAPER, rim * 2.2));
        }
        match self {
            Mark::Start => {
                scene.fill_with_rim(&outline, colour::PAPER, edge);
                scene.fill(&figures(0.56), colour::ROUTE);
            }
            Mark::Goal => scene.fill_with_rim(&outline, colour::ROUTE, edge),
            Mark::Portal { colour, initial, .. } => {
                scene.fill_with_rim(&outline, *colour, edge);
                let lettering =
                    Lettering { size: radius * 1.2, colour: colour.ink(), anchor: Anchor::Middle };
                for &centre in centres.iter().filter(|_| radius >= 6.0 && !initial.is_empty()) {
                    scene.text(centre, initial, lettering);
                }
            }
        }
    }
}

/// Keeps the number of marks in step with the picture, however many cells ask for one.
struct Spots<'a> {
    layout: &'a Layout,
    radius: f32,
    taken: HashSet<(u32, u32)>,
}

impl<'a> Spots<'a> {
    /// Marks are at least `least` in radius when they are few, and shrink as they crowd.
    fn new(layout: &'a Layout, count: usize, least: f32) -> Self {
        let least = (least * (60.0 / count as f32).powf(0.3)).clamp(1.8, least);
        Spots { layout, radius: layout.mark_radius(least), taken: HashSet::new() }
    }

    /// The centres of those of `cells` that find a free spot.
    fn claim(&mut self, scene: &mut Scene, cells: &[Pos]) -> Result<Vec<Point>> {
        let (spacing, mut centres) = (self.radius * 2.0, Vec::new());
        for centre in cells.iter().map(|&pos| self.layout.centre(pos)) {
            scene.advance(1)?;
            if self.taken.insert(((centre.x / spacing) as u32, (centre.y / spacing) as u32)) {
                centres.push(centre);
            }
        }
        Ok(centres)
    }
}

pub(super) fn draw_ends(
    scene: &mut Scene,
    layout: &Layout,
    mark: &Mark,
    cells: &[Pos],
) -> Result<()> {
    let mut spots = Spots::new(layout, cells.len() * 6, 9.0);
    let centres = spots.claim(scene, cells)?;
    mark.draw_many(scene, &centres, spots.radius)
}

/// Portals that look alike: those of one name and kind with the same tags, or one that has no name.
pub(super) struct Family {
    pub(super) name: Option<String>,
    pub(super) tags: Vec<String>,
    pub(super) mark: Mark,
    colour: Colour,
    centres: Vec<Point>,
    arcs: Arcs,
}

pub(super) struct Portals {
    pub(super) families: Vec<Family>,
    radius: f32,
}

impl Portals {
    /// Links between the cells of a jump in `taken` get no arc, since the route draws its own.
    pub(super) fn new(
        scene: &mut Scene,
        layout: &Layout,
        grid: &Grid,
        taken: &[gridhop::Jump],
    ) -> Result<Portals> {
        // The grid lists its portals as copies, and cannot report a lack of memory for them.
        let (count, cells) = gridhop::internal::portal_counts(grid);
        check_room(count * size_of::<usize>() + cells * size_of::<Pos>() + super::HEADROOM)?;
        let links = grid.portals().filter(|(_, portal)| portal.kind() != PortalKind::Group);
        let links = links.take(MOST_LINK_ARCS + 1).count();
        let mut spots = Spots::new(layout, cells, 6.0);
        let mut families: Vec<Family> = Vec::new();
        let mut by_name = HashMap::new();
        for (id, portal) in grid.portals() {
            let group = portal.kind() == PortalKind::Group;
            let centres = spots.claim(scene, portal.cells())?;
            let has_arc = !group && links <= MOST_LINK_ARCS;
            if centres.is_empty() && !has_arc {
                continue;
            }
            families.try_reserve(1)?;
            by_name.try_reserve(1)?;
            let name = portal.name().map(str::to_owned);
            let tags: Vec<_> = portal.tags().map(str::to_owned).collect();
            let unnamed_group = (group && name.is_none()).then_some(families.len());
            let index = *by_name
                .entry((name.clone(), tags.clone(), group, unnamed_group))
                .or_insert_with(|| {
                    families.push(Family::new(name, tags, group, families.len()));
                    families.len() - 1
                });
            families[index].centres.extend(centres);
            if let (true, &[from, to]) = (has_arc, portal.cells())
                && from != to
                && !taken.iter().any(|jump| jump.portal() == id)
            {
                let arrow = (portal.kind() != PortalKind::TwoWay).then_some(11.0 * layout.zoom);
                families[index].arcs.add(layout, from, to, arrow);
            }
        }
        Ok(Portals { families, radius: spots.radius })
    }

    pub(super) fn draw_links(&self, scene: &mut Scene, layout: &Layout) {
        for family in &self.families {
            family.arcs.draw(scene, family.colour.darker(), 1.8 * layout.zoom);
        }
    }

    pub(super) fn draw_marks(&self, scene: &mut Scene) -> Result<()> {
        self.families.iter().try_for_each(|it| it.mark.draw_many(scene, &it.centres, self.radius))
    }
}

impl Family {
    fn new(name: Option<String>, tags: Vec<String>, group: bool, index: usize) -> Family {
        let colour = colour::PORTALS[index % colour::PORTALS.len()];
        let initial = name.iter().filter_map(|name| name.chars().next()).collect();
        let mark = Mark::Portal { group, colour, initial };
        Family { name, tags, mark, colour, centres: Vec::new(), arcs: Arcs::default() }
    }
}
