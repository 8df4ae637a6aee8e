/** Shows the route's cost and time, or why there is none. */

import type { Path, PathOptions, Reason } from "gridhop";
import { element, numberText, setText, withText } from "./dom.js";
import type { Scene } from "./scene.js";

let speaking = 0;

export function showRoute(scene: Scene, options: PathOptions, path: Path, milliseconds: number): void {
  element("figures").hidden = false;
  element("reason").hidden = true;
  showFigures(path, milliseconds);
  showCode(scene, options, path);
}

export function showNoRoute(scene: Scene, options: PathOptions, reason: Reason): void {
  element("figures").hidden = true;
  element("reason").hidden = false;
  const why = explained(reason, options.size ?? 1);
  element("reason").replaceChildren(withText("strong", "No route"), ` ${why}`);
  say(`No route. ${why}`);
  showCode(scene, options, null);
}

function showFigures({ cost, cells, jumps }: Path, milliseconds: number): void {
  setText("cost", numberText(cost));
  setText("time", milliseconds < 1 ? `${Math.ceil(milliseconds * 1000)} µs` : `${milliseconds.toFixed(1)} ms`);
  setText("steps", numberText(cells.length - 1 - jumps.length));
  setText("jumps", numberText(jumps.length));
  say(`The route costs ${numberText(cost)}.`);
}

function explained(reason: Reason, size: number): string {
  if (reason === "start-is-wall" || reason === "goal-is-wall") {
    const end = reason === "start-is-wall" ? "start" : "goal";
    if (size > 1) return `A ${size} × ${size} unit does not fit at the ${end}. Drag the ${end} into the open.`;
    return `The ${end} is on a wall. Drag it off, or erase the wall.`;
  }
  if (size > 1) return `No gap is wide enough for a ${size} × ${size} unit. Erase a wall, or shrink the unit.`;
  return "The goal is cut off from the start. Erase a wall, or add a teleport.";
}

function showCode({ grid, starts, goals }: Scene, options: PathOptions, path: Path | null): void {
  const ends = (cells: typeof starts): string => {
    const listed = cells.slice(0, 3).map((cell) => `[${cell.slice(0, grid.floors > 1 ? 3 : 2).join(", ")}]`);
    return cells.length === 1 ? listed.join() : `[${listed.join(", ")}${cells.length > 3 ? ", …" : ""}]`;
  };
  const entries = Object.entries(options).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
  const last = entries.length > 0 ? `, {\n  ${entries.join(", ")}\n}` : "";
  const result = path ? `${last ? "" : "\n  "}.cost // ${Number(path.cost.toPrecision(12))}` : "\n// null";
  setText("code", `grid.path(${ends(starts)}, ${ends(goals)}${last})${result}`);
}

/** For screen readers, once a drag has come to rest. */
function say(text: string): void {
  clearTimeout(speaking);
  speaking = window.setTimeout(() => setText("spoken", text), 500);
}
