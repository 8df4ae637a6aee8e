/** Puts the page together. What needs the reader of files comes after the first picture, if it can. */

import { Board } from "./board.js";
import type { Contest } from "./contest.js";
import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { CONTEST_INPUTS, EXAMPLES } from "./examples.js";
import { History } from "./history.js";
import { complain, dismiss } from "./notice.js";
import { connectPanel } from "./panel.js";
import { stored } from "./storage.js";

function isUpright(): boolean {
  return element("board").clientHeight > element("board").clientWidth;
}

async function restored(): Promise<Editor | undefined> {
  const kept = stored("history");
  if (kept === "") return undefined;
  // If this fails the page must not start, or its first edit would replace the stored map.
  const { restoredEditor } = await import("./keeping.js");
  try {
    return restoredEditor(kept);
  } catch {
    complain("Your last map cannot be brought back.", "What the browser stored is damaged, or from another version.");
    return undefined;
  }
}

async function connectFiles(editor: Editor, isEdited: () => boolean): Promise<Contest> {
  const [{ Contest }, { keepStored }, { connectOpening }, sharing] = await Promise.all([
    import("./contest.js"),
    import("./keeping.js"),
    import("./opening.js"),
    import("./sharing.js"),
  ]);
  const contest = new Contest(editor);
  connectOpening(editor, contest);
  keepStored(editor, isEdited());
  sharing.connectSharing(editor);
  sharing.followLinks(editor);
  for (const id of ["open", "save", "share"]) element<HTMLButtonElement>(id).disabled = false;
  return contest;
}

export async function start(): Promise<void> {
  const editor = (await restored()) ?? new Editor(History.of(EXAMPLES.keep(isUpright())));
  let isEdited = false;
  editor.listen(() => {
    isEdited = true;
  });
  connectPanel(editor);
  new Board(editor);
  const contest = connectFiles(editor, () => isEdited);
  contest.catch((error) => complain("Opening, saving and sharing are off. Reload the page to try again.", error));

  const examples = element<HTMLSelectElement>("examples");
  // On a closed list an arrow would open the first example at once, and never get past it.
  examples.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || !("showPicker" in HTMLSelectElement.prototype)) return;
    event.preventDefault();
    examples.showPicker();
  });
  examples.addEventListener("change", async () => {
    const { value } = examples;
    dismiss();
    if (value in EXAMPLES) editor.open(EXAMPLES[value as keyof typeof EXAMPLES](isUpright()));
    else (await contest).solve(CONTEST_INPUTS[value as keyof typeof CONTEST_INPUTS]);
  });
}
