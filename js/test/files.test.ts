import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { crc32, deflateSync } from "node:zlib";
import { Grid } from "gridhop";
import { type LoadedMap, load, read, readCases, save } from "gridhop/files";

const example = (name: string): URL => new URL(`../../examples/${name}`, import.meta.url);

const TILESET = `<tileset name="ground" tilewidth="8" tileheight="8" tilecount="3" columns="3">
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="2"><properties><property name="cost" type="float" value="2.5"/></properties></tile>
</tileset>`;
const LEVEL = `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="../tile sets/ground.tsx"/>
  <layer name="floor" width="3" height="1"><data encoding="csv">1,2,3</data></layer>
</map>`;
const LEVEL_COSTS = [1, Infinity, 2.5];

function greyPng(row: number[]): Uint8Array {
  const word = (value: number): number[] => [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
  const chunk = (type: string, data: number[]): number[] => {
    const body = Buffer.from([...Buffer.from(type), ...data]);
    return [...word(data.length), ...body, ...word(crc32(body))];
  };
  const header = chunk("IHDR", [...word(row.length), ...word(1), 8, 0, 0, 0, 0]);
  const pixels = chunk("IDAT", [...deflateSync(Uint8Array.of(0, ...row))]);
  return Uint8Array.of(0x89, ...Buffer.from("PNG\r\n\x1a\n"), ...header, ...pixels, ...chunk("IEND", []));
}

function reopened(map: Parameters<typeof save>[0]): LoadedMap {
  const files = Object.fromEntries(save(map));
  return read(files["map.toml"] as Uint8Array, { name: "map.toml", files });
}

test("text has its legend, ends and portals", () => {
  const { grid, starts, goals } = read("S.a#..\n~~.#aE", { cells: { "~": 4 }, jumpCost: 1 });
  assert.deepEqual([starts, goals], [[[0, 0]], [[5, 1]]]);
  assert.deepEqual([grid.pathCost(starts, goals), grid.kind([0, 1]), grid.portals()[0]?.name], [4, "~", "a"]);
});

test("a loaded grid takes any kind that its legend knows, but no mark", () => {
  const toml = 'version = 2\nfloors = ["S.E"]\n[cells]\n"~" = "wall"\n[units.boat]\ncells = { "~" = 2 }';
  const { grid } = read(toml, { name: "a.toml" });
  grid.setKind([1, 0], "~");
  assert.deepEqual([grid.pathCost([0, 0], [2, 0]), grid.pathCost([0, 0], [2, 0], { unit: "boat" })], [null, 3]);
  grid.setKind([1, 0], 7);
  assert.equal(grid.cost([1, 0]), 7);
  assert.throws(() => grid.setKind([1, 0], "S"), /means a start/);
  assert.throws(() => grid.setKind([1, 0], "?"), /no kind "\?"/);
});

test("an image is read", () => {
  assert.deepEqual([...read(greyPng([255, 0, 255])).grid.costs()], [1, Infinity, 1]);
});

test("a Tiled map finds its tileset by path or by bare name, or says which it lacks", () => {
  for (const path of ["tile sets/ground.tsx", "ground.tsx"]) {
    assert.deepEqual([...read(LEVEL, { name: "maps/a.tmx", files: { [path]: TILESET } }).grid.costs()], LEVEL_COSTS);
  }
  assert.throws(
    () => read(LEVEL, { name: "maps/a.tmx" }),
    /ground\.tsx: cannot read this tileset: there is no such file/,
  );
});

test("load brings a map and its tileset from disk", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "gridhop-"));
  context.after(() => rmSync(folder, { recursive: true }));
  for (const name of ["maps", "tile sets"]) mkdirSync(join(folder, name));
  writeFileSync(join(folder, "maps", "a #1.tmx"), LEVEL);
  await assert.rejects(load(join(folder, "maps", "a #1.tmx")), /ground\.tsx/);
  writeFileSync(join(folder, "tile sets", "ground.tsx"), TILESET);
  assert.deepEqual([...(await load(join(folder, "maps", "a #1.tmx"))).grid.costs()], LEVEL_COSTS);
  await assert.rejects(load(join(folder, "none.txt")), /none\.txt cannot be read/);
});

test("load brings them from a server", async (context) => {
  const pages: Record<string, string> = {
    "/maps/a.tmx": LEVEL,
    "/100%.txt": "S.E",
    "/tile%20sets/ground.tsx": TILESET,
  };
  const server = createServer(({ url = "" }, response) => response.writeHead(url in pages ? 200 : 404).end(pages[url]));
  context.after(() => server.close().closeAllConnections());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  assert.deepEqual([...(await load(`${site}/maps/a.tmx`)).grid.costs()], LEVEL_COSTS);
  assert.equal((await load(`${site}/100%.txt`)).grid.width, 3);
  await assert.rejects(load("http://"), /location cannot be "http:\/\/": give a URL/);
  await assert.rejects(load(`${site}/b.tmx`), /status 404/);
});

