import * as check from "./checks.js";
import { type Grid, partsOf } from "./grid.js";
import { fitting, type Handle } from "./handle.js";
import { cellCount, checkPosition, dimensions, positionAt, triples } from "./positions.js";
import type { Path, Position, Positions } from "./types.js";
import type { RawField } from "./wasm/questions.js";

/** The cheapest cost and route of every cell. Edits of its grid do not change it until it is updated. */
export class Field {
  readonly #handle: Handle<RawField>;
  readonly #grid: Grid;

  /** @internal */
  constructor(handle: Handle<RawField>, grid: Grid) {
    this.#handle = handle;
    this.#grid = grid;
  }

  /** `Infinity` where there is no route. */
  cost(at: Position): number {
    checkPosition("the cell", at);
    return this.#handle.raw.cost(at[0], at[1], at[2] ?? 0);
  }

  /** A copy of every cell's cost: x changes fastest, then y, then the floor. Filling an old array is quicker. */
  costs(into: Float64Array = new Float64Array(cellCount(this.#grid))): Float64Array {
    if (!(into instanceof Float64Array) || into.length !== cellCount(this.#grid)) {
      throw check.wrong("the array to fill", into, `give a Float64Array of ${cellCount(this.#grid)}`);
    }
    this.#handle.raw.writeCosts(into);
    return into;
  }

  /** The cell one step or jump nearer to the source or goal; `null` at one, or with no route. */
  next(at: Position): Position | null {
    checkPosition("the cell", at);
    return this.#position(this.#handle.raw.next(at[0], at[1], at[2] ?? 0));
  }

  /** `next` for a whole crowd, as coordinates, with -1 for each number where there is none. */
  nextCells(cells: Positions): Int32Array {
    const stride = dimensions(this.#grid.floors);
    const indices = this.#handle.raw.nextCells(fitting(triples("cells", cells, this.#grid.floors)));
    const coordinates = new Int32Array(stride * indices.length).fill(-1);
    indices.forEach((index, at) => {
      if (index >= 0) coordinates.set(positionAt(index, this.#grid), stride * at);
    });
    return coordinates;
  }

  /** A cell up to 16 steps along the route, to which a unit can walk straight. */
  waypoint(at: Position): Position | null {
    checkPosition("the cell", at);
    return this.#position(this.#handle.raw.waypoint(at[0], at[1], at[2] ?? 0));
  }

  /** The source or goal that a cell's route belongs to. */
  nearest(at: Position): Position | null {
    checkPosition("the cell", at);
    return this.#position(this.#handle.raw.nearest(at[0], at[1], at[2] ?? 0));
  }

  /** A cell's whole route, in the order of walking. */
  path(at: Position): Path | null {
    checkPosition("the cell", at);
    return this.#handle.raw.path(at[0], at[1], at[2] ?? 0) ?? null;
  }

  /** Every cell that has a route, and its cost. */
  reached(): { coordinates: Int32Array; costs: Float64Array } {
    const numbers = this.#handle.raw.reached();
    const stride = dimensions(this.#grid.floors);
    const costs = new Float64Array(numbers.length / 4);
    const coordinates = new Int32Array(stride * costs.length);
    for (let at = 0; at < costs.length; at++) {
      for (let axis = 0; axis < stride; axis++) coordinates[stride * at + axis] = numbers[4 * at + axis] as number;
      costs[at] = numbers[4 * at + 3] as number;
    }
    return { coordinates, costs };
  }

  /**
   * Catches up with the grid's edits, repairing only what they changed.
   *
   * With `work` it examines about that many cells, and says whether the update has ended. Until then
   * the field gives its earlier answers.
   */
  update(options: { work?: number } = {}): boolean {
    check.knownKeys("update", options, ["work"]);
    const grid = partsOf(this.#grid).handle.raw;
    const { work } = options;
    if (work !== undefined) return this.#handle.growing((raw) => raw.updateBy(grid, check.work(work)));
    this.#handle.growing((raw) => raw.update(grid));
    return true;
  }

  /** Frees its memory now. The garbage collector otherwise does, between one task and the next. */
  free(): void {
    this.#handle.free();
  }

  #position(index: number): Position | null {
    return index < 0 ? null : positionAt(index, this.#grid);
  }
}
