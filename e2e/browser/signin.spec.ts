import { expect, openPhone, phoneScreen, Reins, signIn, test } from "./fixtures.ts";
import { button } from "./tab.ts";

test("a link leaves the address bar, and works only once", async ({ browser, reins }) => {
  const { url } = await reins.json<{ url: string }>("pair");
  const first = await browser.newPage(phoneScreen);
  await signIn(first, url);
  expect(first.url()).not.toContain("pair=");

  const second = await browser.newPage(phoneScreen);
  await second.goto(url);
  await expect(second.getByRole("alert")).toContainText(/expired|used/);
  await expect(second.getByLabel("Pairing code")).toBeVisible();
  await Promise.all([first.close(), second.close()]);
});

test("an app with empty storage pairs by the typed code, and keeps nothing once revoked", async ({
  browser,
  reins,
}) => {
  await reins.run("tab", "send", await reins.newTab(), "--wait", "a private title");
  const { url, code } = await reins.json<{ url: string; code: string }>("pair");
  const app = await browser.newPage(phoneScreen);
  await app.goto(url.replace(/#.*/, ""));
  await app.getByLabel("Pairing code").fill("nope");
  await button(app, "Pair").click();
  await expect(app.getByRole("alert")).toContainText("code");
  await app.getByLabel("Pairing code").fill(code.toLowerCase());
  await button(app, "Pair").click();
  await expect(app.getByText("a private title")).toBeVisible();

  await app.reload();
  await expect(app.getByText("a private title")).toBeVisible();
  const storage = () => app.evaluate(() => JSON.stringify(localStorage));
  expect(await storage()).toContain("a private title");
  for (const { id } of await reins.json<{ id: string }[]>("devices", "list")) await reins.run("devices", "revoke", id);
  await expect(app.getByLabel("Pairing code")).toBeVisible();
  expect(await storage()).not.toContain("a private title");
  await app.close();
});

test("a token from another install is refused, and the page asks to pair", async ({ browser, phone }) => {
  const other = await Reins.create();
  try {
    await other.start();
    const stranger = await openPhone(browser, other);
    const key = "reins:/:token";
    const token = await stranger.evaluate((key) => localStorage[key], key);
    await stranger.close();
    expect(token).toBeTruthy();
    await phone.evaluate(([key, token]) => localStorage.setItem(key, token), [key, token]);
  } finally {
    await other.close();
  }
  await phone.reload();
  await expect(phone.getByLabel("Pairing code")).toBeVisible();
});
