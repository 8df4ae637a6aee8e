/** The plain data that goes into a grid and comes out. */

/** x is the column, counted from 0 at the top left. Answers have a floor only if the grid has several. */
export type Position = readonly [x: number, y: number] | readonly [x: number, y: number, floor: number];

/** Many positions in one array: x and y for each, and then its floor if the grid has several. */
export type Coordinates = Int32Array | Uint32Array;

/** One position, or any number of them. */
export type Positions = Position | Iterable<Position> | Coordinates;

/** Something for each cell: one list in which x changes fastest, then y, then the floor; or a list of rows, or of floors. */
export type PerCell<T> = ArrayLike<T> | readonly ArrayLike<T>[] | readonly (readonly ArrayLike<T>[])[];

/** The value that a cell was made from. The number 2 and the text "2" are one kind. */
export type Kind = number | string;

/** A cost for each of some kinds. `"wall"` and `Infinity` are the same. */
export type KindCosts = Readonly<Record<Kind, number | "wall">>;

export type Side = "north" | "east" | "south" | "west";

/** The rules of movement. One that means nothing under the chosen moves is ignored. */
export interface Rules {
  /** Which cells are neighbours; 4 by default. Under `odd-r` odd rows sit half a cell to the right, and under `odd-q` odd columns half a cell down. */
  moves: 4 | 8 | "hex-odd-r" | "hex-even-r" | "hex-odd-q" | "hex-even-q";
  /** The length of a diagonal step, from 1 to 2; √2 by default. */
  diagonal: number;
  /** Whether a step pays its length times the cell entered (the default), or times the mean of both cells. */
  step: "enter" | "mean";
  /** When a diagonal step may pass a wall's corner: never (the default), where one way round is clear, or always. */
  corners: "never" | "one" | "always";
  /** Which opposite edges are joined; none by default. */
  wrap: "none" | "x" | "y" | "both";
}

/** A grid has `costs`, or `kinds` with `cells`. With neither, every cell costs 1. */
export interface GridOptions extends Partial<Rules> {
  width: number;
  height: number;
  /** 1 by default. Only portals lead from one floor to another. */
  floors?: number;
  /** From 0 to 1e15, or `Infinity` for a wall. 0 is free ground. */
  costs?: PerCell<number>;
  /** Tile numbers or characters, of at most 255 different values. Units can have their own costs for these. */
  kinds?: PerCell<Kind>;
  /** What each kind costs. */
  cells?: KindCosts;
}

export interface PortalOptions {
  /** The whole cost of a jump; 0 by default. */
  cost?: number;
  name?: string | undefined;
  /** More words by which `without` turns it off. */
  tags?: Iterable<string>;
}

export interface LinkOptions extends PortalOptions {
  twoWay?: boolean;
  /** Its first cell cannot be left on foot. */
  forced?: boolean;
}

export interface Portal {
  /** What `removePortal` takes. */
  id: number;
  kind: "group" | "link" | "two-way" | "forced";
  cells: Position[];
  cost: number;
  name: string | null;
  tags: string[];
}

/** A sort of walker. */
export interface Unit {
  /** Its own costs. Other kinds cost what the grid says. */
  cells: KindCosts;
  /** It covers size × size cells, from 1 to 16, and its position is the top left one. */
  size: number;
  /** The names and tags of portals that it cannot use. */
  without: readonly string[];
}

/** The options of every question. */
export interface QuestionOptions {
  /** The unit whose question it is. */
  unit?: string | undefined;
  /** A size with no unit, or in place of the unit's. */
  size?: number | undefined;
  /** Nothing dearer is returned. The search ends there, so a low limit is quick. */
  maxCost?: number | undefined;
  /** Cells that are walls for this question. A path spares its starts, and a field its sources or goals. */
  avoid?: Positions | undefined;
  /** Cells that can be entered but not left: zones of control. */
  stopAt?: Positions | undefined;
  /** What cells cost more for this question: pairs, whose repeats add up, or a number for every cell. */
  penalty?: Iterable<readonly [Position, number]> | Float32Array | Float64Array | undefined;
  /** The names and tags of portals that are off. */
  without?: Iterable<string> | undefined;
}

export interface FieldOptions extends QuestionOptions {
  /** A cost for each start, source or goal of a field to begin with. It may be negative. */
  startingCosts?: ArrayLike<number> | undefined;
}

export interface BatchOptions extends QuestionOptions {
  /** Where no goal is reached, the path ends as near to one as it can get. */
  closest?: boolean | undefined;
  /** The path ends as soon as it is this near to a goal, over open ground. */
  within?: number | undefined;
  /** Fills in the path's `waypoints`. */
  waypoints?: boolean | undefined;
}

export interface PathOptions extends BatchOptions, FieldOptions {}

/** A route. It is plain data, which no edit changes and which can be posted to a worker or written as JSON. */
export interface Path {
  /** `"closest"` if it stops short of a goal, and `"partial"` if it is a job's best so far. */
  status: "found" | "closest" | "partial";
  cost: number;
  /** Every cell, with both ends. */
  cells: Position[];
  /** The cost so far at each cell. */
  costs: number[];
  jumps: Jump[];
  /** The cells to walk straight between. It is empty unless the question asked for them. */
  waypoints: Position[];
}

export interface Jump {
  /** The place of `to` among the path's cells. */
  index: number;
  from: Position;
  to: Position;
  /** The name of its portal. */
  name: string | null;
}

export type Reason = "start-is-wall" | "goal-is-wall" | "over-limit" | "unreachable";

/** A path, or why there is none. */
export type Outcome = { path: Path; reason: null } | { path: null; reason: Reason };
