import type { Page } from "@playwright/test";
import axe from "axe-core";
import { expect, items, test, visit } from "./fixtures.ts";
import { button, choose, inSheet, openTab, untilIdle } from "./tab.ts";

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

/** The controls under 44 px. Links within a sentence are as tall as their text. */
function smallTargets(page: Page): Promise<string[]> {
  return page.locator("a, button, input, select, textarea, summary").evaluateAll((controls) =>
    controls
      .filter(
        (control) =>
          control.checkVisibility({ opacityProperty: true }) && getComputedStyle(control).display !== "inline",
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
  for (const menu of ["#modelpick", "#levelpick", "#agentpick", "#attach", "#tabmenu", "#meter"]) {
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
  await check(phone);
  for (const entry of await phone.getByRole("dialog").locator(".row").all()) {
    await entry.click();
    await expect(phone.locator("#inbox")).toBeHidden();
    await check(phone);
    await visit(phone, "#/");
    await phone.locator("#cog").click();
  }
});

test("on a phone, what opens over a screen passes too", async ({ reins, phone }) => {
  reins.write("a.txt", "one\nold words\nthree\n");
  const tab = await reins.newTab("junie", "--level", "full");
  await reins.run(
    "tab",
    "send",
    tab,
    "--wait",
    "think Hm.\nedit a.txt old => new\nwrite b.txt one line\nrun seq 20; false",
  );
  await reins.run("tab", "send", tab, "error -32000 No login");
  async function opened(open: () => Promise<unknown>) {
    await open();
    await expect(phone.getByRole("dialog")).toBeVisible();
    await check(phone);
    await inSheet(phone, "Close").tap();
  }
  await visit(phone, `#/tabs/${tab}`);
  await expect(items(phone, "error")).toBeVisible();
  await items(phone, "thought").getByRole("button").tap();
  await check(phone);
  await opened(() => button(phone, "Show all").tap());
  await opened(() => choose(phone, "#tabmenu", "Rename"));
  await opened(async () => {
    await button(phone, "Rewind to before this message").first().tap();
    await inSheet(phone, /^a.txt/).tap();
    await expect(phone.getByRole("dialog").locator(".diff-line.added")).toBeVisible();
  });

  await visit(phone, `#/tabs/${tab}/changes/all`);
  const passage = phone.locator(".changed-file .diff-passage").first();
  await opened(() => passage.tap());
  await passage.tap();
  await phone.getByRole("textbox", { name: "Comment" }).fill("Why?");
  await inSheet(phone, "Save comment").tap();
  await check(phone);
  await opened(() => button(phone, "Send 1 comment").tap());
  await button(phone, "Discard").tap();
  await expect(phone.locator(".toast")).toBeVisible();
  await check(phone);

  await visit(phone, `#/tabs/${tab}/project/mcp`);
  await opened(() => button(phone, "Add").tap());
  await visit(phone, "#/new");
  await phone.getByRole("switch", { name: "Its own worktree" }).tap();
  await check(phone);
  await opened(() => button(phone, "Choose another folder…").tap());

  const planning = await openTab(phone, reins, "--plan");
  await reins.run("tab", "send", planning, "plan Tidy up | One | Two");
  await expect(button(phone, "Build")).toBeEnabled();
  await check(phone);
});

/** Moves the focus to a control by one key alone, and presses it. */
async function reach(page: Page, selector: string, key = "Tab") {
  const target = page.locator(selector).first();
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < 60 && !(await target.evaluate((it) => it.matches(":focus"))); presses++)
    await page.keyboard.press(key);
  await expect(target).toBeFocused();
  await page.keyboard.press("Enter");
}

test("on the desktop, the keyboard alone starts a tab, approves, comments, leaves the terminal and rewinds", async ({
  reins,
  desktop,
}) => {
  await reins.newTab();
  const tabTo = (selector: string, key?: string) => reach(desktop, selector, key);
  await tabTo('a[href="#/new"]');
  await tabTo("#start");
  await expect(desktop.locator("#message")).toBeFocused();
  await desktop.keyboard.type("run seq 3 > made.txt\n");
  await tabTo('.request button:text-is("Allow")', "Shift+Tab");
  await expect(items(desktop, "approval")).toHaveAttribute("data-status", "allowed");
  await untilIdle(desktop);

  await tabTo("#levelpick");
  await tabTo('dialog button:has-text("Auto")', "ArrowDown");
  await expect(desktop.locator("#levelpick")).toContainText("Auto");
  await expect(desktop.locator("#levelpick")).toBeFocused();
  expect(await violations(desktop)).toEqual([]);

  await tabTo('.views a:has-text("Changes")', "Shift+Tab");
  await tabTo(".diff-passage");
  await expect(desktop.getByRole("textbox", { name: "Comment" })).toBeFocused();
  await desktop.keyboard.type("Why two?");
  await tabTo('dialog [aria-pressed="false"]', "Shift+Tab");
  await expect(desktop.getByRole("dialog", { name: "Comment on made.txt:2" })).toBeVisible();
  expect(await violations(desktop)).toEqual([]);
  await tabTo('dialog [type="submit"]');
  await expect(desktop.locator(".line-comment")).toHaveText("Why two?");

  await tabTo('.views a:has-text("Terminal")', "Shift+Tab");
  await expect(desktop.locator(".xterm textarea")).toBeFocused();
  await desktop.keyboard.press("Escape");
  await tabTo('.views a:has-text("Chat")', "Shift+Tab");
  await expect(desktop.locator("#message")).toBeFocused();
  await tabTo(".rewind", "Shift+Tab");
  await tabTo('dialog footer button:has-text("Rewind")');
  await expect(items(desktop, "user")).toHaveCount(0);
});
