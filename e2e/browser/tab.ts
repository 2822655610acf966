import type { Page } from "@playwright/test";
import { expect, type Reins, visit } from "./fixtures.ts";

/** Opens a new Junie tab on a page, and returns its id. */
export async function openTab(page: Page, reins: Reins, ...flags: string[]): Promise<string> {
  const tab = await reins.newTab("junie", ...flags);
  await visit(page, `#/tabs/${tab}`);
  await expect(page.getByRole("heading", { name: /^What should/ })).toBeVisible();
  return tab;
}

export function button(within: Pick<Page, "getByRole">, name: string | RegExp) {
  return within.getByRole("button", { name, exact: true });
}

/** Opens one of the page's menus, such as `#modelpick`, and chooses the item whose name starts so. */
export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await page.locator(menu).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: new RegExp(`^${item}`) })
    .click();
}

export async function untilIdle(page: Page): Promise<void> {
  await expect(page.locator(".tab")).toHaveAttribute("data-state", "idle");
}

/** What the workstation holds of the user's messages. */
export async function sentMessages(reins: Reins, tab: string): Promise<string[]> {
  const shown = await reins.json<{ items: { kind: string; text: string }[] }>("tab", "show", tab);
  return shown.items.filter(({ kind }) => kind === "user").map(({ text }) => text);
}

export function inSheet(page: Page, name: string | RegExp) {
  return button(page.getByRole("dialog"), name);
}
