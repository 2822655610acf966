import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, items, openDesktop, send, test, visit } from "./fixtures.ts";
import { repo } from "./reins.ts";
import { button, choose, openTab, untilIdle } from "./tab.ts";

test("a new tab: browse to a folder, see what it would run, trust it", async ({ reins, phone }) => {
  reins.write(
    "桌面 (old)/.junie/mcp/mcp.json",
    JSON.stringify({ mcpServers: { notes: { command: "true", args: ["--serve"] } } }),
  );
  await phone.getByRole("link", { name: "New tab" }).click();
  await expect(button(phone, "Junie")).toHaveAttribute("aria-pressed", "true");
  await expect(phone.locator("#start")).toBeDisabled();
  await button(phone, "Choose a folder…").click();
  await phone.getByLabel("Folder path").fill(reins.path("nowhere"));
  await phone.keyboard.press("Enter");
  await expect(phone.getByText("does not exist")).toBeVisible();
  await phone.getByLabel("Folder path").fill(reins.world.project);
  await phone.keyboard.press("Enter");
  await button(phone, "桌面 (old)").click();
  await button(phone, "Use 桌面 (old)").click();

  await phone.locator("#start").click();
  await expect(phone.getByRole("dialog")).toContainText("true --serve");
  await button(phone, "Cancel").click();
  expect(await reins.json("tab", "list")).toEqual([]);
  await phone.locator("#start").click();
  await button(phone, "Trust").click();
  await send(phone, "info");
  await expect(items(phone, "reply")).toContainText("桌面 (old)");
});

test("the menus set the model, the effort, the level and the agent", async ({ reins, desktop }) => {
  await reins.run("agents", "add", "other", "--", join(repo, ".cache/bin/junie"), "--acp", "true");
  const tab = await openTab(desktop, reins);
  const settings = async () => (await reins.json<{ tab: Record<string, string> }>("tab", "show", tab)).tab;
  await choose(desktop, "#modelpick", "GPT-5.5");
  await expect(desktop.locator("#modelpick")).toContainText("GPT-5.5");
  await choose(desktop, "#modelpick", "Low");
  await expect.poll(settings).toMatchObject({ effort: "low" });
  await desktop.keyboard.press("Escape");
  await choose(desktop, "#levelpick", "Auto");
  await expect.poll(settings).toMatchObject({ level: "auto" });

  await desktop.locator("#agentpick").click();
  await expect(desktop.getByRole("dialog")).toContainText(/Copilot.*Junie/);
  await button(desktop, "other").click();
  await expect.poll(settings).toMatchObject({ agent: "other" });
});

test("a tab is renamed, forked, closed and resumed", async ({ reins, desktop }) => {
  await openTab(desktop, reins);
  await send(desktop, "context 100000\nsay First answer.");
  await expect(items(desktop, "reply")).toHaveText("First answer.");
  await expect(desktop.locator("#meter")).toHaveText(/[1-9]\d?%/);
  await untilIdle(desktop);
  await choose(desktop, "#tabmenu", "Rename");
  await desktop.getByLabel("Title").fill("Parser <b>");
  await desktop.keyboard.press("Enter");
  await expect(desktop).toHaveTitle("Parser <b> · Reins");

  await choose(desktop, "#tabmenu", "Fork");
  await expect(desktop).toHaveTitle("Parser <b> (fork) · Reins");
  await choose(desktop, "#tabmenu", "Close tab");
  await expect(desktop.getByRole("navigation", { name: "Tabs" }).getByText("(fork)")).toBeHidden();
  await choose(desktop, "#cog", "Resume");
  await desktop.getByLabel("Search sessions").fill("fork");
  await button(desktop, /\(fork\)/).click();
  await send(desktop, "recall");
  await expect(items(desktop, "reply").last()).toContainText("context 100000");
});

test("a session from a terminal is adopted on the Resume screen, and goes on", async ({ reins, phone }) => {
  const { project: cwd, env } = reins.world;
  execFileSync(join(repo, ".cache/bin/junie"), ["--task", "say From the terminal"], { cwd, env, stdio: "ignore" });
  await choose(phone, "#cog", "Resume");
  await button(phone, /terminal/).tap();
  await expect(items(phone, "reply")).toContainText("From the terminal");
  // The agent echoes its whole prompt, which would begin with the transcript in a new session.
  await send(phone, "echo");
  await expect(items(phone, "reply").last()).toHaveText("echo");

  await choose(phone, "#tabmenu", "Rename");
  await phone.getByLabel("Title").fill("My own name");
  await button(phone, "Rename").tap();
  await expect(phone).toHaveTitle(/^My own name/);
  await visit(phone, "#/resume");
  await expect(button(phone, /^My own name.*In a tab/)).toBeVisible();
});

