/** The box for contest input. Each answer is a button that puts its case on the board. */

import { type ContestCase, readCases } from "gridhop/files";
import { element, withText } from "./dom.js";
import type { Editor } from "./editor.js";
import { messageOf } from "./notice.js";
import { MOST_CELLS } from "./packing.js";
import { showPanel } from "./panel.js";
import { store, stored } from "./storage.js";

const MOST_CASES = 1000;
const TYPING_MS = 250;
const TITLES = { "teleport-maze": "Teleport maze", "battle-city": "Battle City" };

export class Contest {
  readonly #editor: Editor;
  readonly #box = element<HTMLTextAreaElement>("cases");

  constructor(editor: Editor) {
    this.#editor = editor;
    let timer = 0;
    this.#box.addEventListener("input", () => {
      store("cases", () => [this.#box.value, ""]);
      clearTimeout(timer);
      timer = window.setTimeout(() => this.#answer()[0]?.click(), TYPING_MS);
    });
    editor.listen((change) => {
      if (change === "scene") this.#markCurrent();
    });
    this.#box.value = stored("cases");
    this.#answer();
    this.#markCurrent();
  }

  solve(text: string): void {
    this.#box.value = text;
    store("cases", () => [text, ""]);
    element<HTMLDetailsElement>("contest").open = true;
    showPanel(true);
    this.#answer()[0]?.click();
    element("contest").scrollIntoView({ block: "nearest" });
  }

  #answer(): HTMLButtonElement[] {
    const buttons: HTMLButtonElement[] = [];
    let [note, isFault] = ["", false];
    try {
      for (const found of this.#box.value.trim() === "" ? [] : readCases(this.#box.value)) {
        if (buttons.length === MOST_CASES) {
          note = `These are the first ${MOST_CASES} answers. The command gridhop solve gives all.`;
          break;
        }
        buttons.push(this.#button(found, buttons.length + 1));
      }
    } catch (error) {
      [note, isFault] = [messageOf(error), true];
    }
    const items = buttons.map((button) => {
      const item = document.createElement("li");
      item.append(button);
      return item;
    });
    element("answers").replaceChildren(...items);
    Object.assign(element("cases-note"), { textContent: note, className: isFault ? "fault" : "" });
    return buttons;
  }

  #button({ format, grid, start, goal, noRoute }: ContestCase, number: number): HTMLButtonElement {
    const name = `${TITLES[format]}, case ${number}`;
    const button = withText("button", String(grid.pathCost(start, goal) ?? noRoute));
    button.prepend(withText("small", `Case ${number} `));
    button.value = name;
    button.disabled = grid.width * grid.height > MOST_CELLS;
    button.addEventListener("click", () =>
      this.#editor.open({ name, grid: grid.clone(), starts: [start], goals: [goal] }),
    );
    return button;
  }

  #markCurrent(): void {
    for (const button of element("answers").querySelectorAll("button")) {
      button.ariaCurrent = button.value === this.#editor.scene.name ? "true" : null;
    }
  }
}
