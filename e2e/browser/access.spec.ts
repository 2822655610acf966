import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect, items, test, visit } from "./fixtures.ts";
import { button, openTab } from "./tab.ts";

declare global {
  interface Window {
    axe: typeof axe;
  }
}

/** What axe finds serious, in light and in dark. */
async function violations(page: Page): Promise<string[]> {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const found: string[] = [];
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const results = await page.evaluate(async () => (await window.axe.run({ resultTypes: ["violations"] })).violations);
    for (const { id, impact, nodes } of results) {
      if (impact === "serious" || impact === "critical")
        found.push(...nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
    }
  }
  return found;
}

/** The controls under 44 px. Links within a sentence, and a diff's lines, are as tall as their text. */
function smallTargets(page: Page): Promise<string[]> {
  return page.locator("a, button, input, select, textarea, summary").evaluateAll((controls) =>
    controls
      .filter(
        (control) =>
          control.checkVisibility({ opacityProperty: true }) &&
          !control.matches(".diff-line") &&
          getComputedStyle(control).display !== "inline",
      )
      .filter((control) => {
        const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
        return Math.min(width, height) < 43.5;
      })
      .map((control) => control.outerHTML.slice(0, 200)),
  );
}

async function check(page: Page) {
  await expect(page.locator(".loading")).toHaveCount(0);
  expect.soft(await violations(page), page.url()).toEqual([]);
  expect.soft(await smallTargets(page), page.url()).toEqual([]);
  expect.soft(await page.locator("#app").evaluate((app) => app.scrollWidth - app.clientWidth), page.url()).toBe(0);
}

test("on a phone, every screen passes axe and has 44 px targets", async ({ reins, phone }) => {
  reins.write("a.txt", "old words\n");
  const tab = await openTab(phone, reins);
  const script = [
    "think Let me see.",
    "edit a.txt old => new",
    "steps [x] One | [>] Two",
    'say # Done\\n\\n| a |\\n|---|\\n| `1` |\\n\\n- [x] [link](https://example.com)\\n\\n```js\\nlet a = f("b", 1); // c\\n```',
    "run touch b.txt",
  ];
  await reins.run("tab", "send", tab, script.join("\n"));
  await reins.run("tab", "send", tab, "--queue", "later");
  await reins.run("tab", "send", await reins.newTab(), "ask Which? | This | That");
  await expect(button(phone, "Allow")).toBeEnabled();
  await phone.locator("#message").fill("/");
  await check(phone);
  await phone.locator("#message").fill("");
  for (const menu of ["#modelpick", "#levelpick", "#meter"]) {
    await phone.locator(menu).click();
    await check(phone);
    await phone.keyboard.press("Escape");
  }
  for (const view of (await phone.locator(".views a").all()).slice(1)) {
    await view.click();
    await expect(view).toHaveAttribute("aria-current", "page");
    await check(phone);
  }

  await visit(phone, "#/new");
  await expect(phone.locator("#start")).toBeEnabled();
  await check(phone);
  await visit(phone, "#/");
  await expect(button(phone, "Skip")).toBeEnabled();
  await check(phone);
  await phone.locator("#cog").click();
  for (const entry of await phone.getByRole("dialog").locator(".row").all()) {
    await entry.click();
    await expect(phone.locator("#inbox")).toBeHidden();
    await check(phone);
    await visit(phone, "#/");
    await phone.locator("#cog").click();
  }
});

test("on the desktop, the keyboard alone starts a tab, sets its level, sends and approves", async ({
  reins,
  desktop,
}) => {
  await reins.newTab();
  async function tabTo(selector: string, key = "Tab") {
    const target = desktop.locator(selector).first();
    await expect(target).toBeEnabled();
    for (let presses = 0; presses < 40 && !(await target.evaluate((it) => it.matches(":focus"))); presses++)
      await desktop.keyboard.press(key);
    await expect(target).toBeFocused();
    await desktop.keyboard.press("Enter");
  }
  await tabTo('a[href="#/new"]');
  await tabTo("#start");
  await expect(desktop.locator("#message")).toBeFocused();
  await desktop.keyboard.type("run touch made.txt\n");
  await tabTo('.request button:text-is("Allow")', "Shift+Tab");
  await expect(items(desktop, "approval")).toHaveAttribute("data-status", "allowed");

  await tabTo("#levelpick");
  await tabTo('dialog button:has-text("Auto")', "ArrowDown");
  await expect(desktop.locator("#levelpick")).toContainText("Auto");
  await expect(desktop.locator("#levelpick")).toBeFocused();
  expect(await violations(desktop)).toEqual([]);
});
