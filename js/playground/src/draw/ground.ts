/** Draws the cells and the heat map: as shapes from near, and as pixels from afar. */

import type { Box, Camera } from "../camera.js";
import { drawPixels } from "./pixels.js";
import { drawShapes } from "./shapes.js";

/** The most cells in view that are drawn as shapes within a frame. */
const MOST_SQUARES = 9000;
const MOST_HEXAGONS = 4000;

/** A byte for each cell of one floor. */
export interface Floor {
  shades: Uint8Array;
  heat: Uint8Array | undefined;
  closedMasks: Uint8Array;
}

/** Draws one part of the screen, and leaves the rest as it is. */
export function drawGround(canvas: HTMLCanvasElement, camera: Camera, floor: Floor, part: Box): void {
  const pen = camera.prepare(canvas, part);
  const { left, top, right, bottom } = camera.range();
  const cells = (right - left + 1) * (bottom - top + 1);
  if (!camera.layout.isHex) {
    const [across, down] = camera.layout.extent;
    // Strokes make a soft edge for far less than a blur does.
    pen.strokeStyle = "#232a3b05";
    for (const width of [16, 12, 8, 5, 2]) {
      pen.lineWidth = width / camera.scale;
      pen.strokeRect(0, width / 5 / camera.scale, across, down);
    }
  }
  if (camera.scale >= 4 && cells <= (camera.layout.isHex ? MOST_HEXAGONS : MOST_SQUARES))
    drawShapes(pen, camera, floor, camera.range(part));
  else drawPixels(pen, camera, floor, part);
}
