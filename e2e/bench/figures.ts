import { expect, type Page } from "@playwright/test";

/** What the Go benchmark that started this run has passed to it. */
export const fact = (name: string) => process.env[`BENCH_${name}`] ?? "";
export const seed = fact("SEED");
export const size = (full: number, tiny: number) => (fact("SMALL") === "true" ? tiny : full);
export const ITEM = "#transcript [data-kind]";

export function report(name: string, value: number, heap?: number) {
  expect(value, name).not.toBeNaN();
  console.log(`figure: ${JSON.stringify({ name, value, heap })}`);
}

export function percentile(samples: number[], p: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * p) / 100) - 1] ?? Number.NaN;
}

export async function median(sample: (round: number) => Promise<number>): Promise<number> {
  const samples: number[] = [];
  for (let round = 0; round < size(3, 1); round++) samples.push(await sample(round));
  return percentile(samples, 50);
}

/** Sets `window.measured` to the time from the next such event until an element shows a text. */
export function timeFrom(page: Page, event: string, text: string, selector = ITEM) {
  return page.evaluate(
    ([selector, event, text]) => {
      window.measured = new Promise((resolve) => {
        const start = ({ timeStamp }: Event) => window.painted(selector, text).then((end) => resolve(end - timeStamp));
        addEventListener(event, start, { once: true, capture: true });
      });
    },
    [selector, event, text] as const,
  );
}

/** Types in the focused message box during a turn, and returns the 99th percentile of the time from key to paint. */
export async function keyDelay(page: Page): Promise<number> {
  const delays = await page.evaluateHandle(() => {
    const samples: number[] = [];
    addEventListener("keydown", async ({ timeStamp }) => samples.push((await window.nextPaint()) - timeStamp));
    return samples;
  });
  await page.keyboard.type("now also handle the empty case ".repeat(size(4, 1)), { delay: size(70, 0) });
  await expect(page.locator("#stop")).toBeVisible();
  await page.evaluate(() => window.nextPaint());
  return percentile(await delays.jsonValue(), 99);
}
