import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  test as base,
  expect,
  items,
  openDesktop,
  openPhone,
  phoneScreen,
  type Reins,
  send,
  setHidden,
  visit,
} from "./fixtures.ts";
import { Network } from "./network.ts";

const test = base.extend<{ network: Network; tab: string; farPhone: Page }>({
  network: async ({ reins: _ }, use) => {
    const network = await Network.start();
    await use(network);
    network.close();
  },
  tab: async ({ reins }, use) => use(await reins.newTab("junie", "--level", "full")),
  farPhone: async ({ browser, reins, network, tab }, use) => {
    const page = await openPhone(browser, reins, { ...phoneScreen, proxy: network.proxy });
    await visit(page, `#/tabs/${tab}`);
    await reins.run("tab", "send", tab, "say before", "--wait");
    await expect(items(page, "reply")).toHaveText(["before"]);
    await use(page);
    await page.close();
  },
});

// Playwright can miss the requests of a page that a service worker has just taken over.
test.use({ serviceWorkers: "block" });

/** The frames that the Junie stand-in has received. */
function received(reins: Reins): { method?: string; result?: unknown }[] {
  const lines = readFileSync(reins.world.env.JUNIE_STANDIN_LOG ?? "", "utf8").trim();
  return lines.split("\n").flatMap((line) => JSON.parse(line).frame ?? []);
}

/** From now on the page's time passes only when the test says so, however slow the machine is. */
async function stopClock(page: Page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

test("a page that slept on a dead connection shows what it missed, once", async ({ reins, network, tab, farPhone }) => {
  await setHidden(farPhone, true);
  network.stall();
  await reins.run("tab", "send", tab, "items 50", "--wait");
  await stopClock(farPhone);
  await setHidden(farPhone, false);
  // Of the two seconds promised, this leaves one for the network.
  await farPhone.clock.runFor(1000);
  const shown = farPhone.locator("#transcript [data-kind]").filter({ hasText: /item \d+/ });
  await expect(shown).toContainText(Array.from({ length: 50 }, (_, i) => `item ${i + 1}`));
  await expect(shown).toHaveCount(50);
});

test("a redial that hangs is dropped, and a short gap shows no banner", async ({ reins, network, tab, farPhone }) => {
  await stopClock(farPhone);
  const seen = await farPhone.evaluateHandle(() => {
    const seen = { dials: 0, banner: false };
    const realFetch = fetch;
    window.fetch = (request, init) =>
      (request as Request).url.endsWith("/api/events") && ++seen.dials === 1
        ? new Promise(() => {})
        : realFetch(request, init);
    new MutationObserver(() => {
      seen.banner ||= !!document.querySelector("#connection");
    }).observe(document.body, { childList: true, subtree: true });
    return seen;
  });
  network.cut();
  await reins.run("tab", "send", tab, "say after", "--wait");
  while ((await seen.jsonValue()).dials < 2) await farPhone.clock.runFor(250);
  await expect(items(farPhone, "reply")).toHaveText(["before", "after"]);
  expect(await seen.jsonValue()).toEqual({ dials: 2, banner: false });
});

test("a long gap shows a banner that clears", async ({ reins, network, tab, farPhone }) => {
  network.hangNext = Number.POSITIVE_INFINITY;
  network.cut();
  await expect(farPhone.locator("#connection")).toContainText("Reconnecting");
  await reins.run("tab", "send", tab, "say after", "--wait");
  network.hangNext = 0;
  await expect(items(farPhone, "reply")).toHaveText(["before", "after"]);
  await expect(farPhone.locator("#connection")).toBeHidden();
});

test("a send whose answer is lost is one message", async ({ reins, tab, desktop }) => {
  await visit(desktop, `#/tabs/${tab}`);
  await expect(desktop.locator("#message")).toBeVisible();
  // A stream that says nothing keeps the page from learning that the message arrived.
  await desktop.evaluate(() => {
    const read = ReadableStreamDefaultReader.prototype.read;
    ReadableStreamDefaultReader.prototype.read = async function () {
      const chunk = await read.call(this);
      while (sessionStorage.getItem("deaf")) await new Promise(requestAnimationFrame);
      return chunk;
    };
  });
  await reins.run("tab", "send", tab, "say before", "--wait");
  await expect(items(desktop, "reply")).toHaveText(["before"]);
  await desktop.evaluate(() => sessionStorage.setItem("deaf", "yes"));
  let sends = 0;
  await desktop.route("**/messages", async (route) => {
    const response = await route.fetch();
    await (++sends === 1 ? route.abort("timedout") : route.fulfill({ response }));
  });
  await send(desktop, "say once");
  await expect.poll(() => sends).toBe(2);
  await desktop.evaluate(() => sessionStorage.removeItem("deaf"));
  await expect(items(desktop, "reply")).toHaveText(["before", "once"]);
  await expect(items(desktop, "user")).toHaveCount(2);
  expect(received(reins).filter(({ method }) => /prompt|steering/.test(method ?? ""))).toHaveLength(2);
});

test("two screens that answer one approval together give the agent one answer", async ({ reins, desktop, phone }) => {
  const tab = await reins.newTab("junie", "--level", "ask");
  await reins.run("tab", "send", tab, "run echo ran >> count\nsay finished");
  let release = () => {};
  const bothAnswered = new Promise<void>((resolve) => {
    release = resolve;
  });
  let answers = 0;
  for (const page of [desktop, phone]) {
    await visit(page, `#/tabs/${tab}`);
    await page.reload();
    await page.route("**/answers/*", async (route) => {
      if (++answers === 2) release();
      await bothAnswered;
      await route.continue();
    });
    await items(page, "approval").getByRole("button", { name: "Allow", exact: true }).click();
  }
  for (const page of [desktop, phone]) {
    await expect(items(page, "approval")).toHaveAttribute("data-status", "allowed");
    await expect(page.getByRole("button", { name: "Deny" })).toHaveCount(0);
    await expect(items(page, "reply")).toHaveText(["finished"]);
  }
  expect(received(reins).filter(({ result }) => result)).toHaveLength(1);
  expect(readFileSync(reins.path("count"), "utf8")).toBe("ran\n");
});

test("a tab of huge outputs opens", async ({ browser, reins, tab }) => {
  await reins.run("tab", "send", tab, "outputs 10 5000000\nsay the end", "--wait");
  const page = await openDesktop(browser, reins);
  await visit(page, `#/tabs/${tab}`);
  await expect(items(page, "reply")).toHaveText(["the end"]);
  await expect(items(page, "tool").last()).toContainText("output 10");
  expect((await page.content()).length).toBeLessThan(200_000);
  await page.close();
});
