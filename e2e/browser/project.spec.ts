import { existsSync, readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, type Reins, test, visit } from "./fixtures.ts";
import { button } from "./tab.ts";

const read = (reins: Reins, name: string) => readFileSync(reins.path(name), "utf8");
const review = (page: Page) => page.getByRole("dialog", { name: "Review the change" });

async function openTopic(page: Page, reins: Reins, topic: string) {
  await visit(page, `#/tabs/${await reins.newTab()}/project/${topic}`);
}

async function accept(page: Page, action: string) {
  await button(review(page), action).click();
  await expect(review(page)).toBeHidden();
}

test("a first tab offers to import, and a later one does not", async ({ phone, reins }) => {
  reins.write("CLAUDE.md", "Use tabs.\n");
  await visit(phone, `#/tabs/${await reins.newTab()}`);
  await button(phone, "Import").click();
  await accept(phone, "Import");
  expect(read(reins, "AGENTS.md")).toContain("Use tabs.");
  await expect(button(phone, "Import")).toBeHidden();

  reins.write(".cursorrules", "Be brief.\n");
  const offer = phone.waitForResponse("**/guidelines/offer");
  await visit(phone, `#/tabs/${await reins.newTab()}`);
  expect(await (await offer).json()).toEqual([]);
});

test("a new guideline file says what it hides, and a stale edit keeps its text", async ({ phone, reins }) => {
  reins.write("AGENTS.md", "Use tabs.\n");
  await openTopic(phone, reins, "guidelines");
  await phone.getByRole("button", { name: "Create" }).click();
  await phone.getByRole("button", { name: /^\.junie\/AGENTS\.md/ }).click();
  await phone.getByLabel("Markdown").fill("<b>Mine</b>");
  await button(phone, "Review").click();
  await expect(review(phone)).toContainText("hides AGENTS.md");
  expect(existsSync(reins.path(".junie/AGENTS.md"))).toBe(false);
  await accept(phone, "Save");
  await expect(phone.getByText("Hidden by .junie/AGENTS.md.")).toBeVisible();
  await expect(phone.locator("pre")).toHaveText("<b>Mine</b>");

  await button(phone, "Edit AGENTS.md").click();
  await phone.getByLabel("Markdown").fill("Typed here");
  await button(phone, "Review").click();
  await expect(review(phone)).toBeVisible();
  reins.write("AGENTS.md", "Theirs\n");
  await button(review(phone), "Save").click();
  await expect(phone.getByText("changed meanwhile")).toBeVisible();
  await button(review(phone), "Back").click();
  await expect(phone.getByLabel("Markdown")).toHaveValue("Typed here");
  expect(read(reins, "AGENTS.md")).toBe("Theirs\n");
});

test("a server is added, trusted, tested, switched off and given a secret", async ({ desktop, reins }) => {
  await openTopic(desktop, reins, "mcp");
  await button(desktop, "Add").click();
  await desktop.getByLabel("Name", { exact: true }).fill("docs");
  await desktop.getByLabel("Program").fill("sh");
  await desktop.getByLabel("Arguments").fill("-c\necho no licence >&2");
  await button(desktop, "Review").click();
  await accept(desktop, "Save");

  const choose = async (action: string) => {
    await desktop.getByRole("button", { name: "Actions for docs" }).click();
    await button(desktop, action).click();
  };
  await choose("Test");
  await button(desktop, "Trust").click();
  await expect(desktop.getByRole("dialog", { name: "Test of docs" })).toContainText("no licence");
  await button(desktop, "Close").click();

  await desktop.getByRole("switch").click();
  await accept(desktop, "Disable");
  expect(JSON.parse(read(reins, ".junie/mcp/mcp.json")).mcpServers).toEqual({});
  await expect(desktop.getByRole("switch")).not.toBeChecked();

  await choose("Edit");
  await desktop.getByLabel("Variables").fill("API_KEY=hunter2");
  await button(desktop, "Review").click();
  await expect(review(desktop)).toContainText("usually committed");
  await expect(review(desktop)).not.toContainText("hunter2");
  await accept(desktop, "Save");
  expect(read(reins, `${reins.world.junieHome}/mcp/mcp.json`)).toContain("hunter2");
});

test("reordering the allowlist changes the verdict", async ({ phone, reins }) => {
  await reins.run("project", "allowlist", "add", "allow", "--prefix", "git");
  await openTopic(phone, reins, "allowlist");
  await button(phone, "Add a rule to executables").click();
  await phone.getByLabel("Prefix").fill("git push");
  await button(phone.getByRole("dialog"), "Ask").click();
  await button(phone, "Review").click();
  await accept(phone, "Save");

  await phone.getByLabel("Command, path or tool").fill("ls && git push");
  await expect(phone.getByText("Every part is allowed.")).toBeVisible();
  await phone.getByRole("button", { name: "Rule 2 of executables" }).click();
  await button(phone, "Move up").click();
  await accept(phone, "Move");
  await expect(phone.getByText('"git push" asks')).toBeVisible();
});

test("an extension shows what it brings, and its parts then appear", async ({ phone, reins }) => {
  reins.write("shop/.junie-extension/marketplace.json", '{"extensions": [{"name": "kit", "source": "./kit"}]}');
  reins.write("shop/kit/commands/ship.md", "Ship it.");
  reins.write("shop/kit/hooks/hooks.json", '{"hooks": {"Stop": [{"hooks": [{"command": "notify done"}]}]}}');
  await openTopic(phone, reins, "extensions");
  await button(phone, "Add").click();
  await phone.getByLabel("Folder, git URL").fill("shop");
  await phone.keyboard.press("Enter");
  await button(phone, "Install kit").click();
  await expect(review(phone)).toContainText("Stop: notify done");
  await accept(phone, "Install");

  await phone.getByRole("link", { name: "Hooks" }).click();
  await expect(phone.getByText("Skipped")).toBeVisible();
  await phone.getByRole("link", { name: "Skills" }).click();
  await expect(phone.getByText("/ship", { exact: true })).toBeVisible();
  await button(phone, "New skill").click();
  await phone.getByLabel("Name", { exact: true }).fill("review");
  await phone.getByLabel("Description").fill("Reviews code");
  await button(phone, "Review").click();
  await accept(phone, "Save");
  await expect(phone.getByText(".junie/skills/review/SKILL.md")).toBeVisible();
});
