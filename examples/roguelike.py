"""A dungeon that plays itself: a hero heads for the exit, an orc gives chase and a rat flees.

It shows a path that avoids monsters, a field that is kept up to date, a flee map, a door that
opens, and a teleport that only the hero can use.
"""

import gridhop

DUNGEON = """
    ######################
    #S...#.......#.......#
    #....#..~~~..#...#...#
    #.......~~~..+...#.E.#
    #....#.......#...#...#
    ###.##.#######.#######
    #......#.....#.......#
    #.a..........#...a...#
    ######################
"""
ROWS = DUNGEON.split()
DOOR = (3, 13)
DOOR_OPENS_ON_TURN = 4

Cell = tuple[int, ...]


def show(creatures: dict[str, Cell]) -> None:
    """Print the dungeon with everyone in it."""
    letters = {cell: letter for letter, cell in creatures.items()}
    for row, line in enumerate(ROWS):
        print("".join(letters.get((row, col), glyph) for col, glyph in enumerate(line)))


def main() -> None:
    """Play until the hero escapes or is caught."""
    grid = gridhop.loads(DUNGEON, moves=8, diagonal=1, cells={"~": 4, "+": "wall"}, jump_cost=1)
    hero: Cell = (1, 1)
    orc: Cell = (1, 11)
    rat: Cell = (6, 4)
    # The rat's hole, to which it runs when nothing is after it.
    home = grid.field_to((7, 12), without="a")

    for turn in range(1, 100):
        if turn == DOOR_OPENS_ON_TURN:
            grid[DOOR] = 1
            home.update()
            print(f"Turn {turn}: the door creaks open.")

        # Where monsters block every way, get as near to the exit as they allow.
        path = grid.path(hero, grid.goals, avoid=[orc, rat], closest=True)
        if path and len(path) > 1:
            hero = path[1]
            if path.jumps and path.jumps[0].index == 1:
                print(f"Turn {turn}: the hero steps through portal {path.jumps[0].name}.")
            if hero == path[-1] and path.status == "found":
                show({"@": hero, "O": orc, "r": rat})
                print(f"Turn {turn}: the hero escapes!")
                return

        # One field serves every monster that is near enough to smell the hero.
        scent = grid.field_to(hero, max_cost=14, without="a")
        orc = scent.next(orc) or orc
        if orc == hero:
            print(f"Turn {turn}: the orc catches the hero.")
            return

        if scent.cost(rat) <= 5:
            # Far cells attract more than near ones, so the rat does not run into a corner.
            cells, costs = scent.reached()
            flight = grid.field_to(cells, starting_costs=-1.2 * costs, without="a")
            rat = flight.next(rat) or rat
        else:
            rat = home.next(rat) or rat


if __name__ == "__main__":
    main()
