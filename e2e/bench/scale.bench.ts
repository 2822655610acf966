import { type Browser, expect, type Locator, type Page, test } from "@playwright/test";
import { desktopScreen, phoneScreen, send, signIn, visit } from "../browser/fixtures.ts";
import { instrument, slowCpu, slowNetwork } from "../browser/measure.ts";
import { fact, ITEM, keyDelay, median, report, seed, size, timeFrom } from "./figures.ts";

const byCpu = fact("PAGE_CPU") === "true";

/** Returns what a measurement does or, if asked, how long the page's thread ran during it. */
async function clocked(page: Page, measure: () => Promise<number>): Promise<number> {
  if (!byCpu) return measure();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await measure();
  const { metrics } = await session.send("Performance.getMetrics");
  await session.detach();
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN);
}

async function fastPhone(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ ...phoneScreen, serviceWorkers: "block" });
  await signIn(page, fact("PHONE"));
  // What it remembers would be on the screen before anything had loaded.
  await page.addInitScript(() => localStorage.removeItem("reins:/:seen"));
  return instrument(page);
}

async function slowed(page: Page): Promise<Page> {
  if (!byCpu && size(1, 0)) await Promise.all([slowNetwork(page), slowCpu(page)]);
  return page;
}

const phone = async (browser: Browser) => slowed(await fastPhone(browser));

/** Reports a time with the script memory that the page holds afterwards. */
async function record(page: Page, name: string, milliseconds: number) {
  const session = await page.context().newCDPSession(page);
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  await session.detach();
  report(name, milliseconds, usedSize / 2 ** 20);
}

/** The time from an event that an action causes until an element shows a text. */
async function timed(page: Page, event: string, act: () => Promise<unknown>, selector: string, text = "") {
  await timeFrom(page, event, text, selector);
  return clocked(page, () => act().then(() => page.evaluate(() => window.measured)));
}

const tapped = (target: Locator, selector: string, text = "") =>
  timed(target.page(), "click", () => target.click(), selector, text);

async function goHome(page: Page) {
  await visit(page, "#/");
  await expect(page.locator("#inbox")).toBeVisible();
}

/** Records the time from following a link on the first screen until the next one is drawn. */
async function screen(page: Page, name: string, hash: string, selector: string, text = "") {
  const open = async () => {
    await goHome(page);
    return timed(page, "hashchange", () => visit(page, hash), selector, text);
  };
  await record(page, name, await median(open));
}

/** Loads the page again, with its scripts cached, and returns the time until an element shows a text. */
async function reloaded(page: Page, selector: string, text = "") {
  await page.reload({ waitUntil: "commit" });
  return page.evaluate(([s, t]) => window.painted(s, t), [selector, text] as const);
}

async function sent(page: Page, script: string, lastWords: string) {
  await page.locator("#message").fill(`${script}\nsay ${lastWords}`.trim());
  const took = await tapped(page.locator("#send"), "[data-kind=reply]", lastWords);
  await expect(page.locator("#stop")).toBeHidden();
  return took;
}

test("tabs", async ({ browser }) => {
  const page = await phone(browser);
  await record(page, "list", await median(() => clocked(page, () => reloaded(page, ".tab-row"))));

  const desktop = await browser.newPage(desktopScreen);
  await signIn(desktop, fact("DESKTOP"));
  await instrument(desktop);
  const row = (tab: string) => desktop.locator(`.sidebar .tab-row[href$="${fact(tab)}"]`);
  const switchTabs = async () => {
    await tapped(row("OTHER"), ITEM, "The other.");
    return tapped(row("ONE"), ITEM, "The one.");
  };
  await record(desktop, "switch", await median(switchTabs));

  const change = async () => {
    const working = `.tab-row[href$="${fact("ONE")}"][data-state=working]`;
    await page.evaluate((selector) => {
      window.measured = window.painted(selector, "").then((time) => performance.timeOrigin + time);
    }, working);
    await desktop.evaluate(() => {
      window.measured = new Promise((resolve) =>
        addEventListener("click", ({ timeStamp }) => resolve(performance.timeOrigin + timeStamp), { capture: true }),
      );
    });
    await send(desktop, "hang");
    const took = (await page.evaluate(() => window.measured)) - (await desktop.evaluate(() => window.measured));
    await desktop.locator("#stop").click();
    await expect(page.locator(working)).toHaveCount(0);
    return took;
  };
  await record(page, "change", await median(() => clocked(page, change)));
});

