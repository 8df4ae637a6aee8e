/** Positions to and from the WebAssembly, which takes x, y and floor for each. */

import { isIterable, shown, wrong } from "./checks.js";
import type { Position } from "./types.js";

export interface Size {
  readonly width: number;
  readonly height: number;
  readonly floors: number;
}

function isCoordinate(value: unknown): boolean {
  return typeof value === "number" && value >>> 0 === value;
}

export function isPair(value: unknown): value is readonly [x: number, y: number] {
  return Array.isArray(value) && value.length === 2 && isCoordinate(value[0]) && isCoordinate(value[1]);
}

/** Checks the form of a position. The library says whether it lies inside the grid. */
export function checkPosition(what: string, value: unknown): asserts value is Position {
  if (!Array.isArray(value) || value.length < 2 || value.length > 3) {
    throw wrong(what, value, "give a position as [x, y] or [x, y, floor]");
  }
  if (isCoordinate(value[0]) && isCoordinate(value[1]) && (value.length === 2 || isCoordinate(value[2]))) return;
  if (!value.every(Number.isInteger)) throw wrong(what, value, "a position is made of whole numbers");
  throw new RangeError(`${what}, ${shown(value)}, is outside the grid: positions count from 0 at the top left`);
}

export function triples(what: string, value: unknown, floors: number): Uint32Array {
  if (value instanceof Int32Array || value instanceof Uint32Array) return triplesOfCoordinates(what, value, floors);
  if (!isIterable(value)) throw wrong(what, value, "give a position as [x, y], or an array of positions");
  const isOne = Array.isArray(value) && value.length > 0 && typeof value[0] !== "object";
  const list = isOne ? [value] : Array.isArray(value) ? value : Array.from(value);
  const numbers = new Uint32Array(3 * list.length);
  for (let at = 0; at < list.length; at++) {
    const position: unknown = list[at];
    checkPosition(isOne ? what : `${what}[${at}]`, position);
    numbers[3 * at] = position[0];
    numbers[3 * at + 1] = position[1];
    numbers[3 * at + 2] = position[2] ?? 0;
  }
  return numbers;
}

export function dimensions(floors: number): 2 | 3 {
  return floors > 1 ? 3 : 2;
}

function triplesOfCoordinates(what: string, coordinates: Int32Array | Uint32Array, floors: number): Uint32Array {
  const stride = dimensions(floors);
  if (coordinates.length % stride !== 0) {
    const each = stride === 2 ? "x and y" : "x, y and floor";
    throw new TypeError(`${what} has ${coordinates.length} numbers: give ${each} for each position`);
  }
  const numbers = new Uint32Array((coordinates.length / stride) * 3);
  for (let from = 0, to = 0; from < coordinates.length; from += stride, to += 3) {
    for (let axis = 0; axis < stride; axis++) {
      const value = coordinates[from + axis] as number;
      if (value < 0) checkPosition(`position ${to / 3} of ${what}`, [...coordinates.subarray(from, from + stride)]);
      numbers[to + axis] = value;
    }
  }
  return numbers;
}

/** One of some triples. The `| 0` tells the engine that its numbers are small. */
export function positionIn(numbers: Uint32Array, at: number, floors: number): Position {
  const x = (numbers[3 * at] as number) | 0;
  const y = (numbers[3 * at + 1] as number) | 0;
  return floors > 1 ? [x, y, (numbers[3 * at + 2] as number) | 0] : [x, y];
}

export function positionsOf(numbers: Uint32Array, floors: number): Position[] {
  const positions = new Array<Position>(numbers.length / 3);
  for (let at = 0; at < positions.length; at++) positions[at] = positionIn(numbers, at, floors);
  return positions;
}

/** The cell at this place in a list of all cells. */
export function positionAt(index: number, { width, height, floors }: Size): Position {
  const row = Math.floor(index / width);
  return floors > 1 ? [index % width, row % height, Math.floor(row / height)] : [index % width, row];
}

export function cellCount({ width, height, floors }: Size): number {
  return width * height * floors;
}
