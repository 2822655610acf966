import { type Browser, type BrowserContextOptions, test as base, expect, type Page } from "@playwright/test";
import { Reins } from "./reins.ts";

export { expect, Reins };

export const desktopScreen: BrowserContextOptions = { viewport: { width: 1280, height: 800 } };
export const phoneScreen: BrowserContextOptions = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  isMobile: true,
  hasTouch: true,
  // Stands for accepting the browser's warning about Reins's own certificate.
  ignoreHTTPSErrors: true,
};

/** Follows a single-use link, and waits until the page holds its token. */
export async function signIn(page: Page, link: string): Promise<void> {
  const signedIn = page.waitForResponse((response) => response.url().endsWith("/api/events") && response.ok());
  await page.goto(link);
  await signedIn;
}

/** A new browser profile on loopback, signed in by `reins open`. */
export async function openDesktop(browser: Browser, reins: Reins, options = desktopScreen): Promise<Page> {
  const page = await browser.newPage(options);
  await signIn(page, await reins.run("open", "--print"));
  return page;
}

/** A new phone, paired over HTTPS. */
export async function openPhone(browser: Browser, reins: Reins, options = phoneScreen): Promise<Page> {
  const page = await browser.newPage(options);
  await signIn(page, (await reins.json<{ url: string }>("pair")).url);
  return page;
}

/** Moves to an address such as `#/tabs/<id>`, with no reload. */
export async function visit(page: Page, hash: string): Promise<void> {
  await page.goto(new URL(hash, page.url()).href);
}

/** Hides or shows the page, as locking a phone does. Headless Chromium never does so itself. */
export async function setHidden(page: Page, hidden: boolean): Promise<void> {
  await page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    Object.defineProperty(document, "visibilityState", { value: value ? "hidden" : "visible", configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

export async function send(page: Page, text: string): Promise<void> {
  await page.locator("#message").fill(text);
  await page.locator("#send").click();
}

export function items(page: Page, kind: string) {
  return page.locator(`#transcript [data-kind="${kind}"]`);
}

interface Fixtures {
  /** Real agents to install beside the Junie stand-in: `test.use({ realAgents: ["copilot"] })`. */
  realAgents: string[];
  /** A workstation on which Reins is not yet started. */
  workstation: Reins;
  reins: Reins;
  desktop: Page;
  phone: Page;
}

/** Hands a page to a test, which then fails on any exception that the page left uncaught. */
async function watch(page: Page, use: (page: Page) => Promise<void>): Promise<void> {
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  await use(page);
  await page.close();
  expect(errors).toEqual([]);
}

export const test = base.extend<Fixtures>({
  realAgents: [[], { option: true }],
  workstation: async ({ realAgents }, use, info) => {
    const reins = await Reins.create(realAgents);
    await use(reins);
    await reins.close();
    if (info.status !== info.expectedStatus) await info.attach("reins", { body: reins.output });
  },
  reins: async ({ workstation }, use) => {
    await workstation.start();
    await use(workstation);
  },
  desktop: async ({ browser, reins }, use) => watch(await openDesktop(browser, reins), use),
  phone: async ({ browser, reins }, use) => watch(await openPhone(browser, reins), use),
});