test("an error's button turns Plan off, or asks for trust, and sends the message again", async ({ reins, phone }) => {
  await reins.run("agents", "add", "other", "--", join(repo, ".cache/bin/junie"), "--acp", "true");
  await visit(phone, `#/tabs/${await reins.newTab("other", "--plan")}`);
  await send(phone, "say Without a plan");
  await button(phone, "Turn Plan off and send").tap();
  await expect(items(phone, "reply")).toHaveText("Without a plan");

  const tab = await reins.newTab();
  reins.write(".junie/mcp/mcp.json", JSON.stringify({ mcpServers: { late: { command: "true", args: ["--late"] } } }));
  await visit(phone, `#/tabs/${tab}`);
  await expect(phone.getByRole("heading", { name: /^What should/ })).toBeVisible();
  await send(phone, "say Trusted");
  await button(phone, "Review and trust").tap();
  await expect(phone.getByRole("dialog")).toContainText("true --late");
  await button(phone, "Trust").tap();
  await expect(items(phone, "reply")).toHaveText("Trusted");
});

test("a link to a tab that does not exist says so", async ({ reins, desktop }) => {
  await visit(desktop, "#/tabs/nope");
  await expect(desktop.getByText("There is no such tab")).toBeVisible();
  await reins.run("tab", "send", await reins.newTab(), "still following");
  await expect(desktop.getByRole("link", { name: /still following/ })).toBeVisible();
});

test("home is an inbox, and an approval is answered there", async ({ reins, phone }) => {
  await reins.run("tab", "send", await reins.newTab(), "--wait", "title Finished one");
  await reins.run("tab", "send", await reins.newTab(), "title Busy one\nhang");
  await reins.run("tab", "send", await reins.newTab(), "title Asking one\nrun touch made.txt");
  await expect(phone.locator("#inbox")).toContainText(
    /Needs you.*Asking one.*touch made.txt.*Working.*Busy one.*Finished.*Finished one/,
  );
  await expect(phone).toHaveTitle("(1) Reins");
  await phone.getByRole("link", { name: /Busy one/ }).click();
  await expect(phone.getByRole("img", { name: "1 other tab waiting for you" })).toBeVisible();
  await phone.goBack();
  await phone.getByRole("link", { name: /^Set up alerts/ }).click();
  await expect(phone.getByText("Trust the certificate", { exact: true })).toBeVisible();
  await phone.goBack();
  await expect(phone.locator("#inbox")).not.toContainText("Set up alerts");
  await button(phone, "Allow").click();
  await expect(phone).toHaveTitle("Reins");

  await phone.getByRole("link", { name: /Finished one/ }).click();
  await expect(items(phone, "user")).toBeVisible();
  await phone.getByRole("link", { name: "Back" }).click();
  await expect(phone.locator("#inbox")).toContainText(/Finished.*Asking one.*Earlier.*Finished one/);
});

test("one-shot runs: the error offers Full in one tap, and what they lack is off with the reason", async ({
  reins,
  phone,
}) => {
  reins.switch("NO_SUBSCRIPTION", "failure");
  await openTab(phone, reins);
  await send(phone, "say Free answer.");
  await button(phone, "Set Full and send").click();
  await expect(items(phone, "reply")).toContainText("Free answer.");
  await expect(button(phone, "Set Full and send")).toBeHidden();
  for (const [menu, item] of [
    ["#tabmenu", /^Fork/],
    ["#levelpick", /^Plan first/],
    ["#attach", /^Images/],
  ] as const) {
    await phone.locator(menu).click();
    await expect(button(phone, item)).toBeDisabled();
    await expect(button(phone, item)).toContainText(/one-shot/i);
    await phone.keyboard.press("Escape");
  }
});

test("an empty home leads to an agent and to pairing", async ({ browser, workstation }) => {
  workstation.world.env.JUNIE_BIN = workstation.path("missing");
  await workstation.start();
  const page = await openDesktop(browser, workstation);
  await expect(page.getByRole("link", { name: /^Install an agent/ })).toHaveAttribute("href", "#/agents");
  await page.getByRole("link", { name: /^Pair a phone/ }).click();
  await expect(page.getByRole("heading", { name: "Pair phone" })).toBeVisible();
  await page.close();
});
