/** The playground as a user handles it. Every test fails on an error in the page, and leaves screenshots. */

import { test as base, expect, type Page } from "@playwright/test";

export type Cell = [x: number, y: number];

export class Playground {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async visit(url = "/"): Promise<void> {
    await this.page.goto(url);
    await this.ready();
  }

  async ready(): Promise<void> {
    await expect(this.page.locator("#share")).toBeEnabled();
    await this.drawn();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.ready();
  }

  async drawn(): Promise<void> {
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async camera(): Promise<{ x: number; y: number; scale: number }> {
    await this.drawn();
    return this.page.locator("#board").evaluate((board) => {
      const [x = 0, y = 0, scale = 0] = (board.dataset.camera ?? "").split(" ").map(Number);
      const { left, top } = board.getBoundingClientRect();
      return { x: left + x, y: top + y, scale };
    });
  }

  /** Where the middles of these square cells are on the page. */
  async points(...cells: Cell[]): Promise<Cell[]> {
    const { x, y, scale } = await this.camera();
    return cells.map((cell) => [x + (cell[0] + 0.5) * scale, y + (cell[1] + 0.5) * scale]);
  }

  async stroke(...cells: Cell[]): Promise<void> {
    for (const [at, point] of (await this.points(...cells)).entries()) {
      await this.page.mouse.move(...point);
      if (at === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  async pick(name: string): Promise<void> {
    await this.page.getByRole("radio", { name, exact: true }).check();
  }

  async example(name: string): Promise<void> {
    await this.page.locator("#examples").selectOption(name);
  }

  async open(files: Record<string, string | Buffer>): Promise<void> {
    const list = Object.entries(files).map(([name, text]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(text),
    }));
    await this.page.locator("#files").setInputFiles(list);
  }

  /** Nine cells by three, whose ends at [0, 1] and [8, 1] are eight steps apart. */
  async hall(): Promise<void> {
    await this.open({ "hall.txt": ".........\nS.......E\n........." });
    await this.costs("8");
  }

  async costs(cost: string): Promise<void> {
    await expect(this.page.locator("#cost")).toBeVisible();
    await expect(this.page.locator("#cost")).toHaveText(cost);
  }

  async hasNoRoute(why: RegExp): Promise<void> {
    await expect(this.page.locator("#reason")).toBeVisible();
    await expect(this.page.locator("#reason")).toHaveText(why);
  }

  /** What one of the two canvases shows. */
  async picture(layer: "ground" | "marks"): Promise<string> {
    await this.drawn();
    return this.page.locator(`#${layer}`).evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
  }

  async undo(): Promise<void> {
    await this.page.getByRole("button", { name: "Undo" }).click();
  }

  async shoot(name: string): Promise<void> {
    await this.drawn();
    await this.page.screenshot({ path: `${test.info().project.outputDir}/${name}.png` });
  }
}

export const test = base.extend<{ playground: Playground }>({
  playground: async ({ page }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const playground = new Playground(page);
    await playground.visit();
    await use(playground);
    expect(errors).toEqual([]);
  },
});
