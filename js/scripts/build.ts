/** Builds the package into dist/: the two WebAssembly modules, their glue, and the TypeScript. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const TARGET = "wasm32-unknown-unknown";
const js = fileURLToPath(new URL("..", import.meta.url));
const root = join(js, "..");
const targetFolder = process.env.CARGO_TARGET_DIR ?? join(root, "target");
const dist = join(js, "dist");
const generated = join(js, "src", "wasm");

/**
 * Code is compiled for size, but for what the kernels need: their short loops unrolled whole, and small functions
 * inlined. With the plain `opt-level = "s"` fields take three times as long.
 */
const LLVM_OPTIONS = {
  "force-attribute": "optsize",
  "inline-threshold": 60,
  "inlinehint-threshold": 60,
  "inlinecold-threshold": 5,
  "inline-cold-callsite-threshold": 5,
  "unroll-threshold": 300,
  "unroll-full-max-count": 10,
  "jump-threading-threshold": 2,
};

async function run(program: string, args: string[], env: Record<string, string> = {}): Promise<void> {
  const [status] = await once(
    spawn(program, args, { cwd: root, stdio: "inherit", env: { ...process.env, ...env } }),
    "exit",
  );
  if (status === 0) return;
  console.error(`The build stopped at: ${program} ${args.join(" ")}`);
  process.exit(1);
}

function hasTarget(): boolean {
  try {
    return existsSync(execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET]).toString().trim());
  } catch {
    return false;
  }
}

function compile(feature: string): Promise<void> {
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
  const flags = [
    // Without SIMD, fields take four times as long.
    "-Ctarget-feature=+simd128",
    "--cfg=gridhop_slim",
    ...Object.entries(LLVM_OPTIONS).map(([name, value]) => `-Cllvm-args=-${name}=${value}`),
    // Keeps the builder's folders out of the package.
    `--remap-path-prefix=${cargoHome}=cargo`,
  ];
  const command = `build --locked -p gridhop-wasm --profile wasm --target ${TARGET} --no-default-features --features`;
  return run("cargo", [...command.split(" "), feature], { CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") });
}

function compileBindgen(): Promise<void> {
  const command = "build --quiet --locked --manifest-path crates/gridhop-wasm/bindgen/Cargo.toml --target-dir";
  return run("cargo", [...command.split(" "), join(targetFolder, "bindgen")]);
}

/** Takes the module that was compiled last. */
function bind(feature: string): Promise<void> {
  const module = join(targetFolder, TARGET, "wasm", "gridhop_wasm.wasm");
  return run(join(targetFolder, "bindgen", "debug", "gridhop-bindgen"), [module, generated, feature]);
}

/** Higher levels take longer and gain nothing. */
function shrink(feature: string): Promise<void> {
  const name = `${feature}_bg.wasm`;
  const passes = [
    // The lowest addresses are the far end of the stack.
    "--low-memory-unused",
    "--zero-filled-memory",
    "-O1",
    ..."--optimize-added-constants-propagate --merge-similar-functions --code-folding --dae --rse".split(" "),
    ..."--coalesce-locals --simplify-locals --reorder-locals --vacuum".split(" "),
    // The copies of a generic function then lie side by side, where gzip finds them.
    "--reorder-functions-by-name",
  ];
  const program = join(js, "node_modules", "binaryen", "bin", "wasm-opt");
  return run(process.execPath, [program, join(generated, name), ...passes, "-o", join(dist, "wasm", name)]);
}

/** Every script lies directly in dist/, beside the folder `wasm`. */
async function bundle(): Promise<void> {
  await run(process.execPath, [join(js, "node_modules", "typescript", "bin", "tsc"), "-p", join(js, "src")]);
  await build({
    entryPoints: { index: join(js, "src", "index.ts"), files: join(js, "src", "files", "index.ts") },
    outdir: dist,
    chunkNames: "shared",
    bundle: true,
    splitting: true,
    minify: true,
    keepNames: true,
    sourcemap: true,
    format: "esm",
    target: "es2023",
  });
}

if (!hasTarget()) {
  console.error(`The build needs Rust and its WebAssembly target: rustup target add ${TARGET}`);
  process.exit(1);
}
for (const folder of [generated, dist]) rmSync(folder, { recursive: true, force: true });
mkdirSync(join(dist, "wasm"), { recursive: true });
await Promise.all([compileBindgen(), compile("questions")]);
await bind("questions");
await Promise.all([shrink("questions"), compile("files")]);
await bind("files");
await Promise.all([shrink("files"), bundle()]);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(root, licence), join(js, licence));
