/** Memory comes back without the caller's help. No test here calls the garbage collector. */

import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { setImmediate as nextFrame } from "node:timers/promises";

// The package does not tell how much of its memory is in use, but its WebAssembly does.
const instantiate = mock.method(WebAssembly, "instantiate");
const { Grid } = await import("gridhop");
const instance = (await instantiate.mock.calls[0]?.result) as WebAssembly.Instance;
const [, counter] = Object.entries(instance.exports).find(([name]) => name.startsWith("bytesInUse")) ?? [];
const bytesInUse = counter as () => number;

const MIB = 2 ** 20;

async function mostBytes(frames: number, frame: () => unknown): Promise<number> {
  let most = 0;
  for (let count = 0; count < frames; count++) {
    frame();
    most = Math.max(most, bytesInUse());
    await nextFrame();
  }
  return most;
}

test("paths and errors leave nothing behind", () => {
  const grid = new Grid({ width: 50, height: 50 });
  const ask = (): void => {
    grid.path([0, 0], [49, 49], { waypoints: true, avoid: [[3, 3]] });
    assert.throws(() => grid.path([0, 0], [50, 0], { unit: "none" }));
  };
  for (let count = 0; count < 10; count++) ask();
  const before = bytesInUse();
  for (let count = 0; count < 1000; count++) ask();
  assert.equal(bytesInUse(), before);
});

test("a field a frame, of 600 MiB in all, is collected", async () => {
  const grid = new Grid({ width: 512, height: 512 });
  assert.ok((await mostBytes(600, () => grid.fieldTo([0, 0]))) < 300 * MIB);
});

test("a grid a frame, of 800 MiB in all, is collected", async () => {
  const costs = Float64Array.from({ length: 512 * 512 }, (_, at) => at);
  assert.ok((await mostBytes(400, () => new Grid({ width: 512, height: 512, costs }))) < 300 * MIB);
});

// It comes last, as the module's memory never shrinks.
test("once memory has run out, large input is an error and the grid works on", () => {
  const side = 1024;
  const [small, large] = [new Grid({ width: 3, height: 3 }), new Grid({ width: side, height: side })];
  // The allocator cannot use what it has not asked for, and pages that nothing touches cost nothing.
  const memory = instance.exports.memory as WebAssembly.Memory;
  memory.grow(2 ** 16 - memory.grow(0));
  const hoard: (typeof small)[] = [];
  assert.throws(() => {
    for (;;) hoard.push(new Grid({ width: 1024, height: 1024 }));
  }, /out of memory/);
  hoard.pop()?.free();
  const many = new Int32Array(2 * MIB);
  for (const call of [
    () => small.path([0, 0], [2, 2], { avoid: many }),
    () => small.path([0, 0], [2, 2], { stopAt: many }),
    () => large.path([0, 0], [2, 2], { penalty: new Float32Array(side * side).fill(1) }),
    () => small.path(many, [2, 2]),
    () => small.addGroup(many),
    () => new Grid({ width: 2048, height: 2048, kinds: new Uint8Array(4 * MIB), cells: { 0: 1 } }),
  ]) {
    assert.throws(call, /out of memory/);
  }
  small.setCost([2, 2], 5);
  large.setCost([2, 2], 5);
  assert.equal(small.pathCost([0, 0], [2, 2]), 8);
});
