/** Draws what lies on the cells: portals, the route, the crowd, the ends and the cursor. */

import type { Path, Portal, Position } from "gridhop";
import type { Camera } from "../camera.js";
import type { Walker } from "../crowd.js";
import type { Editor } from "../editor.js";
import type { Layout, Point } from "../layout.js";
import { isSame } from "../scene.js";
import { groupColour } from "../terrain.js";
import type { Tools } from "../tools.js";

const INK = "#232a3b";
const ROUTE = "#ee4423";
const LINK = "#0c7f94";
/** More would hide the map and slow every frame. */
const MOST_MARKS = 1500;

/** The middle of the cells that a unit covers. */
export function middleOf(layout: Layout, [x, y]: Position, size = 1): Point {
  const [middleX, middleY] = layout.centre(x, y);
  return [middleX + (size - 1) / 2, middleY + (size - 1) / 2];
}

/** In cells. The ends stay large enough to take hold of. */
export function markerRadius({ scale }: Camera): number {
  return Math.max(Math.min(0.62, 22 / scale), 12 / scale);
}

export class Marks {
  readonly #pen: CanvasRenderingContext2D;
  readonly #camera: Camera;
  readonly #editor: Editor;
  /** One pixel, in cells. */
  readonly #pixel: number;

  constructor(canvas: HTMLCanvasElement, camera: Camera, editor: Editor) {
    this.#pen = camera.prepare(canvas);
    this.#camera = camera;
    this.#editor = editor;
    this.#pixel = 1 / camera.scale;
  }

  draw(path: Path | null, walkers: Walker[], tools: Tools): void {
    const { portals, scene } = this.#editor;
    for (const link of portals.filter(({ kind }) => kind !== "group").slice(0, MOST_MARKS)) this.#link(link);
    // From afar the crowd runs together into lines, which would hide the route.
    const isFar = this.#camera.scale < 6;
    if (isFar) this.#specks(walkers);
    if (path) this.#route(path);
    const pads = portals.flatMap(({ kind, cells, name }) =>
      kind === "group" ? cells.filter((cell) => this.#isSeen(cell)).map((cell) => ({ cell, name })) : [],
    );
    for (const { cell, name } of pads.slice(0, MOST_MARKS)) this.#pad(cell, name);
    if (!isFar) this.#crowd(walkers);
    for (const start of scene.starts.slice(0, MOST_MARKS)) this.#end(start, "S", INK);
    for (const goal of scene.goals.slice(0, MOST_MARKS)) this.#end(goal, "G", ROUTE);
    this.#cursor(tools);
  }

  #isHere(cell: Position): boolean {
    return (cell[2] ?? 0) === this.#editor.settings.floor;
  }

