/** The steps that Undo and Redo go between. A grid's clone costs nothing, so each step keeps a whole scene. */

import type { Edit } from "./edit.js";
import { copyOf, type Scene } from "./scene.js";

const MOST_STEPS = 250;
/** Old steps go many at a time, as the first step is stored as a whole map, which takes a while. */
const STEPS_DROPPED = 50;

export interface Step {
  /** After a reload it is made when first asked for. Nothing may change it. */
  scene(): Scene;
  /** How it differs from the step before, unless it is another map. */
  edit?: Edit;
}

export class History {
  readonly steps: Step[];
  /** The step that is shown. */
  at: number;

  constructor(steps: Step[], at = 0) {
    this.steps = steps;
    this.at = at;
  }

  static of(scene: Scene): History {
    return new History([{ scene: () => scene }]);
  }

  get canUndo(): boolean {
    return this.at > 0;
  }

  get canRedo(): boolean {
    return this.at < this.steps.length - 1;
  }

  add(scene: Scene, edit?: Edit): void {
    const kept = copyOf(scene);
    this.steps.splice(this.at + 1, Infinity, { scene: () => kept, ...(edit && { edit }) });
    if (this.steps.length > MOST_STEPS) this.steps.splice(0, STEPS_DROPPED);
    this.at = this.steps.length - 1;
  }

  /** Gives a copy of that step's scene to edit. */
  goTo(at: number): Scene {
    const scene = copyOf((this.steps[at] as Step).scene());
    this.at = at;
    return scene;
  }
}
