/** Cells from near: patches with round corners, trees and waves, and walls that stand up. */

import type { Camera, Range } from "../camera.js";
import type { Layout } from "../layout.js";
import { BRICK, css, FOREST, GRASS, HEAT, PALETTE, type Rgb, TERRAINS, WALL, WATER } from "../terrain.js";
import type { Floor } from "./ground.js";
import { HEAT_OPACITY } from "./pixels.js";

const LEAST_SCALE_FOR_DETAIL = 9;
const WALL_HEIGHT = 0.14;

export function drawShapes(
  pen: CanvasRenderingContext2D,
  camera: Camera,
  { shades, heat, closedMasks }: Floor,
  range: Range,
): void {
  const { layout } = camera;
  const patches = outlines(layout, range, shades, (shade) => shade > GRASS && shade <= WALL);
  const fill = (path: Path2D, colour: string): void => {
    pen.fillStyle = colour;
    pen.fill(path);
    if (!layout.isHex) return;
    // Hides the seams between hexagons.
    pen.strokeStyle = colour;
    pen.lineWidth = 0.7 / camera.scale;
    pen.stroke(path);
  };
  pen.fillStyle = TERRAINS[GRASS].colour;
  if (!layout.isHex) pen.fillRect(0, 0, ...layout.extent);
  for (const [shade, path] of patches) {
    if (shade !== WALL && (shade !== GRASS || layout.isHex)) fill(path, css(PALETTE[shade] as Rgb));
  }
  if (camera.scale >= LEAST_SCALE_FOR_DETAIL) drawDetails(pen, layout, range, shades);
  if (heat) {
    pen.globalAlpha = HEAT_OPACITY;
    for (const [band, path] of outlines(layout, range, heat, () => false)) {
      pen.fillStyle = css(HEAT[band - 1] ?? [0, 0, 0]);
      if (band > 0) pen.fill(path);
    }
    pen.globalAlpha = 1;
  }
  pen.strokeStyle = "#232a3b10";
  pen.lineWidth = 1 / camera.scale;
  for (const path of layout.isHex ? patches.values() : [gridLines(range)]) pen.stroke(path);

  const walls = patches.get(WALL);
  if (walls) {
    pen.save();
    pen.translate(0.07, 0.1);
    pen.fillStyle = "#232a3b24";
    pen.fill(walls);
    pen.translate(-0.07, -0.1);
    fill(walls, "#272e42");
    pen.translate(0, -WALL_HEIGHT);
    fill(walls, TERRAINS[WALL].colour);
    pen.restore();
  }
  if (!layout.isHex) drawClosedSides(pen, layout, range, closedMasks);
}

/** One path for each value. Squares are joined into runs, whose outer corners may be round. */
function outlines(
  layout: Layout,
  range: Range,
  values: Uint8Array,
  isRound: (value: number) => boolean,
): Map<number, Path2D> {
  const paths = new Map<number, Path2D>();
  for (let y = range.top; y <= range.bottom; y++) {
    for (let x = range.left; x <= range.right; x++) {
      const value = values[y * layout.width + x] as number;
      const path = paths.get(value) ?? new Path2D();
      paths.set(value, path);
      if (layout.isHex) {
        layout.addHexagon(path, x, y);
        continue;
      }
      const first = x;
      while (x < range.right && values[y * layout.width + x + 1] === value) x++;
      if (!isRound(value)) {
        path.rect(first, y, x - first + 1, 1);
        continue;
      }
      // A corner is round where it has grass on both sides, so that patches meet without gaps.
      const isGrass = (column: number, row: number): boolean =>
        layout.contains([column, row]) && values[row * layout.width + column] === GRASS;
      const radius = (column: number, right: number, down: number): number =>
        isGrass(column + right, y) && isGrass(column, y + down) ? (value === WALL || value === BRICK ? 0.2 : 0.42) : 0;
      path.roundRect(first, y, x - first + 1, 1, [
        radius(first, -1, -1),
        radius(x, 1, -1),
        radius(x, 1, 1),
        radius(first, -1, 1),
      ]);
    }
  }
  return paths;
}

function gridLines({ left, top, right, bottom }: Range): Path2D {
  const path = new Path2D();
  for (let x = left + 1; x <= right; x++) addLine(path, x, top, x, bottom + 1);
  for (let y = top + 1; y <= bottom; y++) addLine(path, left, y, right + 1, y);
  return path;
}

function addLine(path: Path2D, x: number, y: number, toX: number, toY: number): void {
  path.moveTo(x, y);
  path.lineTo(toX, toY);
}

function drawDetails(pen: CanvasRenderingContext2D, layout: Layout, range: Range, shades: Uint8Array): void {
  const [trees, waves, mortar] = [new Path2D(), new Path2D(), new Path2D()];
  for (let row = range.top; row <= range.bottom; row++) {
    for (let column = range.left; column <= range.right; column++) {
      const shade = shades[row * layout.width + column];
      if (shade !== FOREST && shade !== WATER && shade !== BRICK) continue;
      const [x, y] = layout.centre(column, row);
      // The same for a cell in every frame.
      const chance = Math.abs(Math.sin(column * 12.9898 + row * 78.233) * 43758.5453) % 1;
      if (shade === FOREST) {
        const [middle, half] = [x + (chance - 0.5) * 0.2, 0.15 + ((chance * 7) % 1) * 0.07];
        addLine(trees, middle, y - half * 1.4, middle + half, y + half);
        trees.lineTo(middle - half, y + half);
      } else if (shade === WATER && chance < 0.3) {
        waves.moveTo(x - 0.26, y);
        waves.bezierCurveTo(x - 0.08, y - 0.26, x + 0.08, y + 0.26, x + 0.26, y);
      } else if (shade === BRICK) {
        for (const level of [-0.15, 0.15]) addLine(mortar, x - 0.38, y + level, x + 0.38, y + level);
        addLine(mortar, x, y - 0.15, x, y + 0.15);
        for (const side of [-1, 1]) addLine(mortar, x + 0.18 * side, y + 0.15 * side, x + 0.18 * side, y + 0.38 * side);
      }
    }
  }
  pen.globalAlpha = 0.7;
  pen.fillStyle = TERRAINS[FOREST].detail;
  pen.fill(trees);
  pen.lineWidth = 0.06;
  pen.strokeStyle = TERRAINS[WATER].detail;
  pen.stroke(waves);
  pen.lineWidth = 0.04;
  pen.strokeStyle = TERRAINS[BRICK].detail;
  pen.stroke(mortar);
  pen.globalAlpha = 1;
}

/** Each is drawn just inside its cell, so a thin wall is twice as thick as a ledge. */
function drawClosedSides(pen: CanvasRenderingContext2D, layout: Layout, range: Range, masks: Uint8Array): void {
  const thick = 0.09;
  pen.fillStyle = "#272e42";
  for (let y = range.top; y <= range.bottom; y++) {
    for (let x = range.left; x <= range.right; x++) {
      const mask = masks[y * layout.width + x] as number;
      if (mask & 1) pen.fillRect(x, y, 1, thick);
      if (mask & 2) pen.fillRect(x + 1 - thick, y, thick, 1);
      if (mask & 4) pen.fillRect(x, y + 1 - thick, 1, thick);
      if (mask & 8) pen.fillRect(x, y, thick, 1);
    }
  }
}