  #isSeen(cell: Position): boolean {
    const [x, y] = this.#camera.toScreen(this.#middle(cell));
    return this.#isHere(cell) && x > -60 && y > -60 && x < this.#camera.width + 60 && y < this.#camera.height + 60;
  }

  #middle(cell: Position, size = 1): Point {
    return middleOf(this.#camera.layout, cell, size);
  }

  /** So many cells, but within these numbers of pixels. */
  #length(cells: number, least: number, most = Infinity): number {
    return Math.min(Math.max(cells, least * this.#pixel), most * this.#pixel);
  }

  #stroke(path: Path2D, colour: string, width: number, dashes: number[] = []): void {
    Object.assign(this.#pen, { strokeStyle: colour, lineWidth: width });
    this.#pen.setLineDash(dashes.map((dash) => dash * width));
    this.#pen.stroke(path);
  }

  #disc([x, y]: Point, radius: number, colour: string, rim?: string): void {
    const path = new Path2D();
    path.arc(x, y, radius, 0, 2 * Math.PI);
    this.#pen.fillStyle = colour;
    this.#pen.fill(path);
    if (rim) this.#stroke(path, rim, Math.max(radius / 5, 1.8 * this.#pixel));
  }

  #letter([x, y]: Point, letter: string, height: number): void {
    const pen = this.#pen;
    pen.save();
    pen.translate(x, y);
    // Fonts of less than a pixel are drawn badly, however much they are then enlarged.
    pen.scale(height / 20, height / 20);
    Object.assign(pen, { font: "700 20px Inter, sans-serif", textAlign: "center", fillStyle: "#fff" });
    pen.fillText(letter, 0, letter === letter.toUpperCase() ? 7.2 : 6);
    pen.restore();
  }

  /** A hop: it bows upwards. Gives the angle at which it leaves each end. */
  #arc(path: Path2D, from: Point, to: Point): [number, number] {
    const [across, down] = [to[0] - from[0], to[1] - from[1]];
    const bow = across >= 0 ? 0.26 : -0.26;
    const peak: Point = [from[0] + across / 2 + down * bow, from[1] + down / 2 - across * bow];
    path.moveTo(...from);
    path.quadraticCurveTo(...peak, ...to);
    return [Math.atan2(peak[1] - from[1], peak[0] - from[0]), Math.atan2(peak[1] - to[1], peak[0] - to[0])];
  }

  #link({ kind, cells }: Pick<Portal, "kind" | "cells">): void {
    const [from, to] = cells as [Position, Position];
    const width = this.#length(0.07, 1.5, 3);
    if (this.#isHere(from) && this.#isHere(to) && !isSame(from, to)) {
      const [curve, heads] = [new Path2D(), new Path2D()];
      const angles = this.#arc(curve, this.#middle(from), this.#middle(to));
      for (const end of kind === "two-way" ? [0, 1] : [1]) {
        const [[x, y], angle] = [this.#middle(cells[end] as Position), angles[end] as number];
        const [gap, barb] = [this.#length(0.32, 5), this.#length(0.34, 6, 14)];
        const tip: Point = [x + gap * Math.cos(angle), y + gap * Math.sin(angle)];
        for (const turn of [-0.55, 0.55]) {
          heads.moveTo(...tip);
          heads.lineTo(tip[0] + barb * Math.cos(angle + turn), tip[1] + barb * Math.sin(angle + turn));
        }
      }
      this.#stroke(curve, LINK, width, [2, 3]);
      this.#stroke(heads, LINK, width * 1.2);
    }
    if (this.#isHere(from)) this.#disc(this.#middle(from), this.#length(0.28, 4), LINK, "#fff");
    if (this.#isHere(to)) this.#disc(this.#middle(to), this.#length(0.2, 3), "#fff", LINK);
  }

  #pad(cell: Position, name: string | null): void {
    const [middle, radius, colour] = [this.#middle(cell), this.#length(0.5, 7, 22), groupColour(name)];
    this.#disc(middle, radius * 1.45, `${colour}2b`);
    this.#disc(middle, radius, colour, "#fff");
    this.#letter(middle, Array.from(name ?? "")[0] ?? "", radius * 1.25);
  }

  /** The steps between these cells, and apart from them the jumps. */
  #lines(cells: Position[], { jumps }: Path): { steps: Path2D; hops: Path2D } {
    const { size } = this.#editor.settings;
    const { width, height, rules } = this.#editor.scene.grid;
    const joined = (["x", "y"] as const).map((axis) => rules.wrap === axis || rules.wrap === "both");
    const landings = new Set(jumps.map(({ from, to }) => `${from} ${to}`));
    const takeOffs = new Set(jumps.map(({ from }) => from[1] * width + from[0]));
    const [steps, hops] = [new Path2D(), new Path2D()];
    // A long route is stroked in every frame, and most of its cells are no corner.
    const goesStraightOn = (at: number): boolean => {
      const [before, cell, after] = [cells[at - 1], cells[at], cells[at + 1]] as [Position, Position, Position?];
      if (!after || this.#camera.layout.isHex || !this.#isHere(after) || takeOffs.has(cell[1] * width + cell[0]))
        return false;
      return after[0] - cell[0] === cell[0] - before[0] && after[1] - cell[1] === cell[1] - before[1];
    };
    cells.forEach((cell, at) => {
      if (!this.#isHere(cell)) return;
      const [before, middle] = [cells[at - 1], this.#middle(cell, size)];
      if (!before || !this.#isHere(before)) {
        steps.moveTo(...middle);
        return;
      }
      const isJump = takeOffs.has(before[1] * width + before[0]) && landings.has(`${before} ${cell}`);
      const spans = (axis: 0 | 1, count: number): boolean =>
        count > 3 && Math.abs(cell[axis] - before[axis]) === count - 1;
      const wraps = (joined[0] && spans(0, width)) || (joined[1] && spans(1, height));
      if (isJump) this.#arc(hops, this.#middle(before, size), middle);
      if (isJump || wraps) steps.moveTo(...middle);
      else if (!goesStraightOn(at)) steps.lineTo(...middle);
    });
    return { steps, hops };
  }

  #route(path: Path): void {
    const { size } = this.#editor.settings;
    const width = this.#length(0.2, 3, 8);
    const { steps, hops } = this.#lines(path.cells, path);
    if (path.status === "closest") {
      this.#stroke(steps, `${INK}99`, width * 0.8, [0, 2]);
      this.#stroke(hops, `${INK}55`, width * 0.6, [0, 3]);
      return;
    }
    if (size > 1) this.#stroke(steps, `${ROUTE}24`, size);
    const hasWaypoints = path.waypoints.length > 0;
    if (hasWaypoints) this.#stroke(steps, `${ROUTE}55`, width / 2);
    const walked = hasWaypoints ? this.#lines(path.waypoints, path).steps : steps;
    this.#stroke(walked, "#ffffffe0", width + 4 * this.#pixel);
    this.#stroke(walked, ROUTE, width);
    this.#stroke(hops, "#ffffffb0", width + this.#pixel);
    this.#stroke(hops, ROUTE, width * 0.8, [0, 2]);
    for (const waypoint of path.waypoints.filter((cell) => this.#isSeen(cell))) {
      this.#disc(this.#middle(waypoint, size), width * 1.05, "#fff", ROUTE);
    }
  }

  #place({ from, to, progress, offset }: Walker): Point {
    const { size } = this.#editor.settings;
    const [a, b] = [this.#middle(from, size), this.#middle(to, size)];
    return [a[0] + (b[0] - a[0]) * progress + offset[0], a[1] + (b[1] - a[1]) * progress + offset[1]];
  }

  #specks(walkers: Walker[]): void {
    const side = 2.4 * this.#pixel;
    this.#pen.fillStyle = INK;
    for (const walker of walkers) {
      const [x, y] = this.#place(walker);
      if (this.#isHere(walker.to)) this.#pen.fillRect(x - side / 2, y - side / 2, side, side);
    }
  }

  /** Many small shapes are filled much sooner than one path of them all. */
  #crowd(walkers: Walker[]): void {
    const [pen, full] = [this.#pen, this.#length(0.17, 1.8, 9)];
    const here = walkers.filter(({ to }) => this.#isHere(to));
    for (const rim of this.#camera.scale > 16 ? [this.#pixel, 0] : [0]) {
      pen.fillStyle = rim > 0 ? "#fff" : INK;
      for (const walker of here) {
        pen.beginPath();
        pen.arc(...this.#place(walker), (full + rim) * Math.min(walker.age * 3, 1), 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  #end(cell: Position, letter: string, colour: string): void {
    if (!this.#isHere(cell)) return;
    const { size } = this.#editor.settings;
    const [middle, radius] = [this.#middle(cell, size), markerRadius(this.#camera)];
    if (size > 1) this.#box(cell[0], cell[1], size, colour);
    this.#disc([middle[0], middle[1] + 2 * this.#pixel], radius * 1.22, `${INK}2e`);
    this.#disc(middle, radius, colour, "#fff");
    this.#letter(middle, letter, radius * 1.15);
  }

  #box(x: number, y: number, side: number, colour: string): void {
    const { layout } = this.#camera;
    const path = new Path2D();
    if (layout.isHex && side === 1) layout.addHexagon(path, x, y);
    else {
      const [left, top] = layout.centre(x, y);
      path.roundRect(left - 0.5, top - 0.5, side * layout.pitch[0], side * layout.pitch[1], 0.18);
    }
    this.#pen.fillStyle = `${colour}1f`;
    this.#pen.fill(path);
    this.#stroke(path, colour, 2 * this.#pixel);
  }

  #cursor({ cursor, linkStart, reach }: Tools): void {
    if (linkStart) {
      const [x, y] = cursor ?? linkStart;
      this.#link({ kind: "link", cells: [linkStart, [x, y, this.#editor.settings.floor]] });
    }
    const back = (reach - 1) >> 1;
    if (cursor) this.#box(cursor[0] - back, cursor[1] - back, reach, "#2f6bff");
  }
}
