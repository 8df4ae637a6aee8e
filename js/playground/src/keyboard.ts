/** Keys for the whole page, and the cursor by which the map is edited without a pointer. */

import type { Camera } from "./camera.js";
import { choose, element, radios } from "./dom.js";
import type { Editor } from "./editor.js";
import type { Point } from "./layout.js";
import type { Tools } from "./tools.js";

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOM_STEP = 1.6;

export function followKeys(editor: Editor, camera: Camera, tools: Tools): void {
  const board = element("board");
  // It outlasts the tools' cursor, which an undo or the mouse may take away.
  let last: Point | undefined;

  function cursor(): Point {
    const [x = 0, y = 0] = editor.scene.starts[0] ?? [];
    return camera.layout.clamped(tools.cursor ?? last ?? [x, y]);
  }

  function pointAt(cell: Point): void {
    last = cell;
    tools.point(cell);
    camera.reveal(cell);
  }

  function putEnd(ends: "starts" | "goals"): void {
    editor.begin();
    editor.moveEnd(ends, 0, [...cursor(), editor.settings.floor]);
    editor.finish();
  }

  board.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) {
      const [[x, y], stride] = [cursor(), event.shiftKey ? 10 : 1];
      pointAt(camera.layout.clamped([x + arrow[0] * stride, y + arrow[1] * stride]));
      tools.drag(cursor());
    } else if (event.key === " " || event.key === "Enter") {
      pointAt(cursor());
      if (!event.repeat) tools.press(cursor());
    } else if (event.key.toLowerCase() === "s") putEnd("starts");
    else if (event.key.toLowerCase() === "g") putEnd("goals");
    else return;
    event.preventDefault();
  });
  board.addEventListener("keyup", (event) => {
    if (event.key === " " || event.key === "Enter") tools.release();
  });
  board.addEventListener("focus", () => {
    if (board.matches(":focus-visible")) pointAt(cursor());
    element("cell").ariaLive = "polite";
  });
  board.addEventListener("blur", () => {
    tools.release();
    tools.point(undefined);
    element("cell").ariaLive = "off";
  });

  /** The keys zoom towards the cursor, which would otherwise leave the screen. */
  function zoom(factor: number): void {
    camera.zoom(factor, tools.cursor && camera.toScreen(camera.layout.centre(...tools.cursor)));
  }

  const zooms: Record<string, () => void> = {
    "+": () => zoom(ZOOM_STEP),
    "-": () => zoom(1 / ZOOM_STEP),
    "0": () => camera.fit(),
  };
  for (const [id, key] of Object.entries({ "zoom-in": "+", "zoom-out": "-", "zoom-fit": "0" })) {
    element(id).addEventListener("click", () => zooms[key]?.());
  }

  document.addEventListener("keydown", (event) => {
    if ((event.target as Element).closest('textarea, input[type="number"], dialog')) return;
    const key = event.key.toLowerCase();
    const tool = radios("tool")[Number(key) - 1];
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      if (key === "y" || event.shiftKey) editor.redo();
      else editor.undo();
    } else if (key === "escape") tools.cancel();
    else if (tool && !event.altKey) {
      choose("tool", tool.value);
      tools.showOptions();
    } else zooms[key === "=" ? "+" : key]?.();
  });
}
