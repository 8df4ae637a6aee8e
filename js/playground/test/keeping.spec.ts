import { expect } from "@playwright/test";
import { Playground, test } from "./playground.js";

test("a reload loses nothing: no step of any sort, and not the view or the tool", async ({ page, playground }) => {
  await playground.hall();
  await page.locator("#heat").check();
  await playground.stroke([4, 0], [4, 1]);
  await playground.stroke([8, 1], [7, 1]);
  await playground.pick("8-way");
  await playground.pick("Link");
  await page.getByLabel("Jump cost").fill("0.5");
  await playground.stroke([1, 1], [6, 1]);
  await playground.undo();
  await page.getByRole("button", { name: "Zoom in" }).click();
  const camera = await playground.camera();
  await playground.reload();

  await playground.costs("7.83");
  for (const [key, value] of Object.entries(await playground.camera())) {
    expect(value).toBeCloseTo(camera[key as keyof typeof camera]);
  }
  await expect(page.locator("#heat")).toBeChecked();
  await expect(page.getByLabel("Jump cost")).toHaveValue("0.5");
  await expect(page.getByRole("radio", { name: "Link" })).toBeChecked();
  await page.getByRole("button", { name: "Redo" }).click();
  await playground.costs("2.5");
  for (const cost of ["7.83", "9", "10", "8", "37.81"]) {
    await playground.undo();
    await playground.costs(cost);
  }
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("a long history drops its oldest steps, and the rest outlast a reload", async ({ page, playground }) => {
  await playground.hall();
  const press = (keys: string[], ctrlKey = false) =>
    page.locator("#board").evaluate(
      (board, given) => {
        for (const key of given.keys)
          board.dispatchEvent(new KeyboardEvent("keydown", { key, ...given, bubbles: true }));
      },
      { keys, ctrlKey },
    );
  await playground.stroke([4, 0], [4, 1]);
  await page.mouse.move(...((await playground.points([6, 1]))[0] as [number, number]));
  await press(Array(150).fill(["ArrowLeft", "g", "ArrowRight", "g"]).flat());
  await playground.reload();
  await playground.costs("8");
  await press(Array(199).fill("z"), true);
  await playground.costs("7");
});

test("each tab keeps its own map, and a new one starts from the last", async ({ context, page, playground }) => {
  await playground.hall();
  await playground.reload();
  const second = new Playground(await context.newPage());
  await second.visit();
  await second.costs("8");
  await second.stroke([4, 0], [4, 1]);
  await second.reload();
  await second.costs("10");
  await page.reload();
  await playground.costs("8");
});

test("short of room it keeps the present map, and with none it says so", async ({ page, playground }) => {
  const allow = (most: number) =>
    page.evaluate((most) => {
      const { setItem } = Storage.prototype;
      Storage.prototype.setItem = function (key, text) {
        if (text.length > most) throw new DOMException("full", "QuotaExceededError");
        setItem.call(this, key, text);
      };
    }, most);
  await allow(900);
  await playground.hall();
  await playground.stroke([4, 0], [4, 1]);
  await playground.reload();
  await playground.costs("10");
  await playground.undo();
  await playground.costs("8");
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
  await allow(0);
  await playground.stroke([4, 0], [4, 2]);
  await expect(page.getByRole("alert")).toHaveText(/may be lost.*Save it as a file/s);
});

test("it starts on damaged storage, and works on where storage is blocked", async ({ page, playground }) => {
  await page.addInitScript(() => {
    for (const slot of ["history", "view"]) sessionStorage.setItem(`gridhop.${slot}`, '{"steps":[{}],"at":0}');
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("blocked", "SecurityError");
      },
    });
  });
  await playground.reload();
  await expect(page.getByRole("alert")).toHaveText(/cannot be brought back/);
  await playground.costs("37.81");
  await playground.hall();
  await expect(page.getByRole("alert")).toHaveText(/full or blocked/);
});
