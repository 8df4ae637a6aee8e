/** What the shared cases do not reach: the forms that arguments and answers have in JavaScript. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, type Position } from "gridhop";

test("costs may be any array, flat or in rows", () => {
  const rows = [
    [1, 2, 3],
    [4, 5, 6],
  ];
  const flat = rows.flat();
  for (const costs of [
    flat,
    rows,
    [rows],
    Uint8Array.from(flat),
    Float32Array.from(flat),
    rows.map((row) => Int16Array.from(row)),
  ]) {
    assert.deepEqual([...new Grid({ width: 3, height: 2, costs }).costs()], flat);
  }
});

test("a grid larger than one band crosses whole, both ways", () => {
  const [width, height] = [301, 203];
  const costs = Float64Array.from({ length: width * height }, (_, at) => 1 + at / 8);
  assert.deepEqual(new Grid({ width, height, costs }).costs(), costs);
  assert.deepEqual(new Grid({ width, height, costs: [...costs] }).costs(), costs);
  const distances = costs.map((_, at) => (at % width) + Math.floor(at / width));
  assert.deepEqual(new Grid({ width, height }).fieldFrom([0, 0]).costs(), distances);
});

test("kinds may be characters, tile numbers or words", () => {
  for (const kinds of [
    "..#~",
    ["..", "#~"],
    [".", ".", "#", "~"],
    [
      [".", "."],
      ["#", "~"],
    ],
    [["..", "#~"]],
  ]) {
    const grid = new Grid({ width: 2, height: 2, kinds, cells: { ".": 1, "#": "wall", "~": 3 } });
    assert.deepEqual([...grid.costs()], [1, 1, Infinity, 3]);
    assert.equal(grid.kind([1, 1]), "~");
  }
  const tiles = new Grid({ width: 2, height: 1, kinds: Uint16Array.of(700, 0), cells: { 0: 1, 700: 2 } });
  assert.equal(tiles.kind([0, 0]), 700);
  tiles.addKind("lava", 9);
  tiles.setKind([1, 0], "lava");
  tiles.setCost([0, 0], 4);
  assert.deepEqual([tiles.kind([0, 0]), tiles.kind([1, 0]), tiles.cost([1, 0])], [null, "lava", 9]);
});

test("a path is plain data, with a floor only where the grid has several", () => {
  const grid = new Grid({ width: 2, height: 1, floors: 2 });
  grid.addLink([1, 0], [1, 0, 1], { cost: 2, name: "stairs" });
  assert.deepEqual(structuredClone(grid.path([0, 0], [1, 0, 1])), {
    status: "found",
    cost: 3,
    cells: [
      [0, 0, 0],
      [1, 0, 0],
      [1, 0, 1],
    ],
    costs: [0, 1, 3],
    jumps: [{ index: 2, from: [1, 0, 0], to: [1, 0, 1], name: "stairs" }],
    waypoints: [],
  });
  assert.deepEqual(new Grid({ width: 2, height: 1 }).path([0, 0], [1, 0])?.cells, [
    [0, 0],
    [1, 0],
  ]);
});

test("many positions may be a list, any iterable or coordinates", () => {
  const grid = new Grid({ width: 3, height: 3 });
  const wall: Position[] = [
    [1, 0],
    [1, 1],
  ];
  for (const avoid of [wall, new Set(wall), wall.values(), Int32Array.of(1, 0, 1, 1), Uint32Array.of(1, 0, 1, 1)]) {
    assert.equal(grid.pathCost([0, 0], [2, 0], { avoid }), 6);
  }
  assert.equal(grid.pathCost([0, 0], [2, 0], { avoid: [1, 0] }), 4);
  assert.equal(grid.pathCost([0, 0], [2, 0], { penalty: Float32Array.of(0, 1.5, 0, 0, 0, 0, 0, 0, 0) }), 3.5);
  assert.deepEqual([...grid.matrix(wall.values())], [0, 1, 1, 0]);
});

test("a field answers for many cells in typed arrays", () => {
  const field = new Grid({ width: 4, height: 1 }).fieldTo([0, 0], { maxCost: 2 });
  const old = new Float64Array(4);
  assert.equal(field.costs(old), old);
  assert.deepEqual([...old], [0, 1, 2, Infinity]);
  assert.deepEqual(field.nextCells(Int32Array.of(2, 0, 0, 0, 3, 0)), Int32Array.of(1, 0, -1, -1, -1, -1));
  assert.deepEqual(field.reached(), { coordinates: Int32Array.of(0, 0, 1, 0, 2, 0), costs: Float64Array.of(0, 1, 2) });
  assert.deepEqual(
    [field.path([2, 0])?.cells, field.path([3, 0])],
    [
      [
        [2, 0],
        [1, 0],
        [0, 0],
      ],
      null,
    ],
  );
});

test("portals, units, rules and sides read back as they were given", () => {
  const grid = new Grid({ width: 2, height: 2, kinds: "..~.", cells: { ".": 1, "~": "wall" }, moves: 8 });
  const id = grid.addLink([0, 0], [1, 1], { twoWay: true, tags: ["key"] });
  assert.deepEqual(grid.portals(), [
    {
      id,
      kind: "two-way",
      cells: [
        [0, 0],
        [1, 1],
      ],
      cost: 0,
      name: null,
      tags: ["key"],
    },
  ]);
  const boat = { cells: { "~": 2 }, size: 2, without: ["key"] };
  grid.addUnit("boat", boat);
  assert.deepEqual(grid.units(), new Map([["boat", boat]]));
  grid.removeUnit("boat");
  assert.equal(grid.units().size, 0);
  grid.setRules({ corners: "one" });
  assert.deepEqual(grid.rules, { moves: 8, diagonal: Math.SQRT2, step: "enter", corners: "one", wrap: "none" });
  grid.setClosedMasks([
    [0, 4],
    [0, 0],
  ]);
  grid.setThinWall([0, 0], "east");
  assert.deepEqual([...grid.closedMasks()], [2, 12, 0, 0]);
});

test("a clone is edited apart, and knows the same portals", () => {
  const grid = new Grid({ width: 5, height: 1, kinds: ".....", cells: { ".": 1 } });
  const ferry = grid.addGroup([
    [0, 0],
    [4, 0],
  ]);
  const clone = grid.clone();
  clone.removePortal(ferry);
  clone.addKind("~", 3);
  clone.setKind([1, 0], "~");
  assert.deepEqual([grid.pathCost([0, 0], [4, 0]), clone.pathCost([0, 0], [4, 0])], [0, 6]);
  assert.throws(() => grid.setKind([1, 0], "~"), /no kind "~"/);
  assert.throws(() => clone.removePortal(ferry), /not in this grid/);
});

test("portals keep their numbers while others are removed, and a removed number names nothing", () => {
  const grid = new Grid({ width: 9, height: 1 });
  const ids = Array.from({ length: 8 }, (_, x) => grid.addLink([x, 0], [8, 0]));
  while (ids.length > 0) {
    const [removed] = ids.splice(ids.length >> 1, 1) as [number];
    grid.removePortal(removed);
    assert.throws(() => grid.removePortal(removed), /not in this grid/);
    assert.deepEqual(
      grid.portals().map(({ id }) => id),
      ids,
    );
  }
});

test("a job gives a partial route, and its result as often as it is asked", () => {
  const costs = Array.from({ length: 300 * 300 }, (_, at) => 1 + ((at * at) % 7));
  const grid = new Grid({ width: 300, height: 300, costs });
  const job = grid.startPath([0, 0], [299, 299]);
  assert.equal(job.advance(2000), false);
  assert.equal(job.soFar()?.status, "partial");
  assert.equal(job.result()?.cost, grid.pathCost([0, 0], [299, 299]));
  assert.deepEqual([job.advance(1), job.soFar()], [true, job.result()]);
});

test("an index and a large matrix keep to the costs of fields", () => {
  const costs = Array.from({ length: 120 * 120 }, (_, at) => ((at * at) % 11 === 3 ? Infinity : 1 + (at % 5)));
  const grid = new Grid({ width: 120, height: 120, costs });
  const points = Array.from({ length: 150 }, (_, at): Position => [(at * 37) % 120, (at * 53) % 119]);
  const expected = points.flatMap((from) => {
    const field = grid.fieldFrom(from);
    return points.map((to) => field.cost(to));
  });
  assert.deepEqual([...grid.matrix(points)], expected);
  grid.buildIndex();
  assert.deepEqual([...grid.batchCosts(points.map((to) => [points[0] as Position, to]))], expected.slice(0, 150));
});
