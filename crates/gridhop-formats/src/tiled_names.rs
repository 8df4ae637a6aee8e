//! Which layers, properties and classes of a Tiled map have a meaning for routes.

/// The names by which a Tiled map marks its walls, costs, closed sides and warps.
///
/// Names match whatever their case, underscores, hyphens and spaces. A list that is left empty
/// stands for the names that games commonly use; a list that is given replaces them.
///
/// ```
/// use gridhop_formats::{Loader, TiledNames};
///
/// let mut names = TiledNames::default();
/// names.wall_layers = vec!["Water".into(), "Trees".into()];
/// let loader = Loader::new().tiled_names(names);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TiledNames {
    /// Layers whose tiles and objects are walls: `collision`, `collisions`, `blocking`, `walls`.
    pub wall_layers: Vec<String>,
    /// Properties that make a wall when true: `collides`, `ge_collide`, `solid`.
    pub wall_properties: Vec<String>,
    /// Properties that hold a cost: `cost`, `moveCost`, `movement_cost`, `ge_cost`.
    pub cost_properties: Vec<String>,
    /// Properties that, followed by `up`, `down`, `left` or `right`, bar entry from that side:
    /// `ge_collide`.
    pub side_properties: Vec<String>,
    /// Classes of the objects that are warps: `warp`, `teleport`, `teleporter`, `portal`.
    pub warp_classes: Vec<String>,
}

impl TiledNames {
    /// Each list under its key in a map file.
    pub(crate) fn lists(&mut self) -> [(&'static str, &mut Vec<String>); 5] {
        [
            ("wall_layers", &mut self.wall_layers),
            ("wall_properties", &mut self.wall_properties),
            ("cost_properties", &mut self.cost_properties),
            ("side_properties", &mut self.side_properties),
            ("warp_classes", &mut self.warp_classes),
        ]
    }

    /// These names, with those of `weaker` for each list that is empty.
    pub(crate) fn over(&self, weaker: &Self) -> Self {
        let (mut names, mut weaker) = (self.clone(), weaker.clone());
        for ((_, list), (_, fallback)) in names.lists().into_iter().zip(weaker.lists()) {
            if list.is_empty() {
                std::mem::swap(list, fallback);
            }
        }
        names
    }
}
