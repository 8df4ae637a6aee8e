/** What a `Grid` is made of, and how its constructor's options become that. */

import { knownKeys, whole } from "./checks.js";
import { fitting, Handle } from "./handle.js";
import { codesOf, KindNames, kindCosts } from "./kinds.js";
import { numbersPerCell } from "./per-cell.js";
import { cellCount } from "./positions.js";
import { changeRules, RULES } from "./rules.js";
import type { GridOptions } from "./types.js";
import { RawGrid } from "./wasm/questions.js";

const MOST_CELLS = 2 ** 28;

export class GridParts {
  readonly handle: Handle<RawGrid>;
  readonly kinds: KindNames;

  constructor(make: () => RawGrid, kinds = new KindNames()) {
    this.handle = new Handle("grid", make);
    this.kinds = kinds;
  }
}

export function partsFor(options: GridOptions): GridParts {
  knownKeys("a Grid", options, ["width", "height", "floors", "costs", "kinds", "cells", ...RULES]);
  const parts = withCells(options);
  changeRules(parts.handle.raw, options);
  return parts;
}

function withCells({ width, height, floors = 1, costs, kinds, cells }: GridOptions): GridParts {
  const size = {
    width: whole("width", width, 1, MOST_CELLS),
    height: whole("height", height, 1, MOST_CELLS),
    floors: whole("floors", floors, 1, MOST_CELLS),
  };
  if (cellCount(size) > MOST_CELLS) {
    throw new RangeError(`a grid cannot be ${width}×${height}×${floors}: give it at most ${MOST_CELLS} cells`);
  }
  if (kinds === undefined && cells === undefined) {
    if (costs === undefined) return new GridParts(() => RawGrid.filled(width, height, floors));
    const numbers = numbersPerCell("costs", costs, size);
    return new GridParts(() => RawGrid.fromCosts(width, height, floors, numbers));
  }
  if (costs !== undefined) {
    throw new TypeError("costs cannot go with kinds or cells: give costs alone, or rename it kinds");
  }
  const table = kindCosts(cells);
  const codes = fitting(codesOf(kinds, table.values, size));
  return new GridParts(() => RawGrid.fromCodes(width, height, floors, codes, table.costs), new KindNames(table.values));
}
