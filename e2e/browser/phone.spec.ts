import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, items, send, test } from "./fixtures.ts";
import { button, openTab } from "./tab.ts";

test("the message box sits on the keyboard, and Send can be tapped after hiding and rotating", async ({
  reins,
  phone,
}) => {
  await openTab(phone, reins);
  // Chromium has no on-screen keyboard here, so this is what iOS reports for one.
  await phone.evaluate(() => {
    const fixed = (value: number) => ({ value, configurable: true });
    Object.defineProperties(visualViewport, { height: fixed(450), offsetTop: fixed(120) })?.dispatchEvent(
      new Event("resize"),
    );
  });
  const box = await phone.locator(".dock").boundingBox();
  expect(box && box.y + box.height).toBe(570);

  await phone.setViewportSize({ width: 844, height: 390 });
  await phone.evaluate(() => {
    for (const name of ["height", "offsetTop"]) Reflect.deleteProperty(visualViewport ?? {}, name);
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await phone.locator("#message").fill("say sideways");
  await expect(phone.locator("#send")).toBeInViewport({ ratio: 1 });
  await phone.locator("#send").tap();
  await expect(items(phone, "reply")).toHaveText("sideways");
});

test("send, attach and copy work with no service worker, clipboard or push API", async ({ reins, phone }) => {
  await phone.addInitScript(() => {
    for (const name of ["serviceWorker", "clipboard", "setAppBadge"]) Reflect.deleteProperty(Navigator.prototype, name);
    Reflect.deleteProperty(window, "PushManager");
  });
  await phone.reload();
  await openTab(phone, reins);
  await phone
    .locator("input[type=file]")
    .setInputFiles({ name: "notes é.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await expect(button(phone, "notes é.txt")).toBeVisible();
  await send(phone, "say ```\\ncopied text\\n```");
  await expect(items(phone, "user")).toContainText("notes é.txt");
  await button(phone, "Copy code").click();
  await phone.locator("#message").press("ControlOrMeta+v");
  await expect(phone.locator("#message")).toHaveValue("copied text");
});

test("when Reins is updated, the page moves to the new version with its draft", async ({ reins, phone }) => {
  await openTab(phone, reins);
  await phone.locator("#message").fill("half a thought");
  // The same program with one word of its embedded page changed.
  const program = readFileSync(reins.world.binary);
  program.write("wants", program.indexOf("needs JavaScript."));
  reins.world.binary = join(reins.world.root, "reins-next");
  writeFileSync(reins.world.binary, program, { mode: 0o755 });
  await reins.restart();
  await expect(phone.locator("noscript")).toHaveJSProperty("textContent", "Reins wants JavaScript.");
  await expect(phone.locator("#message")).toHaveValue("half a thought");
});

test("the app can be installed, and opens on the last-seen tab with Reins out of reach", async ({ reins, desktop }) => {
  await openTab(desktop, reins);
  await send(desktop, "say Kept for **later**.");
  await expect(items(desktop, "reply")).toBeVisible();
  await desktop.waitForFunction(() => navigator.serviceWorker.controller);
  const devtools = await desktop.context().newCDPSession(desktop);
  expect((await devtools.send("Page.getAppManifest")).errors).toEqual([]);
  await devtools.send("Network.clearBrowserCache");

  await reins.stop();
  await desktop.reload();
  await expect(items(desktop, "reply")).toHaveText("Kept for later.");
  await expect(desktop.locator("#connection")).toBeVisible();
});

test("a sheet closes when it is pulled down", async ({ phone }) => {
  await phone.locator("#cog").tap();
  const sheet = phone.getByRole("dialog");
  await sheet.getByRole("heading").hover();
  const y = ((await sheet.boundingBox())?.y ?? 0) + 30;
  const devtools = await phone.context().newCDPSession(phone);
  async function pull(distance: number) {
    await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 150, y }] });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 150, y: y + distance }] });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  await pull(40);
  await expect(sheet).toBeVisible();
  await pull(200);
  await expect(sheet).toBeHidden();
});
