/** What one step of the history changed, as plain data that is quick to store however large the map. */

import type { Portal, Position, Rules } from "gridhop";
import { cellOf, copyOf, type Scene } from "./scene.js";

/** Cells that follow each other and were given one cost. JSON has no infinity, so a wall is `null`. */
type Run = [first: number, count: number, cost: number | null];

export interface Edit {
  runs?: Run[];
  starts?: Position[];
  goals?: Position[];
  rules?: Partial<Rules>;
  /** All of them, as their ids do not outlast a reload. */
  portals?: Portal[];
}

/** From costs by the cells' indices. */
export function runsOf(costs: Map<number, number>): Run[] {
  const runs: Run[] = [];
  for (const index of Uint32Array.from(costs.keys()).sort()) {
    const [last, given] = [runs.at(-1), costs.get(index) as number];
    const cost = given < Infinity ? given : null;
    if (last && last[0] + last[1] === index && last[2] === cost) last[1]++;
    else runs.push([index, 1, cost]);
  }
  return runs;
}

export function edited(before: Scene, { runs = [], starts, goals, rules, portals }: Edit): Scene {
  const scene = copyOf({ ...before, starts: starts ?? before.starts, goals: goals ?? before.goals });
  const { grid } = scene;
  if (rules) grid.setRules(rules);
  for (const [first, count, cost] of runs) {
    for (let index = first; index < first + count; index++) grid.setCost(cellOf(grid, index), cost ?? Infinity);
  }
  if (portals) for (const { id } of grid.portals()) grid.removePortal(id);
  for (const { kind, cells, cost, name, tags } of portals ?? []) {
    const options = { cost, name: name ?? undefined, tags };
    const [from, to] = cells as [Position, Position];
    if (kind === "group") grid.addGroup(cells, options);
    else grid.addLink(from, to, { ...options, twoWay: kind === "two-way", forced: kind === "forced" });
  }
  return scene;
}
