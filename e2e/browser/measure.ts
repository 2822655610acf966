import type { Browser, Page } from "@playwright/test";
import { openPhone, phoneScreen, type Reins } from "./fixtures.ts";

declare global {
  interface Window {
    /** Resolves, with the time, once a frame has been drawn in which some match of the selector holds the text. */
    painted(selector: string, text: string): Promise<number>;
    /** Resolves, with the time, just after the next frame is painted; or the first for which `drawn` holds. */
    nextPaint(drawn?: () => boolean): Promise<number>;
    scheduler: { postTask(task: () => void, options: { priority: "user-blocking" }): void };
    /** The measurement that is under way. */
    measured: Promise<number>;
  }
}

function definePainted() {
  window.nextPaint = (drawn = () => true) =>
    new Promise((resolve) => {
      // An urgent task posted from an animation frame runs right after its paint. A busy page starves a timer.
      const finish = () => window.scheduler.postTask(() => resolve(performance.now()), { priority: "user-blocking" });
      const look = () => (drawn() ? finish() : requestAnimationFrame(look));
      requestAnimationFrame(look);
    });
  window.painted = (selector, text) =>
    window.nextPaint(() =>
      [...document.querySelectorAll(selector)].slice(-2).some((e) => e.textContent?.includes(text)),
    );
}

/** Gives a page `window.painted`, now and after every load. */
export async function instrument(page: Page): Promise<Page> {
  await page.addInitScript(definePainted);
  await page.evaluate(definePainted);
  return page;
}

export async function slowCpu(page: Page): Promise<void> {
  await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 4 });
}

/** A paired phone with no service worker, which remembers no tabs from one load to the next. */
export async function plainPhone(browser: Browser, reins: Reins): Promise<Page> {
  const page = await openPhone(browser, reins, { ...phoneScreen, serviceWorkers: "block" });
  await page.addInitScript(() => {
    if (location.protocol === "https:") localStorage.removeItem("reins:/:seen");
  });
  return instrument(page);
}

/** 1.6 Mbit/s down and a 150 ms round trip. */
export async function slowNetwork(page: Page): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  const link = { offline: false, latency: 150, downloadThroughput: 1.6e6 / 8, uploadThroughput: 750e3 / 8 };
  await session.send("Network.emulateNetworkConditions", link);
}

/** Loads an address with an empty cache, until an element shows a text. Bytes are those on the wire. */
export async function coldLoad(page: Page, address: string, selector: string, text: string) {
  await page.goto("about:blank");
  const session = await page.context().newCDPSession(page);
  await session.send("Network.enable");
  await session.send("Network.clearBrowserCache");
  const requests = new Map<string, { url: string; bytes: number }>();
  const count = (id: string, total: (bytes: number) => number) => {
    const request = requests.get(id);
    if (request) request.bytes = total(request.bytes);
  };
  session.on("Network.requestWillBeSent", ({ requestId, request }) =>
    requests.set(requestId, { ...request, bytes: 0 }),
  );
  session.on("Network.dataReceived", (event) => count(event.requestId, (bytes) => bytes + event.encodedDataLength));
  session.on("Network.loadingFinished", (event) => count(event.requestId, () => event.encodedDataLength));
  await page.goto(address, { waitUntil: "commit" });
  const milliseconds = await page.evaluate(([s, t]) => window.painted(s, t), [selector, text] as const);
  await session.detach();
  const files = [...requests.values()].map(({ url, bytes }) => ({ url, bytes }));
  return { milliseconds, files, bytes: files.reduce((sum, file) => sum + file.bytes, 0) };
}
