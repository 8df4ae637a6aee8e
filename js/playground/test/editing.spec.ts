import { expect } from "@playwright/test";
import { type Cell, test } from "./playground.js";

test("it opens on a route through a teleport, with waypoints, heat and a crowd to switch on", async ({
  page,
  playground,
}) => {
  await expect(page.locator("#jumps")).toHaveText("1");
  await expect(page.locator("#time")).toHaveText(/^[\d.]+ [µm]s$/);
  await playground.shoot("first");
  const [ground, marks] = [await playground.picture("ground"), await playground.picture("marks")];
  await page.locator("#waypoints").check();
  expect(await playground.picture("marks")).not.toBe(marks);
  await page.locator("#heat").check();
  await expect.poll(() => playground.picture("ground")).not.toBe(ground);
  await playground.shoot("heat");
  await page.locator("#heat").uncheck();
  expect(await playground.picture("ground")).toBe(ground);
  await page.locator("#crowd").check();
  const crowd = await playground.picture("marks");
  await expect.poll(() => playground.picture("marks")).not.toBe(crowd);
  await playground.shoot("crowd");
});

test("the route follows painting and dragging, and the history takes each back", async ({ page, playground }) => {
  await playground.hall();
  await playground.stroke([4, 0], [4, 1]);
  await playground.costs("10");
  await playground.pick("Water");
  await playground.stroke([4, 2]);
  await playground.costs("17");
  await playground.stroke([8, 1], [6, 1], [2, 1]);
  await playground.costs("2");
  for (const cost of ["17", "10", "8"]) {
    await page.keyboard.press("Control+z");
    await playground.costs(cost);
  }
  await page.getByRole("button", { name: "Redo" }).click();
  await playground.costs("10");
});

test("it says why there is no route, and teleports and links make one", async ({ page, playground }) => {
  await playground.hall();
  await playground.stroke([4, 0], [4, 2]);
  await playground.hasNoRoute(/cut off/);
  await playground.shoot("no-route");
  await playground.pick("Teleport");
  await playground.stroke([2, 1]);
  await playground.stroke([6, 1]);
  await playground.costs("6");
  await playground.pick("Erase");
  await playground.stroke([2, 1]);
  await playground.hasNoRoute(/cut off/);
  await playground.pick("Link");
  await page.getByLabel("Jump cost").fill("0.5");
  await playground.stroke([1, 1], [7, 1]);
  await playground.costs("2.5");
  await playground.shoot("link");
  await playground.stroke([0, 1], [4, 0]);
  await playground.hasNoRoute(/start is on a wall/);
});

test("moves, corners, hexagons and the unit's size change the answer", async ({ page, playground }) => {
  await playground.open({ "corner.txt": "S#..\n.E..\n...." });
  await playground.costs("2");
  await playground.pick("8-way");
  await playground.pick("One");
  await playground.costs("1.41");
  await page.locator("#size").fill("2");
  await playground.hasNoRoute(/2 × 2 unit does not fit at the start/);
  await playground.pick("Hex");
  await playground.costs("2");
  await expect(page.locator("#size")).toBeDisabled();
  await playground.example("hexagons");
  await expect(page.locator("#map-name")).toHaveText("Hexagon isles");
  await playground.shoot("hexagons");
});

test("the field follows building", async ({ page, playground }) => {
  await playground.hall();
  await page.locator("#crowd").check();
  await playground.stroke([4, 0], [4, 1]);
  await page.mouse.move(...((await playground.points([3, 1]))[0] as [number, number]));
  await expect(page.locator("#cell")).toHaveText("3, 1 · grass · cost 1 · 7 to the goal");
});

