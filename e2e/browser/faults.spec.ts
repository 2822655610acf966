import { execFileSync } from "node:child_process";
import { expect, items, test, visit } from "./fixtures.ts";
import { openTab, sentMessages } from "./tab.ts";

test("a send that the disk refuses says why, keeps its draft, and goes once there is room", async ({
  reins,
  desktop,
}) => {
  const tab = await openTab(desktop, reins);
  const { pid } = await reins.json<{ pid: number }>("status");
  const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${pid}`, `--fsize=${bytes}:`]);
  await reins.run("tab", "send", tab, "say Before", "--wait");
  await desktop.locator("#message").fill("say Kept");
  limitFiles("0");
  await desktop.locator("#send").click();
  await expect(desktop.getByText("check that its disk is writable")).toBeVisible();
  await expect(desktop.locator("#message")).toHaveValue("say Kept");
  limitFiles("unlimited");
  await desktop.locator("#send").click();
  await expect(items(desktop, "reply")).toHaveText(["Before", "Kept"]);
  expect(await sentMessages(reins, tab)).toEqual(["say Before", "say Kept"]);
});

test("a title, a file, a branch and a search that look like HTML are shown as text", async ({ reins, desktop }) => {
  const tag = (name: string, gap = " ") => ["<img", `id=${name}`, "src=x", "onerror=alert(1)>"].join(gap);
  const { project: cwd, env } = reins.world;
  execFileSync("git", ["switch", "--quiet", "--create", tag("branch", "/")], { cwd, env });
  const tab = await reins.newTab("junie", "--level", "full");
  await reins.run("tab", "send", tab, `title ${tag("title")}\nwrite "${tag("file")}" text`, "--wait");
  const showsAsText = async (...texts: string[]) => {
    for (const text of texts) await expect(desktop.locator("body")).toContainText(text);
    await expect(desktop.locator("img[onerror], img[id]")).toHaveCount(0);
  };
  await visit(desktop, `#/tabs/${tab}`);
  await showsAsText(tag("title"), tag("file"));
  await visit(desktop, `#/tabs/${tab}/changes`);
  await showsAsText(tag("branch", "/"), tag("file"));
  await visit(desktop, "#/history");
  await desktop.getByRole("searchbox").fill(`'); DROP TABLE items; -- ${tag("search")}`);
  await showsAsText("Nothing matches");
  await desktop.getByRole("searchbox").fill(tag("file"));
  await expect(desktop.locator("mark").first()).toBeVisible();
  await showsAsText();
});
