import type { Page } from "@playwright/test";
import { expect, items, type Reins, setHidden, test, visit } from "../browser/fixtures.ts";
import { coldLoad, instrument, plainPhone, slowCpu, slowNetwork } from "../browser/measure.ts";
import { ITEM, keyDelay, median, percentile, report, seed, size, timeFrom } from "./figures.ts";

/** Returns a tab whose agent is running. */
async function tabWith(reins: Reins, script: string): Promise<string> {
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, `${script}\nsay The end.`, "--wait");
  return tab;
}

async function show(page: Page, tab: string) {
  await visit(page, `#/tabs/${tab}`);
  await expect(items(page, "reply").last()).toHaveText("The end.");
}

test("loading and opening, on a phone", async ({ browser, reins }) => {
  const usual = await tabWith(reins, `items ${size(5000, 50)} ${seed}`);
  const huge = await tabWith(reins, `items ${size(50_000, 50)} ${seed}`);
  const page = await plainPhone(browser, reins);
  const home = new URL("./", page.url()).href;
  await slowNetwork(page);
  await slowCpu(page);
  const loadHome = () => coldLoad(page, home, ".tab-row", "items");

  let bytes = 0;
  const load = async () => {
    const loaded = await loadHome();
    bytes = Math.max(bytes, loaded.bytes);
    return loaded.milliseconds;
  };
  report("Phone, empty cache: time", await median(load));
  report("Phone, empty cache: bytes", bytes / 1000);

  const tap = (tab: string) => async () => {
    await loadHome();
    // A person needs a moment to find the row.
    await page.waitForTimeout(size(1000, 0));
    await timeFrom(page, "pointerup", "The end.");
    await page.locator(`.tab-row[href$="${tab}"]:visible`).tap();
    return page.evaluate(() => window.measured);
  };
  report("Phone: tap a 5,000-item tab", await median(tap(usual)));
  report("Phone: tap a 50,000-item tab", await median(tap(huge)));
  const byLink = async () => (await coldLoad(page, `${home}#/tabs/${huge}`, ITEM, "The end.")).milliseconds;
  report("Phone: open that tab by link, empty cache", await median(byLink));
  await page.close();
});

test("waking and typing, on a phone", async ({ browser, reins }) => {
  const tab = await tabWith(reins, `items 100 ${seed}`);
  const page = await plainPhone(browser, reins);
  await show(page, tab);
  await slowNetwork(page);
  await slowCpu(page);

  const wake = async (round: number) => {
    await setHidden(page, true);
    // Setting the context offline would leave the open stream running.
    await page.evaluate(() => window.stop());
    await page.route("**/api/events", (route) => route.abort());
    await reins.run("tab", "send", tab, `items ${size(498, 8)} ${seed}\nsay Round ${round}.`, "--wait");
    await expect(page.getByText(`Round ${round}.`, { exact: true })).toHaveCount(0);
    await page.unrouteAll();
    await timeFrom(page, "visibilitychange", `Round ${round}.`);
    await setHidden(page, false);
    return page.evaluate(() => window.measured);
  };
  report("Phone: wake to caught up, 500 items missed", await median(wake));

  await reins.run("tab", "send", tab, `essay 20000 200 ${seed}`);
  await page.locator("#message").tap();
  await page.waitForTimeout(size(3000, 0));
  report("Phone: key press to paint while streaming, p99", await keyDelay(page));
  await page.close();
});

/** Milliseconds from the agent writing each chunk to its being in the DOM. */
async function delaysToDom(page: Page, reins: Reins, chunks: number, rate: number) {
  const tab = await tabWith(reins, "say Ready.");
  await show(page, tab);
  const arrivals = await page.evaluateHandle((last) => {
    const seen: { at: number; length: number }[] = [];
    const reply = () => [...document.querySelectorAll("[data-kind=reply]")].slice(2).map((e) => e.textContent);
    const done = new Promise<{ seen: typeof seen; text: string }>((resolve) => {
      const observer = new MutationObserver(() => {
        const at = performance.timeOrigin + performance.now();
        const text = reply().join("");
        seen.push({ at, length: text.length });
        if (text.includes(`w${last}@`, text.length - 100)) resolve({ seen, text });
      });
      observer.observe(document.body, { childList: true, characterData: true, subtree: true });
    });
    return { done };
  }, chunks);
  await reins.run("tab", "send", tab, `pause 300\nstamps ${chunks} ${rate}`);
  const { seen, text } = await arrivals.evaluate(({ done }) => done);
  const words = [...text.matchAll(/w\d+@(\d{16})/g)].map((match) => ({
    sent: Number(match[1]) / 1000,
    shown: seen.find(({ length }) => length >= match.index + match[0].length)?.at ?? Number.NaN,
  }));
  expect(words).toHaveLength(chunks);
  return words;
}

for (const slow of [false, true]) {
  const suffix = slow ? ", phone's CPU" : "";
  test(`streaming${suffix}`, async ({ browser, reins, desktop }) => {
    const page = slow ? await plainPhone(browser, reins) : await instrument(desktop);
    if (slow) await slowCpu(page);
    const delays = (await delaysToDom(page, reins, size(500, 10), 50)).map(({ sent, shown }) => shown - sent);
    report(`Stream to the DOM${suffix}, p50`, percentile(delays, 50));
    report(`Stream to the DOM${suffix}, p99`, percentile(delays, 99));

    const burst = async () => {
      const chunks = size(20_000, 100);
      const tab = await tabWith(reins, "say Ready.");
      await show(page, tab);
      await page.evaluate((last) => {
        window.measured = window.painted("[data-kind=reply]", last).then((time) => performance.timeOrigin + time);
      }, `w${chunks}`);
      await reins.run("tab", "send", tab, `pause 300\nstamps 1\nstream ${chunks}`);
      const end = await page.evaluate(() => window.measured);
      const text = (await items(page, "reply").allTextContents()).join("");
      expect(text.match(/w\d+/g)).toHaveLength(chunks + 1);
      return end - Number(/@(\d{16})/.exec(text)?.[1]) / 1000;
    };
    report(`20,000 chunks in the DOM${suffix}`, await median(burst));
  });
}
