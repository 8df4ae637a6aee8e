/** The scene, and every way to change it. */

import type { Portal, Position, Rules } from "gridhop";
import type { Range } from "./camera.js";
import { type Edit, edited, runsOf } from "./edit.js";
import type { History } from "./history.js";
import { fitted, indexOf, isSame, PLAIN, type Scene, type Settings } from "./scene.js";
import { shadesOf, terrainShade, WALL } from "./terrain.js";

/** `"scene"` is another grid, and `"map"` an edit of this one. `"history"` is only a new step. */
export type Change = "scene" | "map" | "ends" | "settings" | "history";

export class Editor {
  readonly history: History;
  scene: Scene;
  settings: Settings;
  shades: Uint8Array;
  portals: Portal[];
  closedMasks: Uint8Array;
  isInGesture = false;
  readonly #listeners: ((change: Change, painted?: Range) => void)[] = [];
  /** What has changed since the last step: the costs by the cells' indices, and the rest. */
  readonly #painted = new Map<number, number>();
  #edit: Edit | undefined;

  constructor(history: History, settings: Partial<Settings> = PLAIN) {
    this.history = history;
    this.scene = history.goTo(history.at);
    const { grid } = this.scene;
    this.settings = fitted(settings, grid);
    this.shades = shadesOf(grid, this.settings.unit);
    this.portals = grid.portals();
    this.closedMasks = grid.closedMasks();
  }

  listen(listener: (change: Change, painted?: Range) => void): void {
    this.#listeners.push(listener);
  }

  /** All edits until `finish` are one step of the history. */
  begin(): void {
    this.isInGesture = true;
  }

  finish(): void {
    const edit = this.#takeEdit();
    if (!edit) return;
    this.history.add(this.scene, edit);
    this.#tell("history");
  }

  /** Takes back all edits since `begin`. */
  cancel(): void {
    if (this.#takeEdit()) this.#show(this.history.goTo(this.history.at));
  }

  undo(): void {
    this.finish();
    if (this.history.canUndo) this.#show(this.history.goTo(this.history.at - 1));
  }

  redo(): void {
    this.finish();
    if (this.history.canRedo) this.#show(this.history.goTo(this.history.at + 1));
  }

  open(scene: Scene, settings: Partial<Settings> = {}): void {
    this.finish();
    this.history.add(scene);
    this.settings = { ...this.settings, unit: null, size: 1, floor: 0, ...settings };
    this.#show(scene);
  }

  set(settings: Partial<Settings>): void {
    const { unit } = this.settings;
    this.settings = fitted({ ...this.settings, ...settings }, this.scene.grid);
    if (this.settings.unit !== unit) this.shades = shadesOf(this.scene.grid, this.settings.unit);
    this.#tell("settings");
  }

  setRules(rules: Partial<Rules>): void {
    this.finish();
    const scene = edited(this.scene, { rules });
    this.history.add(scene, { rules });
    this.#show(scene);
  }

  moveEnd(ends: "starts" | "goals", which: number, to: Position): void {
    if (isSame(this.scene[ends][which] as Position, to)) return;
    this.scene[ends] = this.scene[ends].with(which, to);
    this.#edit = { ...this.#edit, [ends]: this.scene[ends] };
    this.#tell("ends");
  }

  paint(cells: Position[], cost: number): void {
    const { grid } = this.scene;
    const shade = terrainShade(cost);
    // A cell that looks the same may still cost another unit something else.
    const hasUnits = grid.units().size > 0;
    const range = { left: Infinity, top: Infinity, right: -1, bottom: -1 };
    for (const cell of cells) {
      const index = indexOf(grid, cell);
      if (this.shades[index] === shade && !(hasUnits && grid.kind(cell) !== null)) continue;
      grid.setCost(cell, cost);
      this.shades[index] = shade;
      this.#painted.set(index, cost);
      [range.left, range.right] = [Math.min(range.left, cell[0]), Math.max(range.right, cell[0])];
      [range.top, range.bottom] = [Math.min(range.top, cell[1]), Math.max(range.bottom, cell[1])];
    }
    if (range.right < 0) return;
    this.#edit ??= {};
    this.#tell("map", range);
  }

  /** Leaves grass, with no portal. */
  erase(cells: Position[]): void {
    const { grid } = this.scene;
    this.paint(cells, 1);
    const erased = new Set(cells.map((cell) => indexOf(grid, cell)));
    const stays = (cell: Position): boolean => !erased.has(indexOf(grid, cell));
    for (const portal of this.portals.filter((portal) => !portal.cells.every(stays))) {
      this.#replace(portal, portal.kind === "group" ? portal.cells.filter(stays) : []);
    }
  }

  /** Adds a cell to a group, or takes it out if it is there. */
  toggleTeleport(cell: Position, name: string, cost: number): void {
    const group = this.portals.find((portal) => portal.kind === "group" && portal.name === name);
    const others = group?.cells.filter((other) => !isSame(other, cell)) ?? [];
    if (group && others.length < group.cells.length) {
      this.#replace(group, others);
      return;
    }
    this.#clearWalls([cell]);
    if (group) this.scene.grid.removePortal(group.id);
    this.scene.grid.addGroup([...others, cell], { name, cost, tags: group?.tags ?? [] });
    this.#portalsEdited();
  }

  addLink(from: Position, to: Position, cost: number, twoWay: boolean): void {
    this.#clearWalls([from, to]);
    this.scene.grid.addLink(from, to, { cost, twoWay });
    this.#portalsEdited();
  }

  #clearWalls(cells: Position[]): void {
    this.paint(
      cells.filter((cell) => this.shades[indexOf(this.scene.grid, cell)] === WALL),
      1,
    );
  }

  #replace({ id, name, cost, tags }: Portal, cells: Position[]): void {
    this.scene.grid.removePortal(id);
    if (cells.length > 0) this.scene.grid.addGroup(cells, { cost, tags, ...(name !== null && { name }) });
    this.#portalsEdited();
  }

  #portalsEdited(): void {
    this.portals = this.scene.grid.portals();
    this.#edit = { ...this.#edit, portals: this.portals };
    this.#tell("map");
  }

  /** Ends the gesture, and gives what it changed. */
  #takeEdit(): Edit | undefined {
    const edit = this.#edit && { ...this.#edit, runs: runsOf(this.#painted) };
    this.isInGesture = false;
    this.#edit = undefined;
    this.#painted.clear();
    return edit;
  }

  #show(scene: Scene): void {
    this.scene = scene;
    this.settings = fitted(this.settings, scene.grid);
    this.shades = shadesOf(scene.grid, this.settings.unit);
    this.portals = scene.grid.portals();
    this.closedMasks = scene.grid.closedMasks();
    this.#tell("scene");
  }

  #tell(change: Change, painted?: Range): void {
    for (const listener of this.#listeners) listener(change, painted);
  }
}
