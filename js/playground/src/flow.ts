/** The field to the goals, kept current a slice a frame, for the heat map and the crowd. */

import type { Field } from "gridhop";
import type { Editor } from "./editor.js";
import { walker } from "./scene.js";
import { SLICE_WORK, type Slices, workUntil } from "./slices.js";
import { HEAT_BANDS } from "./terrain.js";

const SLICE_CELLS = 1 << 16;

export class Flow {
  /** It lags behind the map while work is under way. */
  field: Field | undefined;
  /** For each cell, 1 more than its band of the heat map, or 0 with no route. A change makes a new array. */
  heat: Uint8Array | undefined;
  mostCost = 0;
  readonly #editor: Editor;
  #work: Slices | undefined;
  #costs: Float64Array | undefined;
  /** What the field answers, on the present grid. */
  #question = "";
  #isEdited = false;

  constructor(editor: Editor) {
    this.#editor = editor;
    const sizeOf = ({ scene: { grid } }: Editor): string => `${grid.width} ${grid.height} ${grid.floors}`;
    let size = sizeOf(editor);
    editor.listen((change) => {
      if (change === "map") this.#isEdited = true;
      if (!editor.settings.heat) this.heat = undefined;
      // On a map of the same size, the old field serves until the new one is ready.
      if (size !== sizeOf(editor) || !this.#isWanted) this.#drop();
      else if (change === "scene") this.#abandonWork();
      size = sizeOf(editor);
    });
  }

  get isBusy(): boolean {
    if (!this.#isWanted) return false;
    const lacksHeat = this.#editor.settings.heat && !this.heat;
    return this.#work !== undefined || this.#isEdited || this.#question !== this.#asked() || lacksHeat;
  }

  get #isWanted(): boolean {
    return this.#editor.settings.heat || this.#editor.settings.crowd;
  }

  /** Work runs to its end though the map is edited, so that a long drag still gets fields. */
  advance(until: number): void {
    if (!this.isBusy) return;
    this.#work ??= this.#slices();
    if (workUntil(this.#work, until)) this.#work = undefined;
  }

  #asked(): string {
    return JSON.stringify([this.#editor.scene.goals, walker(this.#editor.settings)]);
  }

  *#slices(): Slices {
    const { scene, settings } = this.#editor;
    // Both a job and an update answer for the map as it is at their first slice.
    this.#isEdited = false;
    if (this.field && this.#question === this.#asked()) {
      while (!this.field.update({ work: SLICE_WORK })) yield;
    } else {
      this.#question = this.#asked();
      const job = scene.grid.startFieldTo(scene.goals, walker(settings));
      try {
        while (!job.advance(SLICE_WORK)) yield;
        this.field?.free();
        this.field = job.result();
      } finally {
        job.free();
      }
    }
    if (this.#editor.settings.heat) yield* this.#measureHeat(this.field);
  }

  *#measureHeat(field: Field): Slices {
    yield;
    const costs = field.costs(this.#costs);
    this.#costs = costs;
    let most = 0;
    for (let first = 0; first < costs.length; first += SLICE_CELLS) {
      yield;
      most = Math.max(most, dearest(costs.subarray(first, first + SLICE_CELLS)));
    }
    const heat = new Uint8Array(costs.length);
    for (let first = 0; first < costs.length; first += SLICE_CELLS) {
      yield;
      writeBands(costs.subarray(first, first + SLICE_CELLS), most, heat.subarray(first));
    }
    if (this.#editor.settings.heat) [this.heat, this.mostCost] = [heat, most];
  }

  #abandonWork(): void {
    this.#work?.return();
    this.#work = undefined;
    this.#question = "";
  }

  #drop(): void {
    this.#abandonWork();
    this.field?.free();
    this.field = this.#costs = this.heat = undefined;
  }
}

function dearest(costs: Float64Array): number {
  let most = 0;
  for (let at = 0; at < costs.length; at++) {
    const cost = costs[at] as number;
    if (cost > most && cost < Infinity) most = cost;
  }
  return most;
}

function writeBands(costs: Float64Array, most: number, bands: Uint8Array): void {
  const bandsPerCost = (HEAT_BANDS - 0.001) / (most || 1);
  for (let at = 0; at < costs.length; at++) {
    const cost = costs[at] as number;
    bands[at] = cost < Infinity ? 1 + cost * bandsPerCost : 0;
  }
}
