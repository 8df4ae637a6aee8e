//! A dungeon of two floors: stairs, a locked portal, a trapdoor, monsters and a door that opens.
//!
//! Run it with `cargo run -p gridhop --example dungeon`.

use gridhop::{Grid, Moves, Path, Portal, Pos, Result, Rules, Source, WALL};

const FLOORS: [[&str; 5]; 2] = [
    ["....#.......", "....#..~~~..", "....+..~~~..", "....#.......", "....#......."],
    ["............", ".##########.", "......#.....", "#####.#.####", "......#....."],
];

const HERO: Pos = Pos::new(0, 0, 0);
const DOOR: Pos = Pos::new(4, 2, 0);
const TREASURE: Pos = Pos::new(11, 4, 1);

fn main() -> Result<()> {
    let mut dungeon = build()?;

    let with_key = dungeon.path(HERO, TREASURE)?;
    describe("With the key", with_key.as_ref());
    let locked_out = dungeon.query().without("locked portal").path([HERO], [TREASURE])?;
    describe("Without it", locked_out.path());

    // One field leads every monster to the hero.
    let mut chase = dungeon.field_to([HERO])?;
    let (orc, rat) = (Pos::new(9, 0, 0), Pos::new(1, 1, 0));
    println!("The orc is {:.1} from the hero.", chase.cost(orc)?);

    // The same field, turned upside down, makes far cells attractive. Costs scaled by more than 1
    // let a cornered monster run past the hero to get away.
    let refuges = chase.reached().map(|(cell, cost)| Source::new(cell, -1.2 * cost));
    if let Some(next) = dungeon.field_to(refuges)?.next(rat)? {
        println!("The rat flees from {rat} to {next}.");
    }

    dungeon.set_cost(DOOR, 1.0)?;
    chase.update(&dungeon)?;
    println!("The door opens, and the orc is {:.1} from the hero.", chase.cost(orc)?);
    if let Some(next) = chase.next(orc)? {
        println!("It steps from {orc} to {next}.");
    }
    let through_door = dungeon.query().without("locked portal").path([HERO], [TREASURE])?;
    describe("Through the door", through_door.path());
    Ok(())
}

fn build() -> Result<Grid> {
    let costs = FLOORS.iter().flatten().flat_map(|row| row.chars()).map(|cell| match cell {
        '#' | '+' => WALL,
        '~' => 4.0,
        _ => 1.0,
    });
    let mut dungeon = Grid::new((12, 5, 2), costs)?.with_rules(Rules::new(Moves::Eight))?;
    dungeon.add_portal(Portal::two_way((0, 4, 0), (0, 4, 1)).with_cost(2.0).with_name("stairs"))?;
    dungeon.add_portal(Portal::group([(3, 0, 0), (8, 4, 1)]).with_name("locked portal"))?;
    dungeon.add_portal(Portal::forced((11, 2, 0), (11, 2, 1)).with_name("trapdoor"))?;
    Ok(dungeon)
}

fn describe(title: &str, path: Option<&Path>) {
    let Some(path) = path else { return println!("{title}: there is no way to the treasure.") };
    let portals: Vec<_> = path.jumps().iter().filter_map(|jump| jump.name()).collect();
    println!("{title}: the treasure costs {:.1}, by the {}.", path.cost(), portals.join(" and "));
}
