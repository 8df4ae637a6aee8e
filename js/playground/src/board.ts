/** The map on the screen. A frame is drawn only when something has changed, and redoes only that. */

import { type Box, Camera, type Range } from "./camera.js";
import { Crowd } from "./crowd.js";
import { element, numberText, setText } from "./dom.js";
import { drawGround } from "./draw/ground.js";
import { Marks } from "./draw/marks.js";
import type { Editor } from "./editor.js";
import { Flow } from "./flow.js";
import { followKeys } from "./keyboard.js";
import { Layout } from "./layout.js";
import { followPointers } from "./pointer.js";
import { Route } from "./route.js";
import { isSame, pricing } from "./scene.js";
import { TERRAINS, terrainShade } from "./terrain.js";
import { Tools } from "./tools.js";
import { keepView } from "./view.js";

/** What searches may take of a frame, and the route of that if the field waits too. */
const SEARCH_MS = 7;
const ROUTE_MS = 3;

export class Board {
  readonly #editor: Editor;
  readonly #camera: Camera;
  readonly #tools: Tools;
  readonly #route: Route;
  readonly #flow: Flow;
  readonly #crowd: Crowd;
  #isGroundStale = true;
  /** The cells that have been painted since the ground was drawn. */
  #painted: Range[] = [];
  #drawnHeat: Uint8Array | undefined;
  #isFrameDue = false;
  #lastFrame = 0;

  constructor(editor: Editor) {
    this.#editor = editor;
    this.#route = new Route(editor);
    this.#flow = new Flow(editor);
    this.#camera = new Camera(new Layout(editor.scene.grid), () => {
      this.#isGroundStale = true;
      this.#askForFrame();
    });
    this.#crowd = new Crowd(editor, this.#camera);
    editor.listen((change, painted) => {
      if (change === "scene") this.#camera.show(new Layout(editor.scene.grid));
      if (painted) this.#painted.push(painted);
      this.#isGroundStale ||= change === "scene" || change === "settings";
      this.#askForFrame();
    });
    const board = element("board");
    const resize = (): void => this.#camera.resize(board.clientWidth || 1, board.clientHeight || 1);
    resize();
    keepView(this.#camera, resize);
    new ResizeObserver(resize).observe(board);
    document.fonts.ready.then(() => this.#askForFrame());
    this.#tools = new Tools(editor, () => this.#askForFrame());
    followPointers(editor, this.#camera, this.#tools);
    followKeys(editor, this.#camera, this.#tools);
  }

  #askForFrame(): void {
    if (!this.#isFrameDue) requestAnimationFrame((now) => this.#frame(now));
    this.#isFrameDue = true;
  }

  #frame(now: number): void {
    const [editor, camera, route, flow] = [this.#editor, this.#camera, this.#route, this.#flow];
    this.#isFrameDue = false;
    // A new heat map is drawn in the frame after it was made, in place of the field's share.
    const hasNewHeat = flow.heat !== this.#drawnHeat;
    if (this.#isGroundStale || hasNewHeat) this.#drawGround([camera.screen]);
    else if (this.#painted.length > 0) this.#drawGround(this.#painted.map((range) => camera.boxAround(range)));
    const began = performance.now();
    route.advance(began + (flow.isBusy || hasNewHeat ? ROUTE_MS : SEARCH_MS));
    if (!hasNewHeat) flow.advance(began + SEARCH_MS);
    if (editor.settings.crowd && flow.field)
      this.#crowd.advance(flow.field, Math.min((now - this.#lastFrame) / 1000, 0.1));
    this.#lastFrame = now;
    new Marks(element("marks"), camera, editor).draw(route.path, this.#crowd.walkers, this.#tools);
    setText("cell", this.#cursorText());
    const isBusy = route.isBusy || flow.isBusy || flow.heat !== this.#drawnHeat;
    element("board").ariaBusy = String(isBusy);
    if (editor.settings.crowd || isBusy) this.#askForFrame();
  }

  #drawGround(parts: Box[]): void {
    const { scene, settings, shades, closedMasks } = this.#editor;
    const { heat, mostCost } = this.#flow;
    const area = scene.grid.width * scene.grid.height;
    const onFloor = (all: Uint8Array): Uint8Array => all.subarray(settings.floor * area, (settings.floor + 1) * area);
    const floor = { shades: onFloor(shades), closedMasks: onFloor(closedMasks), heat: heat && onFloor(heat) };
    for (const part of parts) drawGround(element("ground"), this.#camera, floor, part);
    setText("heat-most", numberText(mostCost > 100 ? Math.round(mostCost) : mostCost));
    // The tests find cells by this.
    const { x, y, scale } = this.#camera;
    element("board").dataset.camera = `${x} ${y} ${scale}`;
    [this.#isGroundStale, this.#painted, this.#drawnHeat] = [false, [], heat];
  }

  #cursorText(): string {
    const { scene, settings, portals } = this.#editor;
    if (!this.#tools.cursor) return "";
    const cell = [...this.#tools.cursor, settings.floor] as const;
    const cost = pricing(scene.grid, settings.unit)(cell);
    const toGoal = this.#flow.field?.cost(cell) ?? Infinity;
    const portal = portals.find(({ cells }) => cells.some((other) => isSame(other, cell)));
    const facts = [
      this.#tools.cursor.join(", "),
      TERRAINS[terrainShade(cost)]?.name,
      cost < Infinity && `cost ${numberText(cost)}`,
      portal && `${portal.kind === "group" ? "teleport" : "link"} ${portal.name?.slice(0, 40) ?? ""}`.trim(),
      portal && `jump ${numberText(portal.cost)}`,
      toGoal < Infinity && `${numberText(toGoal)} to the goal`,
    ];
    return facts.filter(Boolean).join(" · ");
  }
}
