import type { Page } from "@playwright/test";
import { expect, items, send, test } from "./fixtures.ts";
import { button, openTab, sentMessages } from "./tab.ts";

/** Cuts a page off from the API, though not from its files, and returns the way back. */
async function cutOff(page: Page): Promise<() => Promise<void>> {
  await page.route("**/api/**", (route) => route.abort());
  await page.reload();
  return () => page.unrouteAll();
}

test("messages written offline survive a reload, and arrive once and in order", async ({ reins, phone }) => {
  const tab = await openTab(phone, reins);
  const reconnect = await cutOff(phone);
  await send(phone, "say one");
  await send(phone, "say two");
  await phone.reload();
  await expect(phone.getByText("Waiting for the connection")).toHaveCount(2);
  await reconnect();
  // The second may steer the first one's turn, and so be answered before it.
  await expect(items(phone, "reply").filter({ hasText: "two" })).toBeVisible();
  await expect(phone.locator("[data-outbox]")).toHaveCount(0);
  expect(await sentMessages(reins, tab)).toEqual(["say one", "say two"]);
});

for (const change of ["five minutes", "level", "turn"]) {
  test(`a waiting message needs confirming after a change: ${change}`, async ({ reins, phone }) => {
    const tab = await openTab(phone, reins);
    const reconnect = await cutOff(phone);
    await send(phone, "say late");
    await expect(phone.getByText("Waiting for the connection")).toBeVisible();
    if (change === "level") await reins.run("tab", "set", tab, "--level", "full");
    else if (change === "turn") await reins.run("tab", "send", tab, "--wait", "say other");
    else await phone.clock.setSystemTime(Date.now() + 6 * 60_000);
    await reconnect();

    await expect(phone.locator("[data-outbox]")).toContainText(change);
    expect(await sentMessages(reins, tab)).not.toContain("say late");
    await button(phone, "Send anyway").click();
    await expect(items(phone, "reply").last()).toHaveText("late");
  });
}

test("an approval is never queued", async ({ reins, phone }) => {
  const tab = await openTab(phone, reins);
  await send(phone, "run touch made.txt");
  await expect(button(phone, "Allow")).toBeVisible();
  const reconnect = await cutOff(phone);
  await button(phone, "Allow").click();
  await expect(phone.getByText("Cannot reach Reins")).toBeVisible();
  await reconnect();
  await reins.run("tab", "set", tab, "--title", "Back again");
  await expect(phone).toHaveTitle("(1) Back again · Reins");
  await button(phone, "Deny").click();
  await expect(items(phone, "approval")).toHaveAttribute("data-status", "denied");
});
