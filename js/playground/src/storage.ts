/**
 * The browser's storage, which may be full or forbidden. Each tab has its own, so that a reload never brings
 * another tab's map. A new tab starts from what was stored last.
 */

export type Slot = "history" | "cases" | "view";

type Area = "sessionStorage" | "localStorage";

function get(area: Area, slot: Slot): string | null {
  try {
    return window[area].getItem(`gridhop.${slot}`);
  } catch {
    return null;
  }
}

function set(area: Area, slot: Slot, text: string): boolean {
  try {
    window[area].setItem(`gridhop.${slot}`, text);
    return true;
  } catch {
    return false;
  }
}

/** It is empty if nothing is stored. */
export function stored(slot: Slot): string {
  const own = get("sessionStorage", slot);
  if (own !== null) return own;
  const last = get("localStorage", slot) ?? "";
  set("sessionStorage", slot, last);
  return last;
}

/** Stores the first of the offers that there is room for, and says whether there was one. */
export function store(slot: Slot, offers: () => Iterable<string>): boolean {
  const takes = (area: Area): boolean => {
    for (const text of offers()) if (set(area, slot, text)) return true;
    return false;
  };
  return [takes("sessionStorage"), takes("localStorage")].every(Boolean);
}

/** A phone may end a hidden page without telling it. */
export function onLeaving(act: () => void): void {
  addEventListener("pagehide", act);
  document.addEventListener("visibilitychange", () => document.hidden && act());
}
