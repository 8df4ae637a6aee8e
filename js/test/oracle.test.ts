/** The package has kernels, a sort and rewritten instructions that no native test runs. This holds it to Dijkstra. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, type Position, type Rules } from "gridhop";

/** Each gives a cell's cost from a random fraction, and leads to other engines or other labels. */
const GROUNDS: Record<string, (fraction: number) => number> = {
  open: (fraction) => (fraction < 0.01 ? Infinity : 1),
  rocky: (fraction) => (fraction < 0.3 ? Infinity : 1),
  whole: (fraction) => [1, 2, 9, 200, Infinity][Math.floor(5 * fraction)] as number,
  halves: (fraction) => [0, 0.5, 1.5, 1.5, 300, Infinity][Math.floor(6 * fraction)] as number,
  real: (fraction) => (fraction < 0.1 ? Infinity : 10 * fraction),
};
const SEEDS = Number(process.env.GRIDHOP_SEEDS ?? 8);

interface World extends Rules {
  width: number;
  height: number;
  costs: number[];
  links: { from: number; to: number; cost: number }[];
}

function cellAt({ width }: World, index: number): Position {
  return [index % width, Math.floor(index / width)];
}

/** Where each step or jump from a cell leads, and its cost. */
function movesFrom(world: World, from: number): [number, number][] {
  const { width, height, costs, moves, corners, wrap } = world;
  const [x, y] = cellAt(world, from);
  const beside = (dx: number, dy: number): number => {
    const column = wrap === "x" ? (x + dx + width) % width : x + dx;
    return column < 0 || column >= width || y + dy < 0 || y + dy >= height ? -1 : (y + dy) * width + column;
  };
  const cost = (index: number): number => costs[index] ?? Infinity;
  const found = world.links.filter((link) => link.from === from).map((link): [number, number] => [link.to, link.cost]);
  for (const dx of [-1, 0, 1]) {
    for (const dy of [-1, 0, 1]) {
      const to = beside(dx, dy);
      const paid = world.step === "mean" ? (cost(from) + cost(to)) / 2 : cost(to);
      const clear = [beside(dx, 0), beside(0, dy)].filter((flank) => cost(flank) < Infinity).length;
      if ((dx === 0) !== (dy === 0) || (moves === "hex-odd-r" && dx === (y % 2 ? 1 : -1))) found.push([to, paid]);
      else if (moves === 8 && dx !== 0 && clear >= { never: 2, one: 1, always: 0 }[corners])
        found.push([to, world.diagonal * paid]);
    }
  }
  return found.filter(([to]) => cost(from) + cost(to) < Infinity);
}

function dijkstra(world: World, source: number, isBackward = false): number[] {
  const arcs = world.costs.map((): [number, number][] => []);
  for (const from of world.costs.keys()) {
    for (const [to, cost] of movesFrom(world, from)) arcs[isBackward ? to : from]?.push([isBackward ? from : to, cost]);
  }
  const best = world.costs.map((cost, at) => (at === source && cost < Infinity ? 0 : Infinity));
  const label = (at: number): number => best[at] as number;
  const open = new Set([source]);
  while (open.size > 0) {
    const from = [...open].reduce((one, other) => (label(other) < label(one) ? other : one));
    open.delete(from);
    for (const [to, cost] of arcs[from] ?? []) {
      if (label(from) + cost >= label(to)) continue;
      best[to] = label(from) + cost;
      open.add(to);
    }
  }
  return best;
}

function checkCosts(found: ArrayLike<number | null | undefined>, expected: (number | undefined)[]): void {
  assert.equal(found.length, expected.length);
  expected.forEach((right = Number.NaN, at) => {
    const own = found[at] ?? Infinity;
    if (own !== right && !(right < Infinity && Math.abs(own - right) <= 1e-9 * right))
      assert.fail(`cost ${at} is ${own}, not ${right}`);
  });
}

function priceOf(world: World, route: Position[] | undefined): number {
  const cells = route?.map(([x, y]) => y * world.width + x);
  const move = (to: number, at: number): number =>
    Math.min(...movesFrom(world, cells?.[at] ?? -1).map(([end, cost]) => (end === to ? cost : Infinity)));
  return cells?.slice(1).reduce((sum, to, at) => sum + move(to, at), 0) ?? Infinity;
}

function checkWorld(ground: (fraction: number) => number, seed: number): void {
  let state = 1 + 7919 * seed;
  const fraction = (): number => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const below = (count: number): number => Math.floor(fraction() * count);
  const oneOf = <const T>(...choices: T[]): T => choices[below(choices.length)] as T;
  const size = { width: 3 + below(110), height: 1 + below(90) };
  const rules: Rules = {
    moves: oneOf<Rules["moves"]>(4, 8, 8, "hex-odd-r"),
    diagonal: oneOf(Math.SQRT2, Math.SQRT2, 1.5),
    step: oneOf("enter", "enter", "mean"),
    corners: oneOf("never", "never", "one", "always"),
    wrap: oneOf("none", "none", "none", "x"),
  };
  const costs = Array.from({ length: size.width * size.height }, () => ground(fraction()));
  const any = (): number => below(costs.length);
  const links = Array.from({ length: oneOf(0, 0, 3, 90) }, () => ({ from: any(), to: any(), cost: below(4) }));
  const world: World = { ...size, ...rules, costs, links };
  const at = (index: number): Position => cellAt(world, index);
  const grid = new Grid({ ...size, ...rules, costs });
  for (const { from, to, cost } of links) grid.addLink(at(from), at(to), { cost });
  const source = any();
  const [outward, inward] = [grid.fieldFrom(at(source)), grid.fieldTo(at(source))];

  for (const hasIndex of [false, true]) {
    if (hasIndex) grid.buildIndex();
    const [from, to] = [dijkstra(world, source), dijkstra(world, source, true)];
    checkCosts(outward.costs(), from);
    checkCosts(inward.costs(), to);
    const goals = Array.from({ length: 8 }, any);
    for (const goal of goals) {
      const ends = [at(source), at(goal)] as const;
      const [path, job] = [grid.path(...ends), grid.startPath(...ends)];
      while (!job.advance(500));
      const found = [path?.cost, path?.costs.at(-1), priceOf(world, path?.cells), grid.pathCost(...ends)];
      checkCosts([...found, job.result()?.cost], Array(5).fill(from[goal]));
      checkCosts([priceOf(world, inward.path(at(goal))?.cells)], [to[goal]]);
      assert.equal(grid.connected(...ends), from[goal] !== Infinity);
    }
    checkCosts(
      grid.matrix(goals.map(at), at(source)),
      goals.map((goal) => to[goal]),
    );

    const penalty = Array.from({ length: 60 }, () => [any(), below(5)] as const);
    const dearer = [...costs];
    for (const [cell, more] of penalty) dearer[cell] = (dearer[cell] as number) + more;
    const wary = grid.fieldFrom(at(source), { penalty: penalty.map(([cell, more]) => [at(cell), more] as const) });
    checkCosts(wary.costs(), dijkstra({ ...world, costs: dearer }, source));

    for (const cell of Array.from({ length: 12 }, any)) {
      costs[cell] = ground(fraction());
      grid.setCost(at(cell), costs[cell]);
    }
    outward.update();
    while (!inward.update({ work: 500 }));
  }
}

for (const [place, [name, ground]] of Object.entries(GROUNDS).entries()) {
  test(`answers on ${name} ground are Dijkstra's`, async (context) => {
    for (let count = 1; count <= SEEDS; count++) {
      const seed = 5 * count + place;
      await context.test(`seed ${seed}`, () => checkWorld(ground, seed));
    }
  });
}
