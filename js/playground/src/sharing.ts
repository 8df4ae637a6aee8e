/** The scene's life beyond this browser: links and saved files. */

import { save } from "gridhop/files";
import { element, input, setText } from "./dom.js";
import type { Editor } from "./editor.js";
import { complain, dismiss, tell } from "./notice.js";
import { pack, unpack } from "./packing.js";

const LINK_PREFIX = "#map=";
/** Browsers refuse longer addresses. */
const MOST_LINK_LENGTH = 1_000_000;

/** A link's map opens as one more step, so Undo brings back the user's own. */
export function followLinks(editor: Editor): void {
  const follow = (): void => {
    const { hash, pathname, search } = location;
    if (!hash.startsWith(LINK_PREFIX)) return;
    // Or a reload would open the link again, over the user's edits.
    history.replaceState(null, "", pathname + search);
    try {
      // A link at the end of a sentence may come with its full stop or bracket.
      const { scene, settings } = unpack(hash.slice(LINK_PREFIX.length).match(/^[\w-]*/)?.[0] ?? "");
      dismiss();
      editor.open(scene, settings);
    } catch (error) {
      complain("That link cannot be opened, so your map stays. Ask for the link again.", error);
    }
  };
  addEventListener("hashchange", follow);
  follow();
}

export function connectSharing(editor: Editor): void {
  element("share").addEventListener("click", () => {
    const link = new URL(LINK_PREFIX + pack(editor.scene, editor.settings, 9), location.href).href;
    if (link.length > MOST_LINK_LENGTH)
      return complain("This map is too large for a link.", "Save it, and send the file.");
    input("link").value = link;
    setText("copy", "Copy");
    element<HTMLDialogElement>("share-dialog").showModal();
    input("link").setSelectionRange(0, link.length, "backward");
    input("link").scrollLeft = 0;
  });
  element("copy").addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(input("link").value);
      setText("copy", "Copied");
    } catch {
      input("link").select();
      setText("copy", "Copy it from the box");
    }
  });
  element("save").addEventListener("click", () => {
    const words = editor.scene.name
      .replace(/\.\w+$/, "")
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu);
    const name = `${words?.join("-") ?? "map"}.toml`;
    const files = save(editor.scene, name);
    for (const [download, bytes] of files) {
      const href = URL.createObjectURL(new Blob([bytes as BlobPart]));
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
    const together = files.size > 1 ? `Keep ${[...files.keys()].join(" and ")} in one folder.\n` : "";
    tell(`${together}The command line opens it: gridhop path ${name}${flagsFor(editor)}`);
  });
}

/** A map file does not say who walks, and without that the command would give another cost. */
function flagsFor({ scene, settings: { unit, size } }: Editor): string {
  const quoted = (word: string): string => (/^\w[\w-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const usualSize = unit === null ? 1 : scene.grid.units().get(unit)?.size;
  return (unit === null ? "" : ` --unit=${quoted(unit)}`) + (size === usualSize ? "" : ` --size=${size}`);
}