test("transcript", async ({ browser }) => {
  const page = await fastPhone(browser);
  const earlier = () =>
    page.evaluate(async (selector) => {
      const first = () => document.querySelector(selector);
      const [start, before] = [performance.now(), first()];
      document.getElementById("transcript")?.scrollTo(0, 0);
      return (await window.nextPaint(() => first() !== before)) - start;
    }, ITEM);
  await visit(page, `#/tabs/${fact("LONG")}`);
  await expect(page.locator(ITEM).last()).toHaveText("The end.");
  while ((await page.locator(ITEM).count()) < Number(fact("BACK"))) await earlier();
  await slowed(page);
  await record(page, "back", await median(() => clocked(page, earlier)));

  const open = (tab: string, lastWords: string) => async () => {
    await goHome(page);
    await reloaded(page, ".tab-row");
    // A person needs a moment to find the row.
    await page.waitForTimeout(size(500, 0));
    return tapped(page.locator(`.tab-row[href$="${fact(tab)}"]:visible`), ITEM, lastWords);
  };
  await record(page, "open", await median(open("LONG", "The end.")));

  await visit(page, `#/tabs/${fact("ESSAYS")}`);
  await expect(page.locator(ITEM).last()).toHaveText("Started.");
  await record(page, "reply", await median((round) => sent(page, fact("ESSAY"), `Round ${round}.`)));
  await page.locator("#message").fill(`${fact("ESSAY")}\nessay 20000 200 ${seed}`);
  await page.locator("#send").click();
  await page.locator("#message").tap();
  await page.waitForTimeout(size(3000, 0));
  await record(page, "typing", await clocked(page, () => keyDelay(page)));
  await page.locator("#stop").click();
  await expect(page.locator("#stop")).toBeHidden();

  await send(page, fact("ESSAY"));
  await expect(page.locator(`${ITEM}[data-status=done]`).last()).toHaveAttribute("data-kind", "reply");
  await expect(page.locator("#stop")).toBeHidden();
  await record(page, "reread", await median(open("ESSAYS", "")));
});

test("repository", async ({ browser }) => {
  const page = await phone(browser);
  const tab = `#/tabs/${fact("TAB")}`;
  await screen(page, "changes", `${tab}/changes`, ".changed-file");

  const large = '.changed-file[data-path="large.go"]';
  const diff = async () => {
    const head = page.locator(`${large} .diff-head`);
    if ((await head.getAttribute("aria-expanded")) === "true") await head.click();
    return tapped(head, `${large} .diff-line`);
  };
  await record(page, "diff", await median(diff));

  await visit(page, tab);
  const preview = async () => {
    const took = await tapped(page.getByLabel("Rewind to before this message").last(), ".changed-file");
    await page.getByRole("button", { name: "Cancel" }).click();
    return took;
  };
  await record(page, "preview", await median(preview));
  const complete = async (round: number) => {
    await page.locator("#message").fill("");
    return timed(
      page,
      "input",
      () => page.locator("#message").fill(`@file${round}`),
      "#suggestions",
      `file${round}.go`,
    );
  };
  await record(page, "complete", await median(complete));
  await record(page, "checkpoint", await median((round) => sent(page, "", `Round ${round}.`)));
});

test("import", async ({ browser }) => {
  const page = await phone(browser);
  await visit(page, "#/history/imports");
  const done = `${Number(fact("SESSIONS")).toLocaleString("en")} imported`;
  await record(page, "import", await tapped(page.getByRole("button", { name: "Import now" }), "body", done));
});

test("history", async ({ browser }) => {
  const page = await phone(browser);
  await screen(page, "stats", "#/history/stats", ".history-totals");
  await screen(page, "list", "#/history", ".history-found");
  const search = async () => {
    await page.getByRole("searchbox").fill("");
    await expect(page.locator(".history-hit")).toHaveCount(0);
    return timed(page, "input", () => page.getByRole("searchbox").fill(fact("WORD")), ".history-hit");
  };
  await record(page, "search", await median(search));
  await screen(page, "resume", "#/resume", "body", "Adopted through Page");
  await record(page, "adopt", await tapped(page.getByText("Adopted through Page"), ITEM, "The end."));
});

test("project", async ({ browser }) => {
  const page = await phone(browser);
  for (const [topic, text] of Object.entries({ skills: "skill-1", mcp: "server-1", allowlist: "tool-1" })) {
    await screen(page, topic, `#/tabs/${fact("TAB")}/project/${topic}`, "body", text);
  }
});

test("team", async ({ browser }) => {
  await screen(await phone(browser), "status", "#/team", "body", "file1.go");
});
