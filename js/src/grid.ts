import * as check from "./checks.js";
import { Field } from "./field.js";
import { fitting, Handle } from "./handle.js";
import { FieldJob, PathJob } from "./jobs.js";
import { costOfKind, kindCosts } from "./kinds.js";
import { GridParts, partsFor } from "./new-grid.js";
import { BATCH, checkedOptions, FIELD, PATH, QUESTION } from "./options.js";
import { numbersPerCell } from "./per-cell.js";
import { cellCount, checkPosition, isPair, positionAt, triples } from "./positions.js";
import { changeRules, RULES, rulesOf } from "./rules.js";
import type {
  BatchOptions,
  FieldOptions,
  GridOptions,
  Kind,
  LinkOptions,
  Outcome,
  Path,
  PathOptions,
  PerCell,
  Portal,
  PortalOptions,
  Position,
  Positions,
  QuestionOptions,
  Rules,
  Side,
  Unit,
} from "./types.js";
import type { RawGrid } from "./wasm/questions.js";

const PORTAL = ["cost", "name", "tags"];

/** @internal */
export let partsOf: (grid: Grid) => GridParts;

/**
 * Floors of cells, each a wall or ground with a cost, with the rules and portals that join them.
 *
 * It can be edited at any time, with nothing to rebuild. A call that throws changes nothing.
 *
 * ```js
 * const grid = new Grid({ width: 3, height: 2, costs: [1, Infinity, 1, 1, 1, 1] });
 * grid.path([0, 0], [2, 0]).cost; // 4
 * ```
 */
export class Grid {
  readonly width: number;
  readonly height: number;
  readonly floors: number;
  readonly #parts: GridParts;

  static {
    partsOf = (grid) => grid.#parts;
  }

  constructor(options: GridOptions);
  /** @internal */
  constructor(parts: GridParts);
  constructor(from: GridOptions | GridParts) {
    this.#parts = from instanceof GridParts ? from : partsFor(from);
    const size = this.#raw.size();
    this.width = size[0] as number;
    this.height = size[1] as number;
    this.floors = size[2] as number;
    Object.freeze(this);
  }

