/** Which part of the map is on the screen. */

import type { Layout, Point } from "./layout.js";

const MOST_SCALE = 120;

/** The first and last columns and rows in view. */
export interface Range {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A part of the screen, in whole CSS pixels. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** A view that does not depend on the screen's size, of a map of so many columns and rows. */
export interface Framing {
  size: Point;
  middle: Point;
  scale: number;
}

export class Camera {
  /** Where the map's corner is on the screen, in CSS pixels. */
  x = 0;
  y = 0;
  /** Pixels a cell. */
  scale = 1;
  width = 1;
  height = 1;
  layout: Layout;
  #isFitted = true;
  readonly #moved: () => void;

  constructor(layout: Layout, moved: () => void) {
    this.layout = layout;
    this.#moved = moved;
  }

  /** The view stays where the map keeps its size, as after an undo. */
  show(layout: Layout): void {
    const isAlike = layout.width === this.layout.width && layout.height === this.layout.height;
    this.layout = layout;
    if (this.#isFitted || !isAlike) this.fit();
  }

  resize(width: number, height: number): void {
    const [right, down] = [(width - this.width) / 2, (height - this.height) / 2];
    this.width = width;
    this.height = height;
    if (this.#isFitted) this.fit();
    else this.pan(right, down);
  }

  fit(): void {
    const [across, down] = this.layout.extent;
    this.scale = this.#fittingScale();
    this.x = Math.round((this.width - across * this.scale) / 2);
    this.y = Math.round((this.height - down * this.scale) / 2 - (this.height > 400 ? 16 : 0));
    this.#isFitted = true;
    this.#moved();
  }

  /** There is none while the whole map is shown. */
  get framing(): Framing | null {
    const middle = this.toMap([this.width / 2, this.height / 2]);
    return this.#isFitted ? null : { size: [this.layout.width, this.layout.height], middle, scale: this.scale };
  }

  frame({ size, middle, scale }: Framing): void {
    const isUsable = [...middle, scale].every(Number.isFinite);
    if (!isUsable || size[0] !== this.layout.width || size[1] !== this.layout.height) return;
    this.zoom(scale / this.scale);
    const [x, y] = this.toScreen(middle);
    this.pan(this.width / 2 - x, this.height / 2 - y);
  }

  /** Some of the map always stays in view. */
  pan(right: number, down: number): void {
    const [across, tall] = this.layout.extent;
    this.x = Math.min(Math.max(this.x + right, 60 - across * this.scale), this.width - 60);
    this.y = Math.min(Math.max(this.y + down, 60 - tall * this.scale), this.height - 60);
    this.#isFitted = false;
    this.#moved();
  }

  zoom(factor: number, [x, y]: Point = [this.width / 2, this.height / 2]): void {
    const scale = Math.min(Math.max(this.scale * factor, this.#fittingScale() / 2), MOST_SCALE);
    const grown = scale / this.scale;
    this.scale = scale;
    this.pan((x - this.x) * (1 - grown), (y - this.y) * (1 - grown));
  }

  /** Pans just enough to show a cell. */
  reveal(cell: Point): void {
    const [x, y] = this.toScreen(this.layout.centre(...cell));
    const over = (at: number, most: number): number =>
      Math.min(Math.max(at, this.scale / 2), most - this.scale / 2) - at;
    const [right, down] = [over(x, this.width), over(y, this.height)];
    if (right !== 0 || down !== 0) this.pan(right, down);
  }

  toScreen([x, y]: Point): Point {
    return [this.x + x * this.scale, this.y + y * this.scale];
  }

  toMap([x, y]: Point): Point {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale];
  }

  get screen(): Box {
    return { x: 0, y: 0, width: Math.ceil(this.width), height: Math.ceil(this.height) };
  }

  /** Where these cells are, with their neighbours, whose corners and shadows depend on them. */
  boxAround({ left, top, right, bottom }: Range): Box {
    const [x, y] = this.toScreen(this.layout.centre(left - 2, top - 2));
    const [endX, endY] = this.toScreen(this.layout.centre(right + 2, bottom + 2));
    const [firstX, firstY] = [Math.max(Math.floor(x), 0), Math.max(Math.floor(y), 0)];
    const width = Math.max(Math.ceil(Math.min(endX, this.width)) - firstX, 0);
    return { x: firstX, y: firstY, width, height: Math.max(Math.ceil(Math.min(endY, this.height)) - firstY, 0) };
  }

  range({ x, y, width, height } = this.screen): Range {
    const { layout } = this;
    const [first, last] = [layout.cellAt(this.toMap([x, y])), layout.cellAt(this.toMap([x + width, y + height]))];
    const [left, top] = layout.clamped([first[0] - 1, first[1] - 1]);
    const [right, bottom] = layout.clamped([last[0] + 1, last[1] + 1]);
    return { left, top, right, bottom };
  }

  /** Wipes a part of a canvas, and has it draw only there, in the map's units. */
  prepare(canvas: HTMLCanvasElement, part = this.screen): CanvasRenderingContext2D {
    const density = Math.min(devicePixelRatio, 2);
    const [width, height] = [Math.round(this.width * density), Math.round(this.height * density)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    if (part.width >= this.width && part.height >= this.height) pen.reset();
    else {
      // This takes back the clip of the part before.
      pen.restore();
      pen.resetTransform();
      pen.save();
      const [x, y] = [Math.ceil(part.x * density), Math.ceil(part.y * density)];
      const area = [
        x,
        y,
        Math.floor((part.x + part.width) * density) - x,
        Math.floor((part.y + part.height) * density) - y,
      ] as const;
      pen.beginPath();
      pen.rect(...area);
      pen.clip();
      pen.clearRect(...area);
    }
    pen.setTransform(this.scale * density, 0, 0, this.scale * density, this.x * density, this.y * density);
    pen.lineCap = "round";
    pen.lineJoin = "round";
    return pen;
  }

  #fittingScale(): number {
    const [across, down] = this.layout.extent;
    const [sides, ends] = [this.width > 600 ? 56 : 16, this.height > 400 ? 76 : 16];
    return Math.max(Math.min((this.width - sides) / across, (this.height - ends) / down, 64), 1e-4);
  }
}
