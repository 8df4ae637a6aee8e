/** Keeps across reloads what is no part of a map: the zoom, the tool with its options, and what is unfolded. */

import type { Camera, Framing } from "./camera.js";
import { choose, chosen, element, input } from "./dom.js";
import { isPanelOpen, showPanel } from "./panel.js";
import { onLeaving, store, stored } from "./storage.js";

const RADIOS = ["tool", "group"];
const NUMBERS = ["brush", "jump-cost"];
const FOLDS = ["contest", "keyboard"];

interface View {
  framing: Framing | null;
  values: Record<string, string>;
  isTwoWay: boolean;
  isPanelOpen: boolean;
  unfolded: string[];
}

/** `measure` has the camera take the board's size, which the panel changes. */
export function keepView(camera: Camera, measure: () => void): void {
  const fold = (id: string): HTMLDetailsElement => element(id);
  onLeaving(() => {
    const view: View = {
      framing: camera.framing,
      values: Object.fromEntries([
        ...RADIOS.map((name) => [name, chosen(name)]),
        ...NUMBERS.map((id) => [id, input(id).value]),
      ]),
      isTwoWay: input("two-way").checked,
      isPanelOpen: isPanelOpen(),
      unfolded: FOLDS.filter((id) => fold(id).open),
    };
    store("view", () => [JSON.stringify(view)]);
  });
  try {
    const view = JSON.parse(stored("view")) as View;
    for (const name of RADIOS) choose(name, view.values[name] ?? chosen(name));
    for (const id of NUMBERS) input(id).value = view.values[id] ?? input(id).value;
    for (const id of FOLDS) fold(id).open = view.unfolded.includes(id);
    input("two-way").checked = view.isTwoWay;
    showPanel(view.isPanelOpen);
    measure();
    if (view.framing) camera.frame(view.framing);
  } catch {
    // None is stored, or none that can be read, and the usual view serves.
  }
}
