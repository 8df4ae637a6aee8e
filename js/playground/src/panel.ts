/** The controls for rules, units and what is shown, kept in step with the editor. */

import type { Rules } from "gridhop";
import { choose, chosen, element, input, setText, withText } from "./dom.js";
import type { Editor } from "./editor.js";
import { complain } from "./notice.js";
import { isHex } from "./scene.js";
import { css, HEAT } from "./terrain.js";

const SWITCHES = ["waypoints", "heat", "crowd"] as const;

export function isPanelOpen(): boolean {
  return element("options").ariaExpanded === "true";
}

export function showPanel(isOpen: boolean): void {
  element("options").ariaExpanded = String(isOpen);
}

export function connectPanel(editor: Editor): void {
  const units = element<HTMLSelectElement>("unit");

  function showScene(): void {
    const { grid, name } = editor.scene;
    const { moves, corners } = grid.rules;
    choose("moves", isHex(grid) ? "hex" : String(moves));
    choose("corners", corners);
    element<HTMLFieldSetElement>("corners").disabled = moves !== 8;
    input("size").disabled = isHex(grid);
    input("floor").max = String(grid.floors - 1);
    element("floor-row").hidden = grid.floors === 1;
    units.replaceChildren(
      withText("option", "None"),
      ...[...grid.units().keys()].map((unit) => withText("option", unit)),
    );
    element("unit-row").hidden = units.length === 1;
    setText("map-name", name);
    element<HTMLSelectElement>("examples").value = "";
  }

  function showSettings(): void {
    const { settings, scene } = editor;
    units.selectedIndex = settings.unit === null ? 0 : 1 + [...scene.grid.units().keys()].indexOf(settings.unit);
    input("size").valueAsNumber = settings.size;
    setText("size-text", `${settings.size} × ${settings.size}`);
    input("floor").valueAsNumber = settings.floor;
    setText("floor-text", String(settings.floor));
    for (const name of SWITCHES) input(name).checked = settings[name];
    element("heat-key").hidden = !settings.heat;
    element<HTMLButtonElement>("undo").disabled = !editor.history.canUndo;
    element<HTMLButtonElement>("redo").disabled = !editor.history.canRedo;
  }

  function setRules(rules: Partial<Rules>): void {
    try {
      editor.setRules(rules);
    } catch (error) {
      complain("This map cannot have that rule.", error);
      showScene();
      showSettings();
    }
  }

  element("moves").addEventListener("change", () => {
    setRules({ moves: chosen("moves") === "hex" ? "hex-odd-r" : (Number(chosen("moves")) as 4 | 8) });
  });
  element("corners").addEventListener("change", () => setRules({ corners: chosen("corners") as Rules["corners"] }));
  units.addEventListener("change", () => {
    const [unit = null, { size } = { size: 1 }] = [...editor.scene.grid.units()][units.selectedIndex - 1] ?? [];
    editor.set({ unit, size });
  });
  for (const name of ["size", "floor"]) {
    input(name).addEventListener("input", () => editor.set({ [name]: input(name).valueAsNumber }));
  }
  for (const name of SWITCHES)
    input(name).addEventListener("change", () => editor.set({ [name]: input(name).checked }));
  element("undo").addEventListener("click", () => editor.undo());
  element("redo").addEventListener("click", () => editor.redo());
  element("options").addEventListener("click", () => showPanel(!isPanelOpen()));
  element("heat-ramp").style.background =
    `linear-gradient(to right, ${HEAT.filter((_, band) => band % 2 === 0).map(css)})`;

  editor.listen((change) => {
    if (change === "scene") showScene();
    if (change !== "map" && change !== "ends") showSettings();
  });
  showScene();
  showSettings();
}
