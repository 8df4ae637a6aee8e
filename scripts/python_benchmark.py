"""Times gridhop beside other Python packages, on one thread, and checks that their costs agree.

Install a release build and the peers, then run it:

    pip install . -r python/requirements-test.txt
    python scripts/python_benchmark.py
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import dijkstra3d
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from skimage.graph import MCP, MCP_Geometric

import gridhop

Array = NDArray[Any]
Cell = tuple[int, int]


@dataclass
class Race:
    """One job, as each package does it."""

    title: str
    ours: Callable[[], Any]
    peers: dict[str, Callable[[], Any]]
    # Turns an answer into the costs to compare. It is not timed.
    costs: Callable[[Any], Any] = np.asarray
    # The questions that one call asks.
    questions: int = 1


def route_cost(costs: Array, cells: Any) -> float:
    """What a four-way route pays for the cells that it enters."""
    return float(costs[tuple(np.asarray(cells)[1:].T)].sum())


def whole_field(costs: Array) -> Race:
    """A four-way field. Each package gets the array in the layout that it reads without a copy."""
    fortran, narrow = np.asfortranarray(costs, np.uint8), costs.astype(np.uint8)

    def with_tcod() -> Any:
        field = tcod.path.maxarray(costs.shape, np.int32)
        field[0, 0] = 0
        return tcod.path.dijkstra2d(field, narrow, 1, None, out=field)

    return Race(
        "whole field, four-way, costs 1-9, grid built",
        lambda: gridhop.Grid(narrow).field_from((0, 0), threads=1).costs,
        {
            "dijkstra3d": lambda: dijkstra3d.distance_field(fortran, (0, 0), connectivity=4),
            "tcod": with_tcod,
        },
    )


def float_field(costs: Array) -> Race:
    """An eight-way field under the rules of scikit-image."""

    def ours() -> Array:
        grid = gridhop.Grid(costs, moves=8, step="mean", corners="always")
        return grid.field_from((0, 0), threads=1).costs

    return Race(
        "whole field, eight-way, random floats, step mean, grid built",
        ours,
        {"scikit-image": lambda: MCP_Geometric(costs).find_costs([(0, 0)])[0]},
    )


def long_path(costs: Array) -> Race:
    """From corner to corner. Both get float32, the only dtype that pyastar2d takes."""
    floats, far = costs.astype(np.float32), (len(costs) - 1, len(costs) - 1)
    return Race(
        "corner-to-corner path, four-way, costs 1-9, grid built",
        lambda: cells_of(gridhop.Grid(floats).path((0, 0), far, threads=1)),
        {"pyastar2d": lambda: pyastar2d.astar_path(floats, (0, 0), far)},
        lambda cells: route_cost(costs, cells),
    )


def short_paths(costs: Array, rng: np.random.Generator) -> Race:
    """Ends 20 steps apart. Each package keeps whatever it can between questions."""
    starts = rng.integers(20, len(costs) - 40, (50, 2))
    down = rng.integers(0, 21, len(starts))
    goals = starts + np.stack([down, 20 - down], axis=1)
    pairs = [(tuple(a), tuple(b)) for a, b in zip(starts.tolist(), goals.tolist(), strict=True)]

    grid, floats, narrow = gridhop.Grid(costs), costs.astype(np.float32), costs.astype(np.uint8)
    fortran = np.asfortranarray(narrow)
    mcp = MCP(costs, fully_connected=False)
    astar = tcod.path.AStar(narrow, diagonal=0)
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=narrow, cardinal=1, diagonal=0))

    def with_mcp(start: Cell, goal: Cell) -> Any:
        mcp.find_costs([start], [goal])
        return mcp.traceback(goal)

    def with_finder(start: Cell, goal: Cell) -> Any:
        finder.clear()
        finder.add_root(start)
        return finder.path_to(goal)

    def each(route: Callable[[Any, Any], Any]) -> Callable[[], Any]:
        return lambda: [route(start, goal) for start, goal in pairs]

    return Race(
        "20-step path on a grid that exists",
        each(lambda start, goal: cells_of(grid.path(start, goal))),
        {
            "dijkstra3d": each(
                lambda a, b: dijkstra3d.dijkstra(
                    fortran, a, b, connectivity=4, compass=True, compass_norm=1
                )
            ),
            "tcod AStar": each(lambda a, b: [a, *astar.get_path(*a, *b)]),
            "tcod Pathfinder": each(with_finder),
            "scikit-image": each(with_mcp),
            "pyastar2d": each(lambda start, goal: pyastar2d.astar_path(floats, start, goal)),
        },
        lambda routes: [route_cost(costs, cells) for cells in routes],
        len(pairs),
    )


def cells_of(path: gridhop.Path | None) -> Array:
    """The cells of a path that must exist."""
    if path is None:
        sys.exit("gridhop found no path")
    return path.cells


def races(size: int) -> Iterator[Race]:
    """The four jobs, on seeded random maps."""
    rng = np.random.default_rng(1)
    costs = rng.integers(1, 10, (size, size))
    yield whole_field(costs)
    yield float_field(rng.uniform(1, 10, (size, size)))
    yield long_path(costs)
    yield short_paths(costs, rng)


def run(race: Race, rounds: int) -> None:
    """Print the median time of each package, over rounds that are taken in turns."""
    runners = {"gridhop": race.ours, **race.peers}
    expected = race.costs(race.ours())
    for name, peer in race.peers.items():
        np.testing.assert_allclose(race.costs(peer()), expected, rtol=1e-9, err_msg=name)

    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(rounds):
        for name, runner in runners.items():
            began = time.thread_time()
            runner()
            times[name].append((time.thread_time() - began) / race.questions)
    medians = {name: statistics.median(each) for name, each in times.items()}
    ratios = {name: medians[name] / medians["gridhop"] for name in race.peers}

    least = min(ratios.values())
    print(f"{race.title}: {least:.1f}x")
    for name, median in medians.items():
        ratio = f"{ratios[name]:8.1f}x" if name in ratios else ""
        print(f"  {name:16}{median * 1e3:10.3f} ms{ratio}", flush=True)


def main() -> None:
    """Run every race."""
    parser = argparse.ArgumentParser(description="Time gridhop beside other Python packages.")
    parser.add_argument("--size", type=int, default=1024, help="cells along a side (1024)")
    parser.add_argument("--rounds", type=int, default=9, help="timings of each package (9)")
    arguments = parser.parse_args()
    for race in races(arguments.size):
        run(race, arguments.rounds)


if __name__ == "__main__":
    main()
