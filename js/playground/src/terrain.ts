/** The terrains that can be painted, and a byte for each cell that says how it looks. */

import type { Grid } from "gridhop";
import { cellOf, pricing } from "./scene.js";

export const TERRAINS = [
  { name: "grass", cost: 1, colour: "#f7f5e9", detail: "#232a3b" },
  { name: "road", cost: 0.5, colour: "#f1dcab", detail: "#8c6a22" },
  { name: "brick", cost: 2, colour: "#e9ab8c", detail: "#ad5c39" },
  { name: "forest", cost: 3, colour: "#b5d8a4", detail: "#5a9a62" },
  { name: "water", cost: 8, colour: "#a3d2ee", detail: "#4f9bcd" },
  { name: "wall", cost: Infinity, colour: "#444e68", detail: "#ffffff" },
] as const;

export const [GRASS, ROAD, BRICK, FOREST, WATER, WALL] = [0, 1, 2, 3, 4, 5] as const;
export const HEAT_BANDS = 40;
const OTHER_SHADES = 24;
/** Among more different costs than this, an 8 is a level and not a lake. */
const MOST_CLASSES = 9;

export type Rgb = [number, number, number];

function rgb(colour: string): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16)) as Rgb;
}

export function mixed(a: Rgb, b: Rgb, share: number): Rgb {
  return a.map((level, at) => Math.round(level + ((b[at] as number) - level) * share)) as Rgb;
}

export function css(colour: Rgb): string {
  return `rgb(${colour.join(" ")})`;
}

function ramp(stops: string[], count: number): Rgb[] {
  return Array.from({ length: count }, (_, step) => {
    const along = (step / count) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(along)).map(rgb) as [Rgb, Rgb];
    return mixed(from, to, along % 1);
  });
}

/** By shade: the terrains, and then other costs from cheap to dear. */
export const PALETTE = [
  ...TERRAINS.map(({ colour }) => rgb(colour)),
  ...ramp(["#eee8cf", "#cdb483", "#8a6a4f"], OTHER_SHADES),
];

/** From the goal outwards. Every other band is paler, which draws contours. */
export const HEAT = ramp(["#fff3b8", "#ffc47d", "#f78f96", "#b784d6", "#6f86dd"], HEAT_BANDS).map((colour, band) =>
  mixed(colour, [255, 255, 255], band % 2 === 0 ? 0 : 0.11),
);

const GROUP_COLOURS = ["#b7791f", "#7c4dff", "#0c9488", "#d6338a", "#2f6bff", "#5b8c0a", "#c2410c", "#0e7490"];

export function groupColour(name: string | null): string {
  const sum = Array.from(name ?? "a").reduce((total, letter) => total + (letter.codePointAt(0) ?? 0), 0);
  return GROUP_COLOURS[sum % GROUP_COLOURS.length] as string;
}

export function terrainShade(cost: number): number {
  return TERRAINS.findIndex((terrain) => terrain.cost === cost);
}

/** The map as the unit finds it. */
export function shadesOf(grid: Grid, unit: string | null): Uint8Array {
  const costs = grid.costs();
  if (unit !== null) {
    const price = pricing(grid, unit);
    for (let at = 0; at < costs.length; at++) costs[at] = price(cellOf(grid, at), costs[at]);
  }
  let [least, most] = [Infinity, 0];
  const distinct = new Set<number>();
  for (let at = 0; at < costs.length; at++) {
    const cost = costs[at] as number;
    if (cost !== costs[at - 1] && distinct.size <= MOST_CLASSES) distinct.add(cost);
    if (cost > 0 && cost < least) least = cost;
    if (cost > most && cost < Infinity) most = cost;
  }
  const span = Math.log(most / least) || 1;
  const shades = new Uint8Array(costs.length);
  let [lastCost, shade] = [1, 0];
  for (let at = 0; at < costs.length; at++) {
    const cost = costs[at] as number;
    if (cost !== lastCost) {
      lastCost = cost;
      shade = terrainShade(cost);
      if (shade < 0 || (distinct.size > MOST_CLASSES && shade !== WALL && shade !== GRASS))
        shade = TERRAINS.length + (cost > 0 ? Math.round((Math.log(cost / least) / span) * (OTHER_SHADES - 1)) : 0);
    }
    shades[at] = shade;
  }
  return shades;
}
