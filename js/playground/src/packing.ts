/** A scene as one string, for a link or the browser's storage: its map file and settings, zipped. */

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { read, save } from "gridhop/files";
import { type Scene, type Settings, withEnds } from "./scene.js";

/** Larger maps would not stay smooth. */
export const MOST_CELLS = 2 ** 22;
const MOST_UNPACKED_BYTES = 16 * MOST_CELLS;
const CHECKSUM_LENGTH = 8;
const [MAP, ABOUT] = ["map.toml", "playground.json"];

export function pack(scene: Scene, settings: Partial<Settings>, level: 1 | 9): string {
  const about = strToU8(JSON.stringify({ name: scene.name, settings }));
  const zipped = zipSync({ ...Object.fromEntries(save(scene, MAP)), [ABOUT]: about }, { level });
  const text = btoa(strFromU8(zipped, true)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text + checksum(text);
}

/** FNV-1a. fflate does not verify a zip's own checksums, so one wrong letter could give another map. */
function checksum(text: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(16).padStart(CHECKSUM_LENGTH, "0");
}

export function unpack(packed: string): { scene: Scene; settings: Partial<Settings> } {
  const { map, files, about } = unzipped(packed);
  const { grid, starts, goals } = read(map, { name: MAP, files, maxCells: MOST_CELLS });
  const name = typeof about?.name === "string" ? about.name.slice(0, 100) : "Shared map";
  return { scene: withEnds({ name, grid, starts, goals }), settings: { ...about?.settings } };
}

function unzipped(packed: string) {
  try {
    const text = packed.slice(0, -CHECKSUM_LENGTH);
    if (packed !== text + checksum(text)) throw new Error("the checksum differs");
    let bytes = 0;
    const zipped = strToU8(atob(text.replaceAll("-", "+").replaceAll("_", "/")), true);
    const files = unzipSync(zipped, {
      filter: ({ originalSize }) => {
        bytes += originalSize;
        return bytes <= MOST_UNPACKED_BYTES;
      },
    });
    const [map, about] = [files[MAP], files[ABOUT]];
    if (!map || !about) throw new Error("a file is missing");
    return {
      map,
      files,
      about: JSON.parse(strFromU8(about)) as { name?: unknown; settings?: Partial<Settings> } | null,
    };
  } catch (cause) {
    throw new Error("It is damaged, or was cut short when it was copied.", { cause });
  }
}
