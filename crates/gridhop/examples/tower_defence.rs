//! Tower defence: one field steers every creep, and no tower may block the way to the base.
//!
//! Run it with `cargo run -p gridhop --example tower_defence`.

use gridhop::{Field, Grid, Pos, WALL};

const GATE: Pos = Pos::new(0, 1, 0);
const BASE: Pos = Pos::new(7, 1, 0);
/// Where the player tries to build, one site a turn.
const SITES: [(u32, u32); 6] = [(4, 1), (4, 0), (4, 2), (3, 2), (6, 2), (6, 1)];
/// A creep comes through the gate on each of the first turns.
const WAVE: usize = 3;

fn main() -> gridhop::Result<()> {
    let mut grid = Grid::filled((8, 3), 1.0)?;
    let mut to_base = grid.field_to([BASE])?;
    let mut creeps = Vec::new();
    let mut sites = SITES.into_iter().map(Pos::from);
    println!("The base is {} steps from the gate.", to_base.cost(GATE)?);

    for turn in 1.. {
        if turn <= WAVE {
            creeps.push(GATE);
        }
        if let Some(site) = sites.next() {
            if try_build(&mut grid, &mut to_base, site, &creeps)? {
                let steps = to_base.cost(GATE)?;
                println!("Turn {turn}: a tower rises at {site}; the way is {steps} steps.");
            } else {
                println!("Turn {turn}: no tower at {site}, for it would block the creeps.");
            }
        }
        for creep in &mut creeps {
            *creep = to_base.next(*creep)?.expect("towers always leave a way");
            if *creep == BASE {
                println!("Turn {turn}: a creep reaches the base.");
            }
        }
        creeps.retain(|&creep| creep != BASE);
        if creeps.is_empty() {
            break;
        }
    }
    Ok(())
}

/// Builds a tower, unless that leaves the gate or a creep with no way to the base.
fn try_build(
    grid: &mut Grid,
    to_base: &mut Field,
    site: Pos,
    creeps: &[Pos],
) -> gridhop::Result<bool> {
    let ground = grid.cost(site)?;
    grid.set_cost(site, WALL)?;
    to_base.update(grid)?;

    // A wall has no route either, so this also refuses to build on a creep, the gate or the base.
    for &cell in creeps.iter().chain([&GATE]) {
        if to_base.cost(cell)?.is_infinite() {
            grid.set_cost(site, ground)?;
            to_base.update(grid)?;
            return Ok(false);
        }
    }
    Ok(true)
}
