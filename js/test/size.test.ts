import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

const contentOf = (name: string): Buffer => readFileSync(new URL(`../dist/${name}`, import.meta.url));

test("the first entry point stays under 350 KB gzipped", (context) => {
  const names = new Set(["wasm/questions_bg.wasm", "index.js"]);
  for (const name of names) {
    for (const [, script = ""] of String(contentOf(name)).matchAll(/(?:from|import)"\.\/([\w-]+\.js)"/g))
      names.add(script);
  }
  const bytes = [...names].reduce((sum, name) => sum + gzipSync(contentOf(name), { level: 9 }).length, 0);
  context.diagnostic(`${bytes} bytes in ${[...names].join(", ")}`);
  assert.ok(bytes < 350_000);
});
