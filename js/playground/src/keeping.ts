/** Keeps the history across reloads: each map that was opened as a whole, and the steps after it as edits. */

import { type Edit, edited } from "./edit.js";
import { Editor } from "./editor.js";
import { History, type Step } from "./history.js";
import { complain } from "./notice.js";
import { pack, unpack } from "./packing.js";
import type { Scene, Settings } from "./scene.js";
import { onLeaving, store } from "./storage.js";

const QUIET_MS = 700;

interface Kept {
  steps: (string | Edit)[];
  at: number;
  settings: Settings;
}

const packedMaps = new WeakMap<Step, string>();

export function restoredEditor(text: string): Editor {
  const kept = JSON.parse(text) as Kept;
  const steps: Step[] = [];
  for (const entry of kept.steps) {
    const before = steps.at(-1) as Step;
    let scene: Scene | undefined;
    if (typeof entry === "string") {
      const step = { scene: () => (scene ??= unpack(entry).scene) };
      packedMaps.set(step, entry);
      steps.push(step);
    } else steps.push({ scene: () => (scene ??= edited(before.scene(), entry)), edit: entry });
  }
  return new Editor(new History(steps, kept.at), kept.settings);
}

/** Stores when the user pauses, as a large map that is new takes a few frames, and when the page goes. */
export function keepStored(editor: Editor, isEdited: boolean): void {
  let isDirty = isEdited;
  let hasWarned = false;
  let timer = 0;
  const flush = (): void => {
    if (!isDirty) return;
    isDirty = false;
    const hasRoom = store("history", () => offers(editor));
    if (!hasRoom && !hasWarned) {
      complain("This map may be lost when you leave.", "The browser's storage is full or blocked. Save it as a file.");
    }
    hasWarned = !hasRoom;
  };
  const postpone = (): void => {
    clearTimeout(timer);
    if (isDirty) timer = window.setTimeout(() => (editor.isInGesture ? postpone() : flush()), QUIET_MS);
  };
  editor.listen(() => {
    isDirty = true;
    postpone();
  });
  for (const type of ["pointermove", "wheel"]) addEventListener(type, postpone, { passive: true });
  onLeaving(() => {
    editor.finish();
    flush();
  });
  postpone();
}

/** The whole history; then, for where room is short, ever fewer of its maps; and last the present step alone. */
function* offers({ history: { steps, at }, settings }: Editor): Generator<string> {
  const textOf = (first: number, end: number): string => {
    const entries = steps.slice(first, end).map((step, place) => (place > 0 && step.edit) || packedMap(step));
    return JSON.stringify({ steps: entries, at: at - first, settings } satisfies Kept);
  };
  for (let first = 0; first <= at; first++) {
    if (first === 0 || !steps[first]?.edit) yield textOf(first, steps.length);
  }
  yield textOf(at, at + 1);
}

function packedMap(step: Step): string {
  const packed = packedMaps.get(step) ?? pack(step.scene(), {}, 1);
  packedMaps.set(step, packed);
  return packed;
}
