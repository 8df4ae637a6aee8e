/** Work that is spread over frames: a generator that yields wherever it may pause. */

export type Slices<T = void> = Generator<void, T>;

/** Cells that a search examines between two looks at the clock. */
export const SLICE_WORK = 20_000;

/** Does at least one slice, and says whether the work has ended. */
export function workUntil(slices: Slices, until: number): boolean {
  do if (slices.next().done) return true;
  while (performance.now() < until);
  return false;
}
