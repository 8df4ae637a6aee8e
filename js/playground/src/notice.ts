/** The message over the map. A fault stays until it is dismissed or another map is opened. */

import { element, withText } from "./dom.js";

let timer = 0;

export function dismiss(): void {
  element("notice").hidden = true;
}

function show(isFault: boolean, ...content: (Node | string)[]): void {
  clearTimeout(timer);
  element("notice").hidden = false;
  element("notice").classList.toggle("fault", isFault);
  element("notice-text").replaceChildren(...content);
}

export function tell(text: string): void {
  show(false, text);
  timer = window.setTimeout(dismiss, 4000 + 40 * text.length);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function complain(what: string, error: unknown): void {
  show(true, withText("strong", what), `\n${messageOf(error)}`);
}

element("dismiss").addEventListener("click", dismiss);
