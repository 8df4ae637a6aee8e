/** The route between the ends, kept current a slice a frame, so that a long search never holds up a drag. */

import type { Path, PathJob, PathOptions, Reason } from "gridhop";
import { showNoRoute, showRoute } from "./answer.js";
import type { Editor } from "./editor.js";
import { type Scene, walker } from "./scene.js";
import { SLICE_WORK, type Slices, workUntil } from "./slices.js";

/** Browsers blur their clocks and compile code when it first runs, so a search this short is timed again. */
const FEW_SLICES = 4;

export class Route {
  /** Where the goal is cut off, the way to the nearest cell. It lags behind the map while work is under way. */
  path: Path | null = null;
  readonly #editor: Editor;
  #search: Slices | undefined;
  #isStale = true;

  constructor(editor: Editor) {
    this.#editor = editor;
    editor.listen((change) => {
      if (change === "history") return;
      this.#isStale = true;
      if (change === "map" || change === "ends") return;
      this.#search?.return();
      this.#search = undefined;
      if (change === "scene") this.path = null;
    });
  }

  get isBusy(): boolean {
    return this.#isStale || this.#search !== undefined;
  }

  /** A search runs to its end though the map is edited, so that a long drag still gets routes. */
  advance(until: number): void {
    if (!this.#search && this.#isStale) {
      this.#isStale = false;
      this.#search = this.#slices();
    }
    if (this.#search && workUntil(this.#search, until)) this.#search = undefined;
  }

  *#slices(): Slices {
    const { settings } = this.#editor;
    const scene = { ...this.#editor.scene };
    const { grid, starts, goals } = scene;
    const options = { ...walker(settings), ...(settings.waypoints && { waypoints: true }) };
    const { path, milliseconds, slices } = yield* timed(grid.startPath(starts, goals, options));
    if (path) {
      this.path = path;
      showRoute(scene, options, path, slices <= FEW_SLICES ? retimed(scene, options) : milliseconds);
      return;
    }
    showNoRoute(scene, options, reasonFor(scene, options));
    if (this.path?.status === "found") this.path = null;
    this.path = (yield* timed(grid.startPath(starts, goals, { ...options, closest: true }))).path;
  }
}

function* timed(job: PathJob): Slices<{ path: Path | null; milliseconds: number; slices: number }> {
  try {
    for (let [milliseconds, slices] = [0, 1]; ; slices++) {
      const began = performance.now();
      const path = job.advance(SLICE_WORK) ? job.result() : undefined;
      milliseconds += performance.now() - began;
      if (path !== undefined) return { path, milliseconds, slices };
      yield;
    }
  } finally {
    job.free();
  }
}

/** The best of three rounds of a millisecond, as any one may be interrupted. */
function retimed({ grid, starts, goals }: Scene, options: PathOptions): number {
  const round = (): number => {
    const began = performance.now();
    for (let runs = 1; ; runs++) {
      grid.path(starts, goals, options);
      const elapsed = performance.now() - began;
      if (elapsed >= 1 || runs === 1000) return elapsed / runs;
    }
  };
  return Math.min(round(), round(), round());
}

/** A job gives no reason. A search that may spend nothing tells at once whether an end is a wall. */
function reasonFor({ grid, starts, goals }: Scene, options: PathOptions): Reason {
  const { reason } = grid.outcome(starts, goals, { ...options, maxCost: 0 });
  return reason === "start-is-wall" || reason === "goal-is-wall" ? reason : "unreachable";
}
