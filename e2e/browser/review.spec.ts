import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, items, type Reins, send, test, visit } from "./fixtures.ts";
import { repo } from "./reins.ts";
import { button, inSheet } from "./tab.ts";

function git(reins: Reins, ...args: string[]): string {
  return execFileSync("git", args, { cwd: reins.world.project, env: reins.world.env, encoding: "utf8" }).trim();
}

function commit(reins: Reins, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) reins.write(name, text);
  git(reins, "add", "--all");
  git(reins, "commit", "--quiet", "--message=Work");
}

const read = (reins: Reins, name: string) => readFileSync(reins.path(name), "utf8");
const changed = (page: Page, path: string) => page.locator(`.changed-file[data-path="${path}"]`);

const cart = "export function total(items: Item[]) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n";
const work = "edit src/cart.ts item.price => item.price * item.count\nwrite src/[id].tsx export default 1;\\n";

async function tabWithChanges(reins: Reins, page: Page): Promise<string> {
  commit(reins, { "src/cart.ts": cart });
  reins.write("notes.txt", "mine\n");
  const tab = await reins.newTab("junie", "--level", "full");
  await reins.run("tab", "send", tab, work, "--wait");
  await visit(page, `#/tabs/${tab}/changes`);
  return tab;
}

test("line comments survive a reload and reach the agent as one message", async ({ reins, phone }) => {
  await tabWithChanges(reins, phone);
  await expect(phone.locator(".changed-file")).toHaveCount(2);
  await expect(changed(phone, "src/cart.ts").locator(".added mark")).toHaveText(" * item.count");
  for (const [path, text] of Object.entries({ "src/cart.ts": "Count may be missing", "src/[id].tsx": "Why 1?" })) {
    // In the first file the thumb lands a line too high.
    await changed(phone, path).locator(".diff-line.removed, .diff-line.added").first().tap();
    await phone.getByRole("dialog").locator(".diff-line.added").tap();
    await phone.getByRole("dialog").getByRole("textbox").fill(text);
    await inSheet(phone, "Save comment").tap();
  }
  await phone.reload();
  await expect(phone.locator(".line-comment")).toHaveCount(2);
  await button(phone, "Send 2 comments").tap();
  await inSheet(phone, "Send as one message").tap();
  await expect(items(phone, "user")).toHaveCount(2);
  await expect(items(phone, "user").last()).toContainText(
    /src\/cart.ts:2\n.*item.count.*Count may be missing.*\[id\].tsx:1.*Why 1\?/s,
  );
});

test("chosen files are discarded, brought back, committed and pushed", async ({ reins, phone }) => {
  const remote = join(reins.world.root, "remote.git");
  git(reins, "init", "--quiet", "--bare", remote);
  git(reins, "remote", "add", "origin", remote);
  await tabWithChanges(reins, phone);
  await button(phone, "Uncommitted").tap();
  await phone.getByRole("checkbox", { name: "notes.txt" }).uncheck();

  await button(phone, "Discard").tap();
  await expect(phone.locator(".changed-file")).toHaveCount(1);
  expect(read(reins, "src/cart.ts")).toBe(cart);
  await phone.reload();
  await button(phone, "Undo").tap();
  await expect(phone.locator(".changed-file")).toHaveCount(3);

  await phone.getByRole("checkbox", { name: "notes.txt" }).uncheck();
  await button(phone, "Commit").tap();
  await phone.getByLabel("Message").fill("--help $(touch x)");
  await inSheet(phone, "Commit").tap();
  await expect(phone.locator(".changed-file")).toHaveCount(1);
  await button(phone, "Push").tap();
  await inSheet(phone, "Push").tap();
  await expect(phone.getByText("Nothing to push")).toBeVisible();
  expect(git(reins, "-C", remote, "log", "--all", "-1", "--format=%s")).toBe("--help $(touch x)");
  expect(git(reins, "status", "--porcelain")).toBe("?? notes.txt");
});

test("files and a branch named like commands are taken literally, up to a pull request", async ({ reins, phone }) => {
  const { root, bin } = reins.world;
  const [remote, branch] = [join(root, "remote.git"), "$(>x)"];
  git(reins, "init", "--quiet", "--bare", remote);
  git(reins, "remote", "add", "origin", remote);
  git(reins, "switch", "--quiet", "--create", branch);
  writeFileSync(join(bin, "gh"), `#!/bin/sh\necho "$@" > '${root}/gh.log'\necho https://example.com/pull/1\n`, {
    mode: 0o755,
  });
  for (const name of ["$(touch x)", "--help"]) reins.write(name, "text\n");
  await visit(phone, `#/tabs/${await reins.newTab()}/changes/all`);
  await expect(changed(phone, "--help").locator(".diff-line")).toContainText("text");
  await button(phone, "Commit").tap();
  await phone.getByLabel("Message").fill("Odd names");
  await inSheet(phone, "Commit").tap();
  await expect(phone.getByText("Nothing is uncommitted")).toBeVisible();

  await button(phone, "Open a pull request…").tap();
  await phone.getByLabel("Title").fill("--help");
  await inSheet(phone, "Push and open").tap();
  await expect(phone.getByRole("link", { name: "View it" })).toHaveAttribute("href", "https://example.com/pull/1");
  expect(read(reins, join(root, "gh.log"))).toBe("pr create --title=--help --body-file=-\n");
  expect(git(reins, "-C", remote, "show", "--name-only", "--format=", `refs/heads/${branch}`)).toBe(
    "$(touch x)\n--help",
  );
  expect(existsSync(reins.path("x"))).toBe(false);
});

