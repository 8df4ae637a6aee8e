/** Builds the playground into site/, which any static host can serve. With --serve it serves that on this computer. */

import { cpSync, existsSync, rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { context } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
if (!existsSync("dist/wasm/files_bg.wasm")) await import("./build.js");

rmSync("site", { recursive: true, force: true });
for (const name of ["questions", "files"]) cpSync(`dist/wasm/${name}_bg.wasm`, `site/wasm/${name}_bg.wasm`);
cpSync("node_modules/@fontsource-variable/inter/LICENSE", "site/inter-licence.txt");
const bundler = await context({
  entryPoints: ["playground/index.html", "playground/icon.svg", "playground/style.css", "playground/src/main.ts"],
  assetNames: "[name]",
  entryNames: "[name]",
  outdir: "site",
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2023",
});
await bundler.rebuild();
if (process.argv.includes("--serve")) {
  const chosen = process.env.PORT ? { port: Number(process.env.PORT) } : {};
  const { port } = await bundler.serve({ servedir: "site", host: "127.0.0.1", ...chosen });
  // The server is a process of its own, which would outlive this one.
  process.once("SIGTERM", () => bundler.dispose());
  console.log(`The playground is at http://127.0.0.1:${port}/`);
} else {
  await bundler.dispose();
}
