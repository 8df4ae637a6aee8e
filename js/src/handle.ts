/** Starts the WebAssembly, and owns objects in its memory. */

import { compiled } from "./bytes.js";
import init, { bytesInUse, checkRoom } from "./wasm/questions.js";

await init({ module_or_path: await compiled(new URL("./wasm/questions_bg.wasm", import.meta.url)) });

const LEAST_BALLAST = 4096;
const MOST_BALLAST = 2 ** 27;

/** That of the object that was freed last. A new buffer each frame would keep the collector busy. */
let spareBallast: ArrayBuffer | undefined;

/** Gives back an array that is about to be copied into the module's memory, unless there is no room for it. */
export function fitting<T extends ArrayBufferView>(array: T): T {
  // A call may have two.
  if (array.byteLength > 4096) checkRoom(2 * array.byteLength);
  return array;
}

interface Raw {
  free(): void;
  ballast?: ArrayBuffer | undefined;
}

/**
 * An object in the module's memory, which is freed once the garbage collector has taken this.
 *
 * The collector sees only a tiny wrapper, and would let a field a frame fill all memory before it
 * ran. So the wrapper carries a buffer as large as what it owns. Nothing reads or writes that.
 */
export class Handle<T extends Raw> {
  readonly #noun: string;
  #raw: T | undefined;
  #bytes: number;

  constructor(noun: string, make: () => T, inherited = 0) {
    this.#noun = noun;
    this.#bytes = inherited;
    const before = bytesInUse();
    this.#raw = make();
    this.#weigh(before);
  }

  get raw(): T {
    if (this.#raw === undefined) throw new Error(`this ${this.#noun} has been freed: make a new one`);
    return this.#raw;
  }

  /** For a call after which the object may own much more. */
  growing<R>(call: (raw: T) => R): R {
    const before = bytesInUse();
    const result = call(this.raw);
    this.#weigh(before);
    return result;
  }

  /** Gives the object up, to a call that consumes it. */
  take(): T {
    const { raw } = this;
    this.#raw = undefined;
    return raw;
  }

  /** As `take`, where the call makes an heir to the object's memory. */
  turnInto<U extends Raw>(noun: string, make: (raw: T) => U): Handle<U> {
    return new Handle(noun, () => make(this.take()), this.#bytes);
  }

  free(): void {
    if (this.#raw === undefined) return;
    spareBallast = this.#raw.ballast;
    this.take().free();
  }

  #weigh(before: number): void {
    this.#bytes = Math.max(0, this.#bytes + bytesInUse() - before);
    const wanted = Math.min(this.#bytes, MOST_BALLAST);
    // Growing by doubles keeps a job in many slices from making many buffers.
    if (wanted > Math.max(LEAST_BALLAST, 2 * (this.raw.ballast?.byteLength ?? 0))) {
      this.raw.ballast = spareBallast?.byteLength === wanted ? spareBallast : new ArrayBuffer(wanted);
      spareBallast = undefined;
    }
  }
}
