/** Bad input is an error that names the place and the mend, and the module works on. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid } from "gridhop";

/** What a caller without types may pass. */
const loose = (value: unknown): never => value as never;
const size = { width: 2, height: 2 };

const faults: [(grid: Grid) => unknown, RegExp][] = [
  [() => new Grid(loose(undefined)), /the options of a Grid cannot be undefined/],
  [() => new Grid({ width: 0, height: 2 }), /width cannot be 0: give a whole number from 1/],
  [() => new Grid({ width: 2.5, height: 2 }), /width cannot be 2.5/],
  [() => new Grid({ width: 1e5, height: 1e5 }), /at most 268435456 cells/],
  [() => new Grid({ ...size, costs: [1, 1, 1] }), /costs has 3 values: give 4/],
  [() => new Grid({ ...size, costs: [[1, 1], [1]] }), /row 1 of costs has 1 values: give 2/],
  [() => new Grid({ ...size, costs: loose([1, null, 1, 1]) }), /costs at \[1, 0\] cannot be null/],
  [() => new Grid({ ...size, costs: loose(new BigInt64Array(4)) }), /cannot be 0n: give a number/],
  [() => new Grid({ ...size, costs: [1, 1, -1, 1] }), /the cell at 0,1 cannot cost -1/],
  [() => new Grid({ ...size, costs: [1, 1, 1, Number.NaN] }), /the cell at 1,1 cannot cost NaN/],
  [() => new Grid({ ...size, costs: [1, 1, 1, 1], cells: { 1: 2 } }), /rename it kinds/],
  [() => new Grid({ ...size, kinds: "..x.", cells: { ".": 1 } }), /kinds at \[0, 1\] is "x".*add it to cells/],
  [() => new Grid({ ...size, kinds: "....", cells: { ".": -1 } }), /cells\["\."\] cannot be -1/],
  [() => new Grid({ ...size, moves: loose(6) }), /"6" is not a choice of moves: use 4, 8, .*hex-even-q$/],
  [(grid) => grid.setRules({ moves: loose(16) }), /has no knight's steps.*use the command line or Python/],
  [() => new Grid(loose({ ...size, allowDiagonal: true })), /no option "allowDiagonal": use width/],
  [(grid) => grid.path([0, 0], [3, 0]), /3,0 is outside the 3×3 grid/],
  [(grid) => grid.path([-1, 0], [1, 1]), /the start, \[-1, 0\], is outside the grid/],
  [(grid) => grid.path([0, 0], [2 ** 32, 0]), /the goal, \[4294967296, 0\], is outside/],
  [(grid) => grid.path([0.5, 0], [1, 1]), /the start cannot be \[0.5, 0\].*whole numbers/],
  [(grid) => grid.path(loose({ x: 0, y: 0 }), [1, 1]), /give a position as \[x, y\]/],
  [(grid) => grid.path([0, 0], [1, 1], loose({ max_cost: 1 })), /path has no option "max_cost".*maxCost/],
  [(grid) => grid.path([0, 0], [1, 1], { maxCost: Number.NaN }), /not a number/],
  [(grid) => grid.path([0, 0], [1, 1], { avoid: Int32Array.of(1, 1, 1) }), /avoid has 3 numbers: give x and y/],
  [(grid) => grid.path([0, 0], [1, 1], { avoid: Int32Array.of(1, -1) }), /position 0 of avoid.*outside/],
  [(grid) => grid.path([0, 0], [1, 1], { without: "key" }), /without cannot be "key": give an array/],
  [(grid) => grid.path([0, 0], [1, 1], { unit: "tank" }), /no unit is named "tank"/],
  [(grid) => grid.path([0, 0], [1, 1], { penalty: loose([[1, 1, 5]]) }), /penalty\[0\] cannot be/],
  [(grid) => grid.path([0, 0], [1, 1], { startingCosts: [1, 2] }), /give an array of 1/],
  [(grid) => grid.fieldTo([0, 0], loose({ within: 1 })), /fieldTo has no option "within"/],
  [(grid) => grid.fieldTo([0, 0]).next([0, 9]), /0,9 is outside/],
  [(grid) => grid.fieldTo([0, 0]).costs(new Float64Array(8)), /give a Float64Array of 9/],
  [(grid) => grid.startPath([0, 0], [1, 1]).advance(0), /work cannot be 0/],
  [(grid) => grid.batch(loose([[0, 0]])), /pairs\[0\]\[0\] cannot be 0/],
  [(grid) => grid.setCost([1, 1], loose("5")), /the cost cannot be "5"/],
  [(grid) => grid.setKind([1, 1], 2), /no kinds of cells: make it from `kinds`/],
  [(grid) => grid.setClosed([1, 1], loose("up")), /"up" is not a choice of side/],
  [(grid) => grid.setClosedMasks([0, 256, 0, 0, 0, 0, 0, 0, 0]), /the mask at \[1, 0\] cannot be 256/],
  [(grid) => grid.setRules({ moves: 8, diagonal: 3 }), /cannot have length 3: use 1 to 2/],
  [(grid) => grid.addLink([0, 0], [2, 2], { twoWay: true, forced: true }), /only a one-way link can be forced/],
  [(grid) => grid.addUnit("giant", { size: 17 }), /size cannot be 17: give a whole number from 1 to 16/],
];

for (const [call, message] of faults) {
  test(message.source, () => {
    const grid = new Grid({ width: 3, height: 3 });
    assert.throws(
      () => call(grid),
      (error) => error instanceof Error && assert.match(error.message, message) === undefined,
    );
    assert.equal(grid.pathCost([0, 0], [2, 2]), 4);
    grid.setCost([2, 2], 5);
    assert.equal(grid.pathCost([0, 0], [2, 2]), 8);
  });
}

test("a matrix too large for memory is an error", () => {
  const grid = new Grid({ width: 3, height: 3 });
  assert.throws(() => grid.matrix(new Int32Array(2 * 70_000)), /out of memory/);
  assert.equal(grid.pathCost([0, 0], [2, 2]), 4);
});

test("what has been freed says so, and its answers live on", () => {
  const grid = new Grid({ width: 3, height: 3 });
  const field = grid.fieldTo([0, 0]);
  grid.free();
  grid.free();
  assert.throws(() => grid.cost([0, 0]), /this grid has been freed/);
  assert.equal(field.cost([2, 2]), 4);
  field.free();
  assert.throws(() => field.cost([2, 2]), /this field has been freed/);
});
