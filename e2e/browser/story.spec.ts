import { existsSync, writeFileSync } from "node:fs";
import { test } from "./desk.ts";
import { desktopScreen, expect, items, phoneScreen, send, signIn } from "./fixtures.ts";

test("a task starts from the tray, is approved on a phone, and outlives a restart", async ({
  browser,
  workstation: reins,
  desk,
}) => {
  const desktop = await browser.newPage(desktopScreen);
  const phone = await browser.newPage(phoneScreen);
  const lastReply = (page: typeof phone) => items(page, "reply").last();
  let idleIcon = "";
  let session = "";

  await test.step("one command puts an icon in the tray, and Open Reins signs the browser in", async () => {
    await reins.start(["--port", "0"]);
    idleIcon = await desk.shows("No open tabs");
    await desk.click("Open Reins");
    const address = await desk.opened();
    expect(address).toMatch(/^file:\/\/[^#]+$/);
    await signIn(desktop, address);
  });

  await test.step("pick a folder and Junie, and send a task", async () => {
    reins.write(".junie/mcp/mcp.json", JSON.stringify({ mcpServers: { notes: { command: "true" } } }));
    await desktop.getByRole("link", { name: "New tab" }).first().click();
    await desktop.getByRole("button", { name: /Choose a folder/ }).click();
    await desktop
      .getByRole("dialog")
      .getByRole("button", { name: /^project/ })
      .click();
    await desktop.getByRole("dialog").getByRole("button", { name: "Use project" }).click();
    await desktop.getByRole("button", { name: "Junie", exact: true }).click();
    await desktop.getByRole("button", { name: "Start Junie in project" }).click();
    await desktop
      .getByRole("dialog")
      .getByRole("button", { name: /^Trust/ })
      .click();
    await send(desktop, "info");
    await expect(lastReply(desktop)).toContainText("session");
    session = /"session":\s*"([^"]+)"/.exec(await lastReply(desktop).innerText())?.[1] ?? "";
    expect(session).not.toBe("");
    await desk.shows(/\(idle\)$/);
    await send(
      desktop,
      "think Reading.\nwait-for scanned\ntype 50 Words for the phone\nrun touch made.txt\nwait-for locked\nitems 50\nsay All done",
    );
    expect(await desk.shows(/\(working\)$/)).not.toBe(idleIcon);
  });

  await test.step("scan the QR in the Pair phone window: the phone shows the same tab, streaming", async () => {
    await desk.click("Pair phone");
    const link = await desk.scan();
    expect(link).toMatch(/^https:\/\/192\.168\.77\.2:\d+\/#pair=/);
    await signIn(phone, link);
    await expect.poll(() => desk.windows()).not.toContain("Pair phone");
    await phone.locator(`a[href="${new URL(desktop.url()).hash}"]`).tap();
    await expect(items(phone, "user")).toHaveCount(2);
    writeFileSync(reins.path("scanned"), "");
    await expect(phone.locator("#transcript")).toContainText("Words for the phone");
    expect(await phone.evaluate(() => performance.getEntriesByType("navigation")[0]?.toJSON().nextHopProtocol)).toBe(
      "h2",
    );
  });

  await test.step("allow a command on the phone, and the desktop's card closes", async () => {
    const allow = { name: "Allow", exact: true };
    await expect(desktop.getByRole("button", allow)).toBeVisible();
    expect(await desk.shows(/\(needs you\)$/)).not.toBe(idleIcon);
    expect(existsSync(reins.path("made.txt"))).toBe(false);
    await phone.getByRole("button", allow).tap();
    await expect(desktop.getByRole("button", allow)).toHaveCount(0);
    await expect(items(desktop, "approval")).toContainText(/Allowed.*Chrome on/);
    await expect.poll(() => existsSync(reins.path("made.txt"))).toBe(true);
  });

  await test.step("lock the phone while the work goes on: on unlock it is up to date", async () => {
    const device = await phone.context().newCDPSession(phone);
    await phone.context().setOffline(true);
    await device.send("Page.setWebLifecycleState", { state: "frozen" });
    writeFileSync(reins.path("locked"), "");
    await expect(lastReply(desktop)).toContainText("All done");
    await device.send("Page.setWebLifecycleState", { state: "active" });
    await phone.context().setOffline(false);
    await expect(lastReply(phone)).toContainText("All done");
    await expect(phone.locator("#transcript").getByText("All done", { exact: true })).toHaveCount(1);
    expect(await desk.shows(/\(idle\)$/)).toBe(idleIcon);
  });

  await test.step("quit and start again: the tab carries on in the same agent session", async () => {
    await desk.click("Quit");
    expect(await reins.exited()).toBe(0);
    await reins.start(["--port", "0"]);
    await desk.shows(/\(idle\)$/);
    await send(phone, "info");
    await expect(lastReply(phone)).toContainText(session);
    await send(phone, "recall");
    await expect(lastReply(phone)).toContainText("touch made.txt");
  });
});
