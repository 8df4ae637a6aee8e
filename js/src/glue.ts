/** What the WebAssembly calls. The typed arrays that it passes are views of its memory, so they are copied. */

import { positionIn, positionsOf } from "./positions.js";
import type { Path, Portal, Position } from "./types.js";

export interface UnitByCodes {
  name: string;
  size: number;
  codes: Uint8Array;
  costs: Float64Array;
  without: string[];
}

export interface KindMeaning {
  /** Set where the map had the kind when it was read. */
  code: number | undefined;
  cost: number;
  unitCosts: Map<string, number>;
}

export function copyBand(from: ArrayLike<number>, start: number, band: Float64Array): void {
  if (ArrayBuffer.isView(from)) {
    band.set((from as Float64Array).subarray(start, start + band.length));
  } else {
    for (let at = 0; at < band.length; at++) band[at] = from[start + at] as number;
  }
}

export function makePath(
  isClosest: boolean,
  isPartial: boolean,
  cost: number,
  triples: Uint32Array,
  soFar: Float64Array,
  floors: number,
): Path {
  const count = soFar.length;
  const cells = new Array<Position>(count);
  // Making a typed array would take as long as a short search.
  const costs = new Array<number>(count);
  for (let at = 0; at < count; at++) {
    cells[at] = positionIn(triples, at, floors);
    costs[at] = soFar[at] as number;
  }
  const status = isPartial ? "partial" : isClosest ? "closest" : "found";
  return { status, cost, cells, costs, jumps: [], waypoints: [] };
}

export function setWaypoints(path: Path, cells: Uint32Array, floors: number): void {
  path.waypoints = positionsOf(cells, floors);
}

export function addJump(path: Path, index: number, name: string | undefined): void {
  const [from, to] = path.cells.slice(index - 1, index + 1) as [Position, Position];
  path.jumps.push({ index, from, to, name: name ?? null });
}

export function makePortal(
  id: number,
  kind: Portal["kind"],
  cells: Uint32Array,
  floors: number,
  cost: number,
  name: string | undefined,
  tags: string[],
): Portal {
  return { id, kind, cells: positionsOf(cells, floors), cost, name: name ?? null, tags };
}

export function makeUnit(
  name: string,
  size: number,
  codes: Uint8Array,
  costs: Float64Array,
  without: string[],
): UnitByCodes {
  return { name, size, codes: codes.slice(), costs: costs.slice(), without };
}

export function makeKindMeaning(
  code: number | undefined,
  cost: number,
  units: string[],
  costs: Float64Array,
): KindMeaning {
  return { code, cost, unitCosts: new Map(units.map((unit, at) => [unit, costs[at] as number])) };
}

export function makeFileError(message: string, unknownValue: string | undefined): Error {
  return Object.assign(new Error(message), unknownValue === undefined ? {} : { unknownValue });
}
