import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { load } from "gridhop/files";
import { Playground, test } from "./playground.js";

test("a saved file holds the edited map", async ({ page, playground }) => {
  await playground.hall();
  await playground.stroke([4, 0], [4, 1]);
  const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#save").click()]);
  expect(download.suggestedFilename()).toBe("hall.toml");
  const { grid, starts, goals } = await load(await download.path(), { format: "toml" });
  expect(grid.pathCost(starts, goals)).toBe(10);
});

test("a link opens in another browser, and a damaged one keeps the map", async ({ browser, page, playground }) => {
  await playground.hall();
  await playground.stroke([4, 0], [4, 1]);
  await page.locator("#share").click();
  const link = await page.locator("#link").inputValue();
  await playground.shoot("share");

  const friend = new Playground(await browser.newPage());
  await friend.visit(`${link}).`);
  await friend.costs("10");
  // This letter is in a field of the zip that no reader of zips checks.
  const at = link.indexOf("#map=") + 20;
  for (const damaged of [link.slice(0, -40), link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1)]) {
    await friend.page.goto(damaged);
    await expect(friend.page.getByRole("alert")).toHaveText(/That link cannot be opened.*cut short/s);
    await friend.page.getByRole("button", { name: "Dismiss" }).click();
  }
  await friend.costs("10");
  await friend.reload();
  await friend.undo();
  await expect(friend.page.locator("#map-name")).toHaveText("The keep");
  await friend.page.close();
});

test("a bad file gets a message and keeps the map, and names stay text", async ({ page, playground }) => {
  await playground.hall();
  await playground.open({ "<img src=x>.txt": "S..\n.E" });
  await expect(page.getByRole("alert")).toHaveText(/your map stays.*<img src=x>\.txt, line 2/s);
  await playground.costs("8");
  await playground.shoot("bad-file");
  await playground.open({ "<b>.toml": 'version = 2\nfloors = ["S.E"]\n[units."<i>x</i>"]\nsize = 1' });
  await playground.costs("2");
  await expect(page.locator("#map-name")).toHaveText("<b>.toml");
  await page.locator("#unit").selectOption({ label: "<i>x</i>" });
  await expect(page.locator("#code")).toContainText('unit: "<i>x</i>"');
});

test("it asks what an unknown value means", async ({ page, playground }) => {
  await playground.open({ "lake.txt": "S~~E" });
  await expect(page.getByRole("dialog")).toContainText("What is ~ on this map?");
  await playground.shoot("meaning");
  await page.locator("#meaning-cost").fill("4");
  await page.getByRole("button", { name: "Ground" }).click();
  await playground.costs("9");
  await playground.open({ "scan.pgm": "P2 3 3 255 250 10 240 230 90 220 210 200 190 " });
  await playground.shoot("meaning-image");
  await page.getByRole("button", { name: "dark pixels" }).click();
  await playground.costs("6");
});

test("a contest's file goes to the box, in UTF-16 or with a fault too", async ({ page, playground }) => {
  await playground.open({ "input.txt": Buffer.from("\ufeff1 4\r\nYBBT\r\n", "utf16le") });
  await playground.costs("5");
  await playground.open({ "input.txt": "3\nS12\n0?0\n10E\n" });
  await expect(page.locator("#cases-note")).toHaveText(/line 3/);
  await playground.costs("5");
});

test("a map of digits with a fault is not taken for a contest's file", async ({ page, playground }) => {
  await playground.open({ "digits.txt": "11111\n1S11\n111E1\n" });
  await expect(page.getByRole("alert")).toHaveText(/cannot be opened.*digits\.txt, line 2/s);
  await expect(page.locator("#cases")).toHaveValue("");
});

test("a Tiled map is dropped with its tileset, and gets a start and a goal", async ({ page, playground }) => {
  const files = {
    "ground.tsx": `<tileset name="ground" tilewidth="8" tileheight="8" tilecount="1" columns="1">
      <tile id="0"><properties><property name="cost" type="float" value="2.5"/></properties></tile></tileset>`,
    "level.tmx": `<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
      <tileset firstgid="1" source="../tiles/ground.tsx"/>
      <layer name="floor" width="3" height="1"><data encoding="csv">1,1,1</data></layer></map>`,
  };
  const dataTransfer = await page.evaluateHandle((entries) => {
    const transfer = new DataTransfer();
    for (const [name, text] of entries) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(files));
  await page.dispatchEvent("#board", "dragover", { dataTransfer });
  await playground.shoot("drop");
  await page.dispatchEvent("#board", "drop", { dataTransfer });
  await playground.costs("5");
  await expect(page.locator("#drop")).toBeHidden();

  await playground.open({ "level.tmx": files["level.tmx"] });
  await expect(page.getByRole("alert")).toHaveText(/level\.tmx needs more files.*ground\.tsx/s);
  await playground.open({ "ground.tsx": files["ground.tsx"].replace("2.5", "3.5") });
  await playground.costs("7");
});

test("a unit sees its own map, and what is painted holds for it", async ({ page, playground }) => {
  await playground.open({
    "lake.toml": 'version = 2\nfloors = ["S~~~E"]\ncells = { "~" = "wall" }\nunits.boat.cells = { "~" = 8 }',
  });
  await playground.hasNoRoute(/cut off/);
  const ground = await playground.picture("ground");
  await page.locator("#unit").selectOption("boat");
  await playground.costs("25");
  expect(await playground.picture("ground")).not.toBe(ground);
  await page.locator("#save").click();
  await expect(page.getByRole("alert")).toHaveText(/gridhop path lake\.toml --unit=boat$/);
  await page.locator("#unit").selectOption("None");
  await playground.stroke([2, 0]);
  await page.locator("#unit").selectOption("boat");
  await playground.hasNoRoute(/cut off/);
});

test("a file's units and floors can be chosen", async ({ page, playground }) => {
  await playground.open({
    "battle.toml": readFileSync(new URL("../../../examples/battle.toml", import.meta.url), "utf8"),
  });
  await page.locator("#unit").selectOption("tank");
  await expect(page.locator("#size-text")).toHaveText("2 × 2");
  await playground.shoot("unit");
  await page.getByRole("radio", { name: "Hex" }).click();
  await expect(page.getByRole("alert")).toHaveText(/size 2 on hexagons/);
  await expect(page.getByRole("radio", { name: "8-way" })).toBeChecked();
  await playground.open({
    "tower.toml": 'version = 1\nfloors = ["S.a", "E.a"]\n[[closed]]\nat = [0, 0]\nside = "north"',
  });
  await playground.costs("4");
  const first = await playground.picture("ground");
  await page.locator("#floor").fill("1");
  expect(await playground.picture("ground")).not.toBe(first);
});
