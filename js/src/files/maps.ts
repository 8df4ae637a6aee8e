/** Reading a map in any format, and saving one as a map file. */

import { bytesAt, isNode } from "../bytes.js";
import * as check from "../checks.js";
import { Grid, partsOf } from "../grid.js";
import { KindNames } from "../kinds.js";
import { positionsOf, triples } from "../positions.js";
import type { Position, Positions } from "../types.js";
import * as wasm from "../wasm/files.js";
import { bytesOf, CheckedLoadOptions, type Content, type LoadOptions, type ReadOptions } from "./options.js";
import { adopted, copied, using } from "./transfer.js";

/** A grid, with what else its file said. */
export interface LoadedMap {
  grid: Grid;
  starts: Position[];
  goals: Position[];
  /** What the reader assumed or left out, for people. */
  notes: string[];
}

/**
 * Reads a map that is at hand. Where it has a value with no meaning, the error's `unknownValue` is
 * the key that `cells` lacks.
 *
 * ```js
 * const { grid, starts, goals } = read("S.#\n~~E", { cells: { "~": 3 } });
 * ```
 */
export function read(content: Content, options: ReadOptions = {}): LoadedMap {
  const checked = new CheckedLoadOptions("read", options, ["name", "files"]);
  const { name = "map", files = {} } = options;
  if (!check.isObject(files) || check.isIterable(files)) {
    throw check.wrong("files", files, 'give contents by name, as in { "tiles.tsx": text }');
  }
  const known = new Map(Object.entries(files).map(([path, it]) => [path, bytesOf(`files[${check.shown(path)}]`, it)]));
  const find = (path: string) => known.get(path) ?? known.get(path.slice(path.lastIndexOf("/") + 1));
  return readWith(check.text("name", name), bytesOf("the map", content), find, checked);
}

/** Fetches a map and the files that it names, such as tilesets. In Node a string is a file's path. */
export async function load(location: string | URL, options: LoadOptions = {}): Promise<LoadedMap> {
  const checked = new CheckedLoadOptions("load", options);
  const url = urlOf(location);
  const fetched = new Map<string, Uint8Array | undefined>();
  const name = pathOf(url);
  const own = await bytesAt(url).catch((cause: Error) => {
    throw new Error(`${location} cannot be read: ${cause.message}`, { cause });
  });
  // Reading cannot wait for a file, so it begins again once one that it lacked has come.
  for (;;) {
    const lacking: string[] = [];
    const find = (path: string): Uint8Array | undefined => {
      if (!fetched.has(path)) lacking.push(path);
      return fetched.get(path);
    };
    try {
      return readWith(name, own, find, checked);
    } catch (error) {
      if (lacking.length === 0) throw error;
    }
    for (const path of lacking) fetched.set(path, await bytesAt(beside(url, path)).catch(() => undefined));
  }
}

function urlOf(location: unknown): URL {
  if (location instanceof URL) return location;
  const text = check.text("the map's location", location);
  if (isNode && !/^(file|https?):/.test(text)) return process.getBuiltinModule("node:url").pathToFileURL(text);
  try {
    return new URL(text, globalThis.location?.href);
  } catch {
    throw check.wrong("the map's location", text, "give a URL, or in Node a file's path");
  }
}

/** A URL keeps a `%` that begins no escape as it is. */
function pathOf(url: URL): string {
  try {
    return decodeURIComponent(url.pathname.replace(/%(?![\da-f]{2})/gi, "%25"));
  } catch {
    return url.pathname;
  }
}

/** Only the path changes, so that no map can send its reader to another host. */
function beside(map: URL, path: string): URL {
  const url = new URL(map);
  url.pathname = path.split("/").map(encodeURIComponent).join("/");
  return url;
}

function readWith(
  name: string,
  bytes: Uint8Array,
  find: (path: string) => Uint8Array | undefined,
  options: CheckedLoadOptions,
): LoadedMap {
  let ownPath: string | undefined;
  const get = (path: string): Uint8Array | undefined => {
    // The map itself is asked for first.
    ownPath ??= path;
    return path === ownPath ? bytes : find(path);
  };
  return using(wasm.RawMap.load(name, { get }, options), (raw) => {
    const legend = raw.legend();
    const grid = adopted(raw.grid(), new KindNames(raw.kindValues(), (value) => legend.meaning(value)));
    const [starts, goals] = [positionsOf(raw.starts(), grid.floors), positionsOf(raw.goals(), grid.floors)];
    return { grid, starts, goals, notes: raw.notes() };
  });
}

/**
 * Makes a map file, which every front end opens. Gives each file's bytes by its name: the map file,
 * and after it any array that must lie beside it, where the cells cannot be drawn as text.
 */
export function save(
  map: { grid: Grid; starts?: Positions; goals?: Positions },
  name = "map.toml",
): Map<string, Uint8Array> {
  if (!(map?.grid instanceof Grid)) throw check.wrong("the map", map, "give { grid }, with any starts and goals");
  if (!check.text("the name", name).endsWith(".toml")) throw check.wrong("the name", name, "end it with .toml");
  const { grid, starts = [], goals = [] } = map;
  const ends = [triples("starts", starts, grid.floors), triples("goals", goals, grid.floors)] as const;
  const { handle, kinds } = partsOf(grid);
  const files = new Map<string, Uint8Array>();
  const values = Array.from(kinds.values, (value) => value ?? "");
  using(copied(handle.raw, wasm.RawGrid), (copy) => wasm.save(copy, values, ...ends, name, files));
  return files;
}
