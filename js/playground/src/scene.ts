/** What is on the table: a map with its ends, and how it is asked and shown. */

import type { Grid, Position, QuestionOptions } from "gridhop";

export interface Scene {
  name: string;
  grid: Grid;
  starts: Position[];
  goals: Position[];
}

export interface Settings {
  unit: string | null;
  size: number;
  floor: number;
  waypoints: boolean;
  heat: boolean;
  crowd: boolean;
}

export const PLAIN: Settings = { unit: null, size: 1, floor: 0, waypoints: false, heat: false, crowd: false };

/** One that can be edited apart. */
export function copyOf({ name, grid, starts, goals }: Scene): Scene {
  return { name, grid: grid.clone(), starts: [...starts], goals: [...goals] };
}

export function isHex(grid: Grid): boolean {
  return typeof grid.rules.moves === "string";
}

/** The nearest settings that this grid allows. They may come from a link, so nothing is trusted. */
export function fitted(settings: Partial<Record<keyof Settings, unknown>>, grid: Grid): Settings {
  const within = (value: unknown, least: number, most: number): number =>
    Number.isInteger(value) ? Math.min(Math.max(value as number, least), most) : least;
  return {
    unit: typeof settings.unit === "string" && grid.units().has(settings.unit) ? settings.unit : null,
    size: within(settings.size, 1, isHex(grid) ? 1 : 16),
    floor: within(settings.floor, 0, grid.floors - 1),
    waypoints: settings.waypoints === true,
    heat: settings.heat === true,
    crowd: settings.crowd === true,
  };
}

export function walker({ unit, size }: Settings): QuestionOptions {
  return { ...(unit !== null && { unit }), ...((unit !== null || size > 1) && { size }) };
}

/** What a cell costs the unit, or with none what the map says. */
export function pricing(grid: Grid, unit: string | null): (cell: Position, usual?: number) => number {
  const own = new Map(Object.entries((unit !== null && grid.units().get(unit)?.cells) || {}));
  return (cell, usual = grid.cost(cell)) => {
    const kind = own.size > 0 ? grid.kind(cell) : null;
    const cost = kind === null ? usual : (own.get(String(kind)) ?? usual);
    return cost === "wall" ? Infinity : cost;
  };
}

export function indexOf({ width, height }: Grid, [x, y, floor = 0]: Position): number {
  return (floor * height + y) * width + x;
}

export function cellOf({ width, height }: Grid, index: number): Position {
  const row = Math.floor(index / width);
  return [index % width, row % height, Math.floor(row / height)];
}

export function isSame(a: Position, b: Position): boolean {
  return a[0] === b[0] && a[1] === b[1] && (a[2] ?? 0) === (b[2] ?? 0);
}

/** Gives a map that lacks a start or a goal two that are far apart. */
export function withEnds(scene: Scene): Scene {
  const { grid } = scene;
  const farthestFrom = (cells: Position[]): Position => {
    const field = grid.fieldFrom(cells);
    const costs = field.costs();
    field.free();
    let best = indexOf(grid, cells[0] as Position);
    costs.forEach((cost, index) => {
      if (cost < Infinity && cost > (costs[best] as number)) best = index;
    });
    return cellOf(grid, best);
  };
  const starts =
    scene.starts.length > 0 ? scene.starts : [farthestFrom(scene.goals.length > 0 ? scene.goals : [inland(grid)])];
  return { ...scene, starts, goals: scene.goals.length > 0 ? scene.goals : [farthestFrom(starts)] };
}

/** Of a few cells of ground, the one that reaches most. */
function inland(grid: Grid): Position {
  const costs = grid.costs();
  let best = { cell: cellOf(grid, 0), reach: 0 };
  for (const share of [0.5, 0.27, 0.73, 0]) {
    const from = Math.floor(share * (costs.length + grid.width));
    const index = costs.findIndex((cost, at) => at >= from && cost < Infinity);
    if (index < 0 || (best.reach > 0 && grid.connected(best.cell, cellOf(grid, index)))) continue;
    const field = grid.fieldFrom(cellOf(grid, index));
    const reach = field.costs().reduce((count, cost) => count + Number(cost < Infinity), 0);
    field.free();
    if (reach > best.reach) best = { cell: cellOf(grid, index), reach };
  }
  return best.cell;
}
