import { expect, type Page } from "@playwright/test";
import { type Cell, test } from "./playground.js";

test.use({ viewport: { width: 375, height: 720 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true });

/** Each frame lists where every finger is. */
async function touch(page: Page, ...frames: Cell[][]): Promise<void> {
  const screen = await page.context().newCDPSession(page);
  for (const [at, fingers] of frames.entries()) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await screen.send("Input.dispatchTouchEvent", { type: at === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("every control fits a phone", async ({ page, playground }) => {
  await playground.shoot("phone");
  for (const control of await page
    .locator("header button, header select, #tools label, #options, .zoom button")
    .all()) {
    await expect(control).toBeInViewport({ ratio: 0.99 });
  }
  await page.setViewportSize({ width: 320, height: 568 });
  const [start] = (await playground.points([22, 36])) as [Cell];
  expect(await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.id, start)).toBe("marks");
  await playground.shoot("phone-small");
  await page.setViewportSize({ width: 375, height: 720 });
  await page.getByRole("button", { name: "Options" }).tap();
  await page.locator("#heat").tap();
  await expect(page.locator("#heat-key")).toBeVisible();
  await playground.shoot("phone-options");
  await playground.example("battle-city");
  await expect(page.locator("#answers")).toBeInViewport();
  await playground.shoot("phone-contest");
  await page.getByRole("button", { name: "Options" }).tap();
  await page.setViewportSize({ width: 760, height: 360 });
  await expect(page.locator("#tools")).toBeInViewport({ ratio: 0.99 });
  await playground.shoot("phone-sideways");
});

test("one finger paints and drags, and two zoom without leaving a mark", async ({ page, playground }) => {
  await playground.hall();
  const [top, middle, bottom, goal, near] = (await playground.points([4, 0], [4, 1], [4, 2], [8, 1], [6, 1])) as [
    Cell,
    Cell,
    Cell,
    Cell,
    Cell,
  ];
  await touch(page, [top], [middle]);
  await playground.costs("10");
  await touch(page, [goal], [near]);
  await playground.costs("8");
  const { scale } = await playground.camera();
  await touch(page, [bottom, [bottom[0] + 60, bottom[1]]], [bottom, [bottom[0] + 120, bottom[1]]]);
  expect((await playground.camera()).scale).toBeCloseTo(2 * scale, 0);
  await playground.costs("8");
  // Chromium takes a tap straight after a swipe as the end of a fling.
  await expect(async () => {
    await page.getByRole("button", { name: "Show the whole map" }).tap();
    expect((await playground.camera()).scale).toBe(scale);
  }).toPass();
  await touch(page, [bottom]);
  await playground.hasNoRoute(/cut off/);
  await playground.pick("Teleport");
  await playground.shoot("phone-no-route");
});