test("a rewind shows what it will change, and leaves the user's work", async ({ reins, phone }) => {
  const tab = await tabWithChanges(reins, phone);
  reins.write("src/[id].tsx", "edited by hand\n");
  await visit(phone, `#/tabs/${tab}`);
  await button(phone, "Rewind to before this message").tap();
  await expect(phone.locator(".changed-file")).toHaveCount(1);
  await expect(phone.locator(".left-file")).toContainText("src/[id].tsx");
  await inSheet(phone, "Rewind").tap();
  await expect(items(phone, "user")).toHaveCount(0);
  await expect(phone.locator("#message")).toHaveValue(work);
  expect([read(reins, "src/cart.ts"), read(reins, "src/[id].tsx")]).toEqual([cart, "edited by hand\n"]);
  await button(phone, "Undo").tap();
  await expect.poll(() => read(reins, "src/cart.ts")).toContain("item.count");
  await expect(items(phone, "user")).toHaveCount(1);
  await expect(phone.locator("#message")).toHaveValue("");
});

test("files are browsed, shown as text or image, and attached", async ({ reins, phone }) => {
  const page = "<script>document.title = 'ran'</script>";
  reins.write("Work (old)/é #1.html", page);
  reins.write("../outside.txt", "private");
  copyFileSync(join(repo, "assets/icons/web/icon-192.png"), reins.path("logo.png"));
  symlinkSync("../outside.txt", reins.path("link.txt"));
  await visit(phone, `#/tabs/${await reins.newTab()}/files`);

  await phone.getByRole("link", { name: "logo.png" }).tap();
  await expect(phone.getByRole("img", { name: "logo.png" })).toHaveJSProperty("naturalWidth", 192);
  await phone.goBack();
  await phone.getByRole("link", { name: "link.txt" }).tap();
  await expect(phone.getByText("leads outside the tab's folder")).toBeVisible();
  await visit(phone, phone.url().replace(/link.txt$/, "..%2Foutside.txt"));
  await expect(phone.getByRole("link", { name: "../outside.txt" })).toBeVisible();
  await expect(phone.getByText("This did not load")).toBeVisible();
  await phone.getByRole("navigation", { name: "Path" }).getByRole("link").first().tap();
  await phone.getByRole("link", { name: "Work (old)" }).tap();
  await phone.getByRole("link", { name: "é #1.html" }).tap();
  await expect(phone.locator("pre")).toHaveText(page);

  const download = phone.waitForEvent("download");
  await button(phone, "Download").tap();
  expect(readFileSync(await (await download).path(), "utf8")).toBe(page);
  await button(phone, "Attach").tap();
  await button(phone, "Write").tap();
  await send(phone, "Look at this");
  await expect(items(phone, "user")).toContainText("é #1.html");
});

test("a worktree is set up, its conflict handed over, and then it is merged and discarded", async ({
  reins,
  phone,
}) => {
  commit(reins, { ".gitignore": ".env*\n", "a.txt": "one\n" });
  reins.write(".env", "KEY=1\n");
  await visit(phone, `#/new?${new URLSearchParams({ dir: reins.world.project, agent: "junie" })}`);
  await phone.getByRole("switch", { name: "Its own worktree" }).tap();
  await phone.getByRole("switch", { name: "Copy .env" }).tap();
  await phone.getByLabel("Branch").fill("faster-cart");
  await phone.getByLabel("Set-up command").fill("cp .env .env.made");
  await phone.locator("#start").tap();
  await expect(items(phone, "notice").last()).toContainText("The set-up has finished");
  const [{ id, dir }] = await reins.json<[{ id: string; dir: string }]>("tab", "list");
  expect(read(reins, join(dir, ".env.made"))).toBe("KEY=1\n");

  reins.write(join(dir, "a.txt"), "theirs\n");
  commit(reins, { "a.txt": "ours\n" });
  await visit(phone, `#/tabs/${id}/changes`);
  await button(phone, /^Merge into/).tap();
  await phone.getByLabel("Commit message").fill("Theirs");
  await inSheet(phone, "Commit and merge").tap();
  await inSheet(phone, "Hand to the agent").tap();
  await expect(items(phone, "user")).toContainText("a.txt");
  await expect(phone.locator(".tab")).toHaveAttribute("data-state", "idle");
  await expect(items(phone, "reply")).toHaveCount(1);

  await visit(phone, `#/tabs/${id}/changes`);
  await button(phone, "Discard this worktree…").tap();
  await expect(phone.getByRole("dialog")).toContainText(/lost for good.*Theirs.*\.env\.made/s);
  await inSheet(phone, "Cancel").tap();
  git(reins, "-C", dir, "merge", "--quiet", "--no-edit", "-Xours", git(reins, "branch", "--show-current"));
  await button(phone, /^Merge into/).tap();
  await inSheet(phone, "Merge").tap();
  await button(phone, "Discard worktree").tap();
  expect(read(reins, "a.txt")).toBe("theirs\n");
  await inSheet(phone, "Discard").tap();
  await expect.poll(() => existsSync(dir)).toBe(false);
});
