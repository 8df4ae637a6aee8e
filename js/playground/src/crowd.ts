/** Walkers who each ask the one field for their next cell. */

import type { Field, Position } from "gridhop";
import type { Camera } from "./camera.js";
import type { Editor } from "./editor.js";
import { indexOf } from "./scene.js";
import { WALL } from "./terrain.js";

export interface Walker {
  from: Position;
  to: Position;
  /** How much of the step is done. */
  progress: number;
  /** Of the step's time, in seconds. */
  duration: number;
  /** Each keeps to its own side of the lane and its own pace, so that they do not merge. */
  offset: [number, number];
  pace: number;
  age: number;
}

const MOST_WALKERS = 1500;
const MOST_NEWCOMERS = 150;

export class Crowd {
  walkers: Walker[] = [];
  readonly #editor: Editor;
  readonly #camera: Camera;

  constructor(editor: Editor, camera: Camera) {
    this.#editor = editor;
    this.#camera = camera;
    editor.listen((change) => {
      if (change === "scene" || !editor.settings.crowd) this.walkers = [];
    });
  }

  /** The crowd lives in the part of the map that is in view, so it is as thick and as quick at any zoom. */
  advance(field: Field, seconds: number): void {
    const { left, top, right, bottom } = this.#camera.range();
    const [across, down] = [right - left + 1, bottom - top + 1];
    const wanted = Math.min(Math.ceil((across * down) / 4), MOST_WALKERS);
    const speed = 3 + Math.sqrt(across * down) / 25;
    const among = (count: number): number => Math.floor(Math.random() * count);
    for (let tries = Math.min(wanted - this.walkers.length, MOST_NEWCOMERS); tries > 0; tries--) {
      const cell = [left + among(across), top + among(down), among(this.#editor.scene.grid.floors)] as const;
      if (field.cost(cell) < Infinity) this.walkers.push(newcomer(cell));
    }
    const isInView = ({ to: [x, y] }: Walker): boolean => x >= left && x <= right && y >= top && y <= bottom;
    this.walkers = this.walkers.filter((walker) => this.#walk(walker, field, seconds, speed) && isInView(walker));
    this.walkers.length = Math.min(this.walkers.length, wanted);
  }

  /** Says whether the walker is still on its way. */
  #walk(walker: Walker, field: Field, seconds: number, cellsPerSecond: number): boolean {
    const { grid } = this.#editor.scene;
    const isWall = (cell: Position): boolean => this.#editor.shades[indexOf(grid, cell)] === WALL;
    walker.age += seconds;
    walker.progress += seconds / walker.duration;
    while (walker.progress >= 1) {
      const spare = (walker.progress - 1) * walker.duration;
      const here = walker.to;
      const left = field.cost(here);
      const next = field.next(here);
      if (isWall(here) || (left === 0 && next === null)) return false;
      // The field may be a few frames old, or have no way from here.
      const to = next && !isWall(next) ? next : here;
      const length = Math.hypot(to[0] - here[0], to[1] - here[1]);
      const isJump = length > 2.5 || (to[2] ?? 0) !== (here[2] ?? 0);
      const effort =
        to === here || isJump ? 1 : Math.min(Math.max(Math.sqrt((left - field.cost(to)) / length), 0.6), 3);
      walker.duration = ((isJump ? 1 : length || 1) * effort) / (walker.pace * cellsPerSecond);
      Object.assign(walker, { from: isJump ? to : here, to, progress: spare / walker.duration });
    }
    return true;
  }
}

function newcomer(cell: Position): Walker {
  const aside = (): number => (Math.random() - 0.5) * 0.56;
  const pace = 0.8 + 0.4 * Math.random();
  return { from: cell, to: cell, progress: 1, duration: 1, offset: [aside(), aside()], pace, age: 0 };
}
