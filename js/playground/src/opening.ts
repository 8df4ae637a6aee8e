/** The user's own maps, dropped or chosen. */

import { type LoadedMap, type Meaning, read, readCases } from "gridhop/files";
import type { Contest } from "./contest.js";
import { element, input, setText } from "./dom.js";
import type { Editor } from "./editor.js";
import { complain, dismiss, messageOf, tell } from "./notice.js";
import { MOST_CELLS } from "./packing.js";
import { withEnds } from "./scene.js";

const MOST_FILE_BYTES = 2 ** 28;
/** Among several files, the map is the one that names the others. */
const PRECEDENCE = [/\.toml$/i, /\.(tmx|tmj|ya?ml)$/i, /\.json$/i, /$/];
/**
 * A size, and then a start: a contest's input, whose fault the box explains better than the reader of maps.
 * One longer number is the first row of a map of digits.
 */
const CONTEST_OPENING = /^\s*(\d{1,4}|\d+ +\d+) *\r?\n[\w\s?]*[SY]/;
const IMAGE = /\.(png|jpe?g|p[bgpn]m)$/i;
const BY_BRIGHTNESS: Legend = { "..127": "wall", "128..": 1, empty: 1 };

type Files = Record<string, Uint8Array>;
type Legend = Record<string, Meaning>;

export function connectOpening(editor: Editor, contest: Contest): void {
  /** A map that lacks files which it names. They are often in another folder, so they cannot be chosen with it. */
  let waiting: { name: string; files: Files; fault: string } | undefined;

  async function open(chosen: File[]): Promise<void> {
    if (chosen.length === 0 || element<HTMLDialogElement>("meaning-dialog").open) return;
    try {
      const given = await contentsOf(chosen);
      const own = mainName(given);
      const awaited = waiting && (isPart(own, given) || waiting.fault.includes(own));
      const { name, files } =
        waiting && awaited
          ? { name: waiting.name, files: { ...waiting.files, ...given } }
          : { name: own, files: given };
      waiting = undefined;
      dismiss();
      await openAmong(name, files);
    } catch (error) {
      complain("That file cannot be opened, so your map stays.", error);
    }
  }

  async function openAmong(name: string, files: Files): Promise<void> {
    const bytes = files[name] as Uint8Array;
    if (/\.tiff?$/i.test(name)) throw new Error(`${name}: GeoTIFF opens in the command line and in Python only.`);
    if (isContest(bytes)) return contest.solve(textOf(bytes));
    try {
      const map = await readAsking(name, files);
      if (!map) return;
      const scene = withEnds({ name, ...map });
      editor.open(scene, { floor: scene.starts[0]?.[2] ?? 0 });
      if (map.notes.length > 0) tell(map.notes.join("\n"));
    } catch (error) {
      const [fault = ""] = messageOf(error).split("\n");
      if (fault.includes("no such file")) {
        waiting = { name, files, fault };
        complain(`${name} needs more files. Open or drop them next.`, fault);
      } else if (CONTEST_OPENING.test(textOf(bytes.subarray(0, 1 << 16)))) contest.solve(textOf(bytes));
      else throw error;
    }
  }

  element("open").addEventListener("click", () => input("files").click());
  input("files").addEventListener("change", () => {
    void open([...(input("files").files ?? [])]);
    input("files").value = "";
  });
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    element("drop").hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) element("drop").hidden = true;
  });
  addEventListener("drop", (event) => {
    element("drop").hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    void open([...event.dataTransfer.files]);
  });
}

async function contentsOf(chosen: File[]): Promise<Files> {
  if (chosen.reduce((sum, { size }) => sum + size, 0) > MOST_FILE_BYTES) {
    throw new Error("The playground takes up to 256 MB. Use the command line for more.");
  }
  const entries = chosen.map(async (file) => {
    const content = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, drop the files in it.`);
    });
    return [file.name, new Uint8Array(content)] as const;
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** Whether it is a tileset or a template. */
function isPart(name: string, files: Files): boolean {
  return (
    /\.(tsx|tsj|tx|tj)$/i.test(name) ||
    (/\.json$/i.test(name) && !textOf(files[name] as Uint8Array).includes('"layers"'))
  );
}

function mainName(files: Files): string {
  const rank = (name: string): number =>
    isPart(name, files) ? PRECEDENCE.length : PRECEDENCE.findIndex((pattern) => pattern.test(name));
  return Object.keys(files).reduce((best, name) => (rank(name) < rank(best) ? name : best));
}

/** Windows PowerShell writes UTF-16. */
function textOf(bytes: Uint8Array): string {
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  return new TextDecoder(encoding).decode(bytes);
}

function isContest(bytes: Uint8Array): boolean {
  try {
    const [first] = readCases(bytes);
    return first !== undefined;
  } catch {
    return false;
  }
}

/** The reader never guesses what a value means, so the user is asked. Gives nothing if they cancel. */
async function readAsking(name: string, files: Files): Promise<LoadedMap | undefined> {
  const cells: Legend = {};
  for (;;) {
    try {
      return read(files[name] as Uint8Array, { name, files, cells, maxCells: MOST_CELLS });
    } catch (error) {
      const { unknownValue, message } = error as Error & { unknownValue?: string };
      if (message.includes("maxCells")) {
        throw new Error(`${message.split("\n")[0]}\nUse the package or the command line for larger maps.`);
      }
      if (unknownValue === undefined || unknownValue in cells) throw error;
      const legend = await askMeaning(unknownValue, message, IMAGE.test(name) && !("empty" in cells));
      if (!legend) return undefined;
      Object.assign(cells, legend);
    }
  }
}

async function askMeaning(value: string, fault: string, isImage: boolean): Promise<Legend | undefined> {
  const dialog = element<HTMLDialogElement>("meaning-dialog");
  setText("meaning-value", value);
  setText("meaning-fault", fault.split("\n")[0] ?? "");
  // A scan or a photograph has thousands of colours.
  element("by-brightness").hidden = !isImage;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
  if (dialog.returnValue === "") return undefined;
  if (dialog.returnValue === "brightness") return BY_BRIGHTNESS;
  return { [value]: dialog.returnValue === "wall" ? "wall" : input("meaning-cost").valueAsNumber };
}
