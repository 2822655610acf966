import { test } from "./desk.ts";
import { desktopScreen, expect, phoneScreen, signIn } from "./fixtures.ts";

test("the tray lists tabs as text, opens one, notifies, and asks before quitting", async ({
  browser,
  workstation: reins,
  desk,
}) => {
  await reins.start(["--port", "0"]);
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "title fix_it\u202e <b>\nrun echo '<i>&' > x");
  const label = "fix__it <b> (needs you)";
  await desk.shows(label);
  await expect.poll(() => desk.notifications).toEqual([["fix_it <b>", "Allow? echo '&lt;i&gt;&amp;' &gt; x"]]);

  for (const open of [() => desk.click(label), () => desk.clickNotification(1)]) {
    await open();
    const page = await browser.newPage(desktopScreen);
    await signIn(page, await desk.opened());
    await expect(page).toHaveURL(new RegExp(`#/tabs/${tab}$`));
    await page.close();
  }

  const other = await reins.newTab();
  await reins.run("tab", "send", other, "run touch y");
  await expect.poll(() => desk.notificationsUp()).toEqual([1, 2]);
  await reins.run("tab", "close", other);
  await expect.poll(() => desk.notificationsUp()).toEqual([1]);

  expect(await reins.run()).toContain("already running");
  expect(await desk.opened()).toMatch(/^file:/);

  async function quit(...keys: string[]) {
    await desk.click("Quit");
    await desk.press("Quit Reins", ...keys);
    await expect.poll(() => desk.windows()).not.toContain("Quit Reins");
  }
  await quit("space");
  await desk.shows(label);
  await quit("Tab", "space");
  expect(await reins.exited()).toBe(0);
});

test("the Pair phone window offers other addresses, renews its QR, and ends it on closing", async ({
  browser,
  workstation: reins,
  desk,
}) => {
  await reins.start(["--port", "0"]);
  await desk.click("Pair phone");
  await desk.scan();
  await desk.press("Pair phone", "Tab", "Tab", "Right");
  await expect.poll(() => desk.scan()).toContain(".local:");

  // Reins keeps 64 invitations, so these end the window's without a wait of five minutes.
  const ended = await desk.scan();
  for (let i = 0; i < 64; i++) await reins.run("open", "--print");
  await expect.poll(() => desk.scan()).not.toBe(ended);
  expect(await desk.scan()).toContain(".local:");

  await desk.press("Pair phone", "Right");
  await expect.poll(() => desk.scan()).toContain("192.168.77.2");
  const link = await desk.scan();
  await desk.run("wmctrl", "-c", "Pair phone");
  await expect.poll(() => desk.childrenOfReins()).not.toContain("window pair");
  const phone = await browser.newPage(phoneScreen);
  await phone.goto(link);
  await expect(phone.getByRole("alert")).toContainText("expired");
  await phone.close();
});

test("where no window can open, the QR is in the browser", async ({ browser, workstation: reins, desk }) => {
  Object.assign(reins.world.env, { DISPLAY: "", WAYLAND_DISPLAY: "wayland-0" });
  await reins.start(["--port", "0"]);
  await desk.click("Pair phone");
  const page = await browser.newPage(desktopScreen);
  await signIn(page, await desk.opened());
  const path = test.info().outputPath("qr.png");
  await page.getByAltText("QR code").screenshot({ path });
  const phone = await browser.newPage(phoneScreen);
  await signIn(phone, await desk.decode(path));
  await expect(page.getByRole("heading", { name: "is paired" })).toBeVisible();
  await Promise.all([page.close(), phone.close()]);
});

test("a desktop that shows no tray icons gets the browser", async ({ workstation: reins, desk }) => {
  await desk.removePanel();
  await reins.start(["--port", "0"]);
  expect(await desk.opened()).toMatch(/open-reins\.html$/);
});

for (const missing of ["DISPLAY", "DBUS_SESSION_BUS_ADDRESS"]) {
  test(`with no ${missing}, Reins runs and quits cleanly`, async ({ workstation: reins, desk: _ }) => {
    reins.world.env[missing] = missing === "DISPLAY" ? "" : `unix:path=${reins.world.root}/no-bus`;
    await reins.start(["--port", "0"]);
    expect(await reins.run("pair")).toContain("█");
    await reins.stop();
    expect(reins.output).not.toContain("Fyne");
    expect(await reins.exited()).toBe(0);
  });
}