test("a stroke redraws only its own part, and leaves what a whole redraw would", async ({ page, playground }) => {
  const pixels = async () => {
    await playground.drawn();
    return page.locator("#ground").evaluateHandle((canvas: HTMLCanvasElement) => {
      return canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data as Uint8ClampedArray;
    });
  };
  const wide = `S${".".repeat(1499)}\n${`${".".repeat(1500)}\n`.repeat(98)}${".".repeat(1499)}E`;
  for (const [map, from, to] of [
    [undefined, [5, 3], [21, 9]],
    [wide, [500, 20], [700, 80]],
  ] as [string | undefined, Cell, Cell][]) {
    if (map) await playground.open({ "wide.txt": map });
    await expect(page.locator("#map-name")).toHaveText(map ? "wide.txt" : "The keep");
    const before = await pixels();
    await playground.stroke(from, to);
    const patched = await pixels();
    await page.keyboard.press("0");
    const apart = (a: typeof before, b: typeof before): Promise<number> =>
      page.evaluate(([a, b]) => a.filter((level, at) => Math.abs(level - (b[at] as number)) > 48).length, [
        a,
        b,
      ] as const);
    expect(await apart(before, patched)).toBeGreaterThan(100);
    expect(await apart(patched, await pixels())).toBe(0);
  }
});

test("the keyboard alone edits the map", async ({ page, playground }) => {
  await playground.hall();
  await page.locator("#share").focus();
  for (const key of ["Tab", "ArrowRight", "ArrowRight", "2"]) await page.keyboard.press(key);
  await page.keyboard.down("Space");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.up("Space");
  await playground.costs("10");
  for (const key of ["ArrowRight", "g"]) await page.keyboard.press(key);
  await playground.costs("6");
  await playground.shoot("keyboard");
  await page.locator("#examples").focus();
  await page.keyboard.press("ArrowDown");
  await expect(page.locator("#examples:open")).toBeVisible();
  await expect(page.locator("#map-name")).toHaveText("hall.txt");
});

test("the large world zooms, pans and takes edits", async ({ page, playground }) => {
  await playground.example("world");
  await expect(page.locator("#map-name")).toHaveText("World, 1024 × 1024");
  const whole = await playground.camera();
  await expect(page.locator("#cost")).toBeVisible();
  await playground.shoot("world");
  await page.locator("#heat").check();
  await expect(page.locator("#heat-most")).toHaveText(/^\d,\d{3}$/);
  await playground.shoot("world-heat");
  await page.locator("#heat").uncheck();
  await page.mouse.move(...((await playground.points([140, 880]))[0] as [number, number]));
  for (let turn = 0; turn < 7; turn++) await page.mouse.wheel(0, -200);
  await expect.poll(async () => (await playground.camera()).scale).toBeGreaterThan(20 * whole.scale);
  await playground.pick("Move");
  const near = await playground.camera();
  await playground.stroke([143, 876], [153, 876]);
  expect((await playground.camera()).x).toBeCloseTo(near.x + 10 * near.scale, 0);
  await playground.shoot("world-near");
  await playground.pick("Wall");
  await playground.stroke([137, 877], [143, 877], [143, 883], [137, 883], [137, 877]);
  await playground.hasNoRoute(/cut off/);
  await page.reload();
  await playground.hasNoRoute(/cut off/);
  await playground.undo();
  await expect(page.locator("#cost")).toBeVisible();
});

test("both contest problems are answered, and so is pasted input", async ({ page, playground }) => {
  const answers = page.locator("#answers button");
  await playground.example("teleport-maze");
  await expect(answers).toHaveText([/Case 1\s\d+/, /Case 2\s4$/, /Case 3\sOh No!/]);
  await playground.shoot("teleport-maze");
  await answers.nth(1).click();
  await playground.costs("4");
  await playground.example("battle-city");
  await expect(answers).toHaveText([/Case 1\s\d+/, /Case 2\s8$/]);
  await playground.shoot("battle-city");
  await page.locator("#cases").fill("1 4\nYBBT\n1 3\nY?T\n");
  await playground.costs("5");
  await expect(page.locator("#cases-note")).toHaveText(/line 4/);
  await playground.shoot("bad-case");
});