test("errors word their mends as options", () => {
  assert.throws(() => read("1,0\n1,1", { name: "a.csv" }), { message: /cells: \{ "0": "wall" \}/, unknownValue: "0" });
  assert.throws(() => read("S..E", { maxCells: 2 }), /maxCells: 4/);
  assert.throws(() => read("S..\n.E", { name: "a.txt" }), /a\.txt, line 2/);
  assert.throws(() => read("S.E", { cells: { x: "lava" as never } }), /"lava" is not a meaning/);
  assert.throws(() => read(greyPng([0, 0]).subarray(0, 40)), /cut short|damaged/);
  assert.throws(() => read('version = 1\nsource = "a.toml"', { name: "a.toml" }), /nest more than|refers to itself/);
  for (const key of ["cell_size = [2, 3]", 'moves = "16"']) {
    const toml = `version = 2\nfloors = [".."]\n${key}`;
    assert.throws(() => read(toml, { name: "a.toml" }), /a\.toml.*has no knight's steps, lengths or slopes/s);
  }
  assert.throws(() => read("S.E", { moves: 6 as never }), /use 4, 8, .*hex-even-q$/);
  assert.equal(read("S.E").grid.width, 3);
});

test("a saved map opens whole", async () => {
  const map = await load(example("battle.toml"));
  map.grid.setCost([0, 0], 1.25);
  map.grid.setThinWall([3, 3], "south");
  const facts = ({ grid, starts, goals }: LoadedMap) => ({
    ends: [starts, goals],
    rules: grid.rules,
    cells: [grid.costs(), grid.closedMasks(), grid.kind([0, 0]), grid.kind([20, 0])],
    portals: grid.portals().map(({ id: _, ...portal }) => portal),
    units: [...grid.units().keys()].map((unit) =>
      grid
        .fieldTo(
          [
            [34, 2],
            [20, 0],
          ],
          { unit },
        )
        .costs(),
    ),
  });
  assert.deepEqual(facts(reopened(map)), facts(map));
  assert.deepEqual([...map.grid.units().keys()].sort(), ["boat", "tank"]);
});

test("costs that no alphabet can draw are saved beside the map file", () => {
  const grid = new Grid({ width: 20, height: 20, costs: Array.from({ length: 400 }, (_, at) => at / 3) });
  assert.deepEqual([...save({ grid }, "hills.toml").keys()], ["hills.toml", "hills.costs.npy"]);
  assert.deepEqual(reopened({ grid }).grid.costs(), grid.costs());
});

test("kinds that are words are saved under spare characters", () => {
  const grid = new Grid({ width: 2, height: 1, kinds: ["grass", "lake"], cells: { grass: 1, lake: "wall" } });
  grid.addUnit("duck", { cells: { lake: 2 } });
  assert.equal(reopened({ grid }).grid.pathCost([0, 0], [1, 0], { unit: "duck" }), 2);
});

test("contest cases come one by one, up to a fault", () => {
  const answers: unknown[] = [];
  const solve = (input: string | Uint8Array): void => {
    for (const { grid, start, goal, noRoute } of readCases(input)) answers.push(grid.pathCost(start, goal) ?? noRoute);
  };
  solve(readFileSync(example("teleport-maze.txt")));
  solve(readFileSync(example("battle-city.txt")));
  assert.throws(() => solve("1 3\nYST\n1 3\nY?T\n"), /line 4/);
  assert.deepEqual(answers, [4, "Oh No!", 8, "-1"]);
});

const realMaps = new URL("../../../shared/data/", import.meta.url);
test("real maps open", { skip: !existsSync(realMaps) && "it needs ../shared" }, async () => {
  const names = [
    "tiled/terra-arcana/chasm.tmx",
    "tiled/rs-tiled/tiled_base64_zstandard.tmx",
    "images/braid200.png",
    "movingai/arena.map",
    "terrain/bricks-4.toml",
  ];
  for (const name of names) {
    const { grid } = await load(new URL(name, realMaps));
    assert.ok(grid.costs().some(Number.isFinite), name);
  }
});

test("a raster's mends name nothing that the package lacks", () => {
  assert.throws(() => read("II*\0\x08\0\0\0", { name: "dem.tif" }), /gdal_translate IN OUT\.asc/);
  const { notes } = read("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 2\n", { name: "dem.asc" });
  assert.match(notes.join("\n"), /--lengths metres on the command line/);
});
