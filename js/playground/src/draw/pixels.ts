/** Looks up each pixel's cell, so the time follows the screen's size and not the map's. */

import type { Box, Camera } from "../camera.js";
import { HEAT, mixed, PALETTE, type Rgb, WALL } from "../terrain.js";
import type { Floor } from "./ground.js";

export const HEAT_OPACITY = 0.74;

/** By heat times 32, plus shade. */
const COLOURS = new Int32Array(
  Uint8Array.from(
    [undefined, ...HEAT].flatMap((heat) =>
      Array.from({ length: 32 }, (_, shade) => {
        const own: Rgb = PALETTE[shade] ?? [0, 0, 0];
        return [...(heat && shade !== WALL ? mixed(own, heat, HEAT_OPACITY) : own), 255];
      }).flat(),
    ),
  ).buffer,
);

const sheet = document.createElement("canvas");
let image = new ImageData(1, 1);

export function drawPixels(pen: CanvasRenderingContext2D, camera: Camera, floor: Floor, part: Box): void {
  const [across, down] = camera.layout.extent;
  const [x, y] = [Math.max(part.x, Math.floor(camera.x)), Math.max(part.y, Math.floor(camera.y))];
  const [right, bottom] = camera.toScreen([across, down]).map(Math.ceil) as [number, number];
  const [width, height] = [Math.min(part.x + part.width, right) - x, Math.min(part.y + part.height, bottom) - y];
  if (width <= 0 || height <= 0) return;
  if (image.width < width || image.height < height) {
    image = new ImageData(Math.ceil(camera.width), Math.ceil(camera.height));
    Object.assign(sheet, { width: image.width, height: image.height });
  }
  const box = { x, y, width, height };
  // Where cells are smaller than pixels, one sample would skip whole rows, and a thin wall with them.
  if (camera.scale >= 1) sample(camera, floor, box, 0.5, false);
  else for (const offset of [0.25, 0.75]) sample(camera, floor, box, offset, offset > 0.5);
  sheet.getContext("2d")?.putImageData(image, 0, 0, 0, 0, width, height);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(sheet, 0, 0, width, height, ...camera.toMap([x, y]), width / camera.scale, height / camera.scale);
}

/** Writes the colour at an offset within each pixel to the image, or blends it with what is there. */
function sample(camera: Camera, { shades, heat }: Floor, box: Box, offset: number, blends: boolean): void {
  const { layout } = camera;
  const { width, height } = box;
  const pixels = new Int32Array(image.data.buffer);
  const corner = [box.x + offset - camera.x, box.y + offset - camera.y] as const;
  const lineAt = (axis: 0 | 1, pixel: number, shift: number): number => {
    const line = layout.line(axis, (pixel + corner[axis]) / camera.scale - shift);
    return line >= 0 && line < (axis === 0 ? layout.width : layout.height) ? line : -1;
  };
  const columnsOf = (shift: number): Int32Array => new Int32Array(width).map((_, x) => lineAt(0, x, shift));
  const [plainColumns, shiftedColumns] = [columnsOf(0), columnsOf(0.5)];
  const isLowered = Uint8Array.from(plainColumns, (column) => 2 * layout.shift("columns", column));

  let [lastRow, lastLoweredRow] = [-2, -2];
  for (let y = 0, at = 0; y < height; y++, at += image.width) {
    const row = lineAt(1, y, 0);
    const loweredRow = layout.staggers === "columns" ? lineAt(1, y, 0.5) : row;
    if (row === lastRow && loweredRow === lastLoweredRow && !blends) {
      pixels.copyWithin(at, at - image.width, at);
      continue;
    }
    [lastRow, lastLoweredRow] = [row, loweredRow];
    const columns = layout.shift("rows", row) > 0 ? shiftedColumns : plainColumns;
    for (let x = 0; x < width; x++) {
      const column = columns[x] as number;
      const ownRow = isLowered[x] ? loweredRow : row;
      if ((column | ownRow) < 0) {
        if (!blends) pixels[at + x] = 0;
        continue;
      }
      const cell = ownRow * layout.width + column;
      const colour = COLOURS[(heat ? (heat[cell] as number) << 5 : 0) | (shades[cell] as number)] as number;
      const other = (blends && pixels[at + x]) || colour;
      // The mean of each of the four bytes.
      pixels[at + x] = (colour & other) + (((colour ^ other) >>> 1) & 0x7f7f7f7f);
    }
  }
}