  get #raw(): RawGrid {
    return this.#parts.handle.raw;
  }

  /** A copy to edit apart. It takes no time for the cells, which the two share until one changes. */
  clone(): Grid {
    return new Grid(new GridParts(() => this.#raw.copy(), this.#parts.kinds.clone()));
  }

  /** Frees its memory now. The garbage collector otherwise does, between one task and the next. */
  free(): void {
    this.#parts.handle.free();
  }

  // Rules and cells

  get rules(): Readonly<Rules> {
    return Object.freeze(rulesOf(this.#raw));
  }

  /** Changes the rules that are given, and keeps the others. */
  setRules(rules: Partial<Rules>): void {
    check.knownKeys("setRules", rules, RULES);
    changeRules(this.#raw, rules);
  }

  /** `Infinity` for a wall. */
  cost(at: Position): number {
    checkPosition("the cell", at);
    return this.#raw.cost(at[0], at[1], at[2] ?? 0);
  }

  /** A copy of every cell's cost: x changes fastest, then y, then the floor. */
  costs(): Float64Array {
    const costs = new Float64Array(cellCount(this));
    this.#raw.writeCosts(costs);
    return costs;
  }

  /** `Infinity` makes a wall. The cell then has no kind, and costs every unit the same. */
  setCost(at: Position, cost: number): void {
    checkPosition("the cell", at);
    this.#raw.setCost(at[0], at[1], at[2] ?? 0, check.number("the cost", cost));
  }

  /** Closes or opens a side by which a cell is left: a ledge. It can still be entered that way. */
  setClosed(at: Position, side: Side, closed = true): void {
    checkPosition("the cell", at);
    this.#raw.setClosed(at[0], at[1], at[2] ?? 0, check.text("the side", side), check.flag("closed", closed));
  }

  /** Closes or opens a side together with the one that faces it. */
  setThinWall(at: Position, side: Side, closed = true): void {
    checkPosition("the cell", at);
    this.#raw.setThinWall(at[0], at[1], at[2] ?? 0, check.text("the side", side), check.flag("closed", closed));
  }

  /** For each cell, the sum of its closed sides: north 1, east 2, south 4 and west 8. */
  closedMasks(): Uint8Array {
    return this.#raw.closedMasks() ?? new Uint8Array(cellCount(this));
  }

  /** Replaces all closed sides. */
  setClosedMasks(masks: PerCell<number>): void {
    const bytes = Uint8Array.from(numbersPerCell("masks", masks, this), (mask, at) =>
      (mask & 15) === mask ? mask : check.whole(`the mask at ${check.shown(positionAt(at, this))}`, mask, 0, 15),
    );
    this.#raw.setClosedMasks(fitting(bytes));
  }

  // Kinds and units

  /** `null` if the grid has no kinds, or the cell was given a plain cost. */
  kind(at: Position): Kind | null {
    checkPosition("the cell", at);
    const code = this.#raw.kind(at[0], at[1], at[2] ?? 0);
    return code === undefined ? null : this.#parts.kinds.kindOf(code);
  }

  /** Changes a cell's kind, and so its cost for the grid and for each unit. */
  setKind(at: Position, kind: Kind): void {
    this.fillKind(at, at, kind);
  }

  /** Like `setKind`, for the rectangle that has these opposite corners. */
  fillKind(corner: Position, opposite: Position, kind: Kind): void {
    checkPosition("the cell", corner);
    checkPosition("the opposite corner", opposite);
    const code = this.#parts.kinds.codeToSet(this.#raw, kind);
    this.#raw.fillKind(corner[0], corner[1], corner[2] ?? 0, opposite[0], opposite[1], opposite[2] ?? 0, code);
  }

  /** Adds a kind that `cells` did not list. */
  addKind(kind: Kind, cost: number | "wall"): void {
    this.#parts.kinds.add(this.#raw, kind, costOfKind("the cost", cost));
  }

  /** Adds or replaces a unit, which questions then choose by its name. It takes a pass over the map. */
  addUnit(name: string, unit: Partial<Unit> = {}): void {
    check.text("the unit's name", name);
    check.knownKeys("addUnit", unit, ["cells", "size", "without"]);
    const { cells = {}, size = 1, without = [] } = unit;
    const { values, costs } = kindCosts(cells);
    const { kinds, handle } = this.#parts;
    const [side, barred] = [check.whole("size", size, 1, 16), check.texts("without", without)];
    const codes = Uint8Array.from(values, (value) => kinds.codeForUnit(this.#raw, value));
    handle.growing((raw) => raw.addUnit(name, side, codes, costs, barred));
    kinds.replaceUnit(name);
  }

  removeUnit(name: string): void {
    this.#raw.removeUnit(check.text("the unit's name", name));
    this.#parts.kinds.replaceUnit(name);
  }

  /** A copy of every unit, by name. */
  units(): Map<string, Unit> {
    const { values } = this.#parts.kinds;
    return new Map(
      this.#raw.units().map(({ name, size, codes, costs, without }) => {
        const cells = Object.fromEntries(Array.from(codes, (code, at) => [values[code], costs[at]]));
        return [name, { cells, size, without }];
      }),
    );
  }

  // Portals

  /** Lets a route jump from any of these cells to any other. Gives the portal's id. */
  addGroup(cells: Positions, options: PortalOptions = {}): number {
    check.knownKeys("addGroup", options, PORTAL);
    return this.#addPortal("group", triples("cells", cells, this.floors), options);
  }

  /** Lets a route jump from one cell to another. Gives the portal's id. */
  addLink(from: Position, to: Position, options: LinkOptions = {}): number {
    checkPosition("from", from);
    checkPosition("to", to);
    check.knownKeys("addLink", options, [...PORTAL, "twoWay", "forced"]);
    const twoWay = check.flag("twoWay", options.twoWay ?? false);
    const forced = check.flag("forced", options.forced ?? false);
    if (twoWay && forced) throw new Error("only a one-way link can be forced: leave out twoWay or forced");
    const kind = twoWay ? "two-way" : forced ? "forced" : "link";
    return this.#addPortal(kind, triples("the ends", [from, to], this.floors), options);
  }

  #addPortal(kind: Portal["kind"], cells: Uint32Array, { cost = 0, name, tags = [] }: PortalOptions): number {
    const label = name === undefined ? undefined : check.text("name", name);
    return this.#raw.addPortal(kind, fitting(cells), check.number("cost", cost), label, check.texts("tags", tags));
  }

  removePortal(id: number): void {
    this.#raw.removePortal(check.whole("the portal's id", id));
  }

  /** A copy of every portal, in the order in which they were added. */
  portals(): Portal[] {
    return this.#raw.portals();
  }

  // Questions

  /** The cheapest route from any start to any goal, or `null` if there is none. */
  path(starts: Positions, goals: Positions, options?: PathOptions): Path | null {
    const answer =
      options === undefined && isPair(starts) && isPair(goals)
        ? this.#raw.plainPath(starts[0], starts[1], goals[0], goals[1])
        : this.#raw.path(...this.#route("path", starts, goals, options));
    return typeof answer === "string" ? null : answer;
  }

  /** Like `path`, with the reason where there is none. */
  outcome(starts: Positions, goals: Positions, options?: PathOptions): Outcome {
    const answer = this.#raw.path(...this.#route("outcome", starts, goals, options));
    return typeof answer === "string" ? { path: null, reason: answer } : { path: answer, reason: null };
  }

  /** The cost of `path` alone, which is quicker, or `null` if there is none. */
  pathCost(starts: Positions, goals: Positions, options?: PathOptions): number | null {
    const cost = this.#raw.pathCost(...this.#route("pathCost", starts, goals, options));
    return cost === Infinity ? null : cost;
  }

  /** Whether there is a route to a goal. With `avoid` it asks whether a building would block the way. */
  connected(starts: Positions, goals: Positions, options?: PathOptions): boolean {
    return this.#raw.connected(...this.#route("connected", starts, goals, options));
  }

  /** Begins `path` as a job, on the grid as it is now. */
  startPath(starts: Positions, goals: Positions, options?: PathOptions): PathJob {
    const question = this.#route("startPath", starts, goals, options);
    return new PathJob(new Handle("job", () => this.#raw.startPath(...question)));
  }

  #route(call: string, starts: Positions, goals: Positions, options: PathOptions | undefined) {
    const from = fitting(triples("the start", starts, this.floors));
    const to = fitting(triples("the goal", goals, this.floors));
    return [from, to, checkedOptions(call, options, PATH, this, from)] as const;
  }

  /** Whether the straight line from one cell's centre to another's can be walked. */
  lineOfSight(from: Position, to: Position, options?: QuestionOptions): boolean {
    checkPosition("from", from);
    checkPosition("to", to);
    const checked = checkedOptions("lineOfSight", options, QUESTION, this);
    return this.#raw.lineOfSight(from[0], from[1], from[2] ?? 0, to[0], to[1], to[2] ?? 0, checked);
  }

  /** The cheapest route to every cell from its nearest source. With `maxCost` it is a unit's range. */
  fieldFrom(sources: Positions, options?: FieldOptions): Field {
    const question = this.#spread("fieldFrom", "the source", sources, options);
    return new Field(new Handle("field", () => this.#raw.field(false, ...question)), this);
  }

  /** The cheapest route from every cell to its nearest goal. One such field steers a whole crowd. */
  fieldTo(goals: Positions, options?: FieldOptions): Field {
    const question = this.#spread("fieldTo", "the goal", goals, options);
    return new Field(new Handle("field", () => this.#raw.field(true, ...question)), this);
  }

  /** Begins `fieldFrom` as a job, on the grid as it is now. */
  startFieldFrom(sources: Positions, options?: FieldOptions): FieldJob {
    const question = this.#spread("startFieldFrom", "the source", sources, options);
    return new FieldJob(new Handle("job", () => this.#raw.startField(false, ...question)), this);
  }

  /** Begins `fieldTo` as a job, on the grid as it is now. */
  startFieldTo(goals: Positions, options?: FieldOptions): FieldJob {
    const question = this.#spread("startFieldTo", "the goal", goals, options);
    return new FieldJob(new Handle("job", () => this.#raw.startField(true, ...question)), this);
  }

  #spread(call: string, what: string, ends: Positions, options: FieldOptions | undefined) {
    const cells = fitting(triples(what, ends, this.floors));
    return [cells, checkedOptions(call, options, FIELD, this, cells)] as const;
  }

  /** The cost from each of `from` to each of `to`, a row for each of `from`, with `Infinity` for no route. */
  matrix(from: Positions, to?: Positions, options?: QuestionOptions): Float64Array {
    const rows = triples("from", from, this.floors);
    const columns = to === undefined ? rows : triples("to", to, this.floors);
    return this.#raw.matrix(fitting(rows), fitting(columns), checkedOptions("matrix", options, QUESTION, this));
  }

  /** The path for each pair of a start and a goal, in order. */
  batch(pairs: Iterable<readonly [Position, Position]>, options?: BatchOptions): (Path | null)[] {
    const answers = this.#raw.batch(this.#ends(pairs), checkedOptions("batch", options, BATCH, this));
    return answers.map((answer) => (typeof answer === "string" ? null : answer));
  }

  /** Like `batch`, but only the costs, with `Infinity` for no route. */
  batchCosts(pairs: Iterable<readonly [Position, Position]>, options?: BatchOptions): Float64Array {
    return this.#raw.batchCosts(this.#ends(pairs), checkedOptions("batchCosts", options, BATCH, this));
  }

  #ends(pairs: unknown): Uint32Array {
    if (!check.isIterable(pairs)) throw check.wrong("pairs", pairs, "give an array of [start, goal]");
    const ends = Array.from(pairs).flatMap((pair, at) => {
      if (!Array.isArray(pair) || pair.length !== 2) throw check.wrong(`pairs[${at}]`, pair, "give [start, goal]");
      checkPosition(`pairs[${at}][0]`, pair[0]);
      checkPosition(`pairs[${at}][1]`, pair[1]);
      return pair;
    });
    return fitting(triples("pairs", ends, this.floors));
  }

  /**
   * Prepares the map, so that many long paths are quicker until the next edit. Answers stay the same.
   * The index takes at most `budgetMib`, 512 by default.
   */
  buildIndex(options: { unit?: string; budgetMib?: number } = {}): void {
    check.knownKeys("buildIndex", options, ["unit", "budgetMib"]);
    const unit = options.unit === undefined ? undefined : check.text("unit", options.unit);
    const budget = check.whole("budgetMib", options.budgetMib ?? 512, 1, 4095);
    this.#parts.handle.growing((raw) => raw.buildIndex(unit, budget));
  }
}
