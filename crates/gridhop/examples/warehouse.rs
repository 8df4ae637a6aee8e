//! A warehouse with one-way aisles and a lift, and the cost of travel between its pick points.
//!
//! Run it with `cargo run -p gridhop --example warehouse`.

use gridhop::{Grid, Portal, Pos, Result, Side, WALL};

/// Both floors have this plan. `#` is shelving, and an arrow is an aisle that runs only that way.
const PLAN: [&str; 6] =
    ["...........", "v#^#v#^#v#^", "v#^#v#^#v#^", "v#^#v#^#v#^", "v#^#v#^#v#^", "..........."];

const LIFT_COST: f64 = 15.0;

fn main() -> Result<()> {
    let warehouse = build()?;
    let names = ["dock", "bolts", "nuts", "paint", "rope"];
    let points = [(0, 0, 0), (4, 1, 0), (4, 4, 0), (8, 2, 1), (2, 3, 1)].map(Pos::from);
    let matrix = warehouse.matrix(&points, &points)?;

    print!("{:>9}", "from \\ to");
    names.iter().for_each(|name| print!("{name:>7}"));
    for (name, row) in names.iter().zip(matrix.costs().chunks(matrix.columns())) {
        print!("\n{name:>9}");
        row.iter().for_each(|cost| print!("{cost:>7}"));
    }

    let stranded = warehouse.query().without("lift").matrix(&points[..1], &points)?;
    let lost = names.iter().zip(stranded.costs()).filter(|(_, cost)| cost.is_infinite());
    let lost: Vec<_> = lost.map(|(name, _)| *name).collect();
    println!("\n\nWhile the lift is out of order, nobody reaches: {}", lost.join(", "));
    Ok(())
}

fn build() -> Result<Grid> {
    let cells = PLAN.concat().repeat(2);
    let costs = cells.chars().map(|cell| if cell == '#' { WALL } else { 1.0 });
    let mut warehouse = Grid::new((11, 6, 2), costs)?;
    for (index, cell) in cells.chars().enumerate() {
        let pos = warehouse.size().pos(index);
        match cell {
            'v' => warehouse.set_closed(pos, Side::North, true)?,
            '^' => warehouse.set_closed(pos, Side::South, true)?,
            _ => {}
        }
    }
    let lift = Portal::group([(5, 5, 0), (5, 5, 1)]).with_cost(LIFT_COST).with_name("lift");
    warehouse.add_portal(lift)?;
    Ok(warehouse)
}
