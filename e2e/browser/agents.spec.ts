import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, items, openDesktop, send, test, visit } from "./fixtures.ts";

const card = (page: Page, agent: string) => page.locator(`[data-agent="${agent}"]`);
const button = (page: Page, agent: string, name: string) =>
  card(page, agent).getByRole("button", { name, exact: true });

test("a phone logs in to Junie from a failed tab, across a reload, and retries", async ({ reins, phone }) => {
  reins.switch("LOGGED_OUT");
  const tab = await reins.newTab();
  await visit(phone, `#/tabs/${tab}`);
  await send(phone, "say Hello again.");
  await items(phone, "error").getByText("Log in", { exact: true }).click();

  const junie = card(phone, "junie");
  await expect(junie).toContainText("not logged in");
  const link = new URL((await junie.getByRole("link").getAttribute("href")) ?? "");
  await phone.reload();
  await expect(junie.getByRole("link")).toHaveAttribute("href", link.href);
  await expect(junie.getByRole("timer")).toHaveText(/^[34]:\d\d$/);

  const address = `${link.searchParams.get("redirect_uri")}/?code=approved&state=`;
  await junie.getByLabel("The whole address").fill(`${address}other`);
  await button(phone, "junie", "Submit").click();
  await expect(junie).toContainText("not the address this login led to");
  await junie
    .getByLabel("The whole address")
    .fill(` ${address.slice("http://".length)}${link.searchParams.get("state")} `);
  await button(phone, "junie", "Submit").click();
  await expect(button(phone, "junie", "Log out")).toBeVisible();

  await visit(phone, `#/tabs/${tab}`);
  await items(phone, "error").getByRole("button", { name: "Retry" }).click();
  await expect(items(phone, "reply")).toHaveText("Hello again.");
});

test("keys, flags and how Junie runs are set on the card", async ({ reins, desktop }) => {
  reins.switch("LOGGED_OUT");
  await visit(desktop, "#/agents");
  await desktop.locator("#agent-run-junie").selectOption("oneshot");
  await expect.poll(() => reins.run("config", "get", "agentRun.junie")).toBe("oneshot");

  const junie = card(desktop, "junie");
  await junie.getByText("Keys and flags").click();
  await button(desktop, "junie", "Add a key").click();
  await desktop.locator("input[type=password]").fill("perm-planted-0123456789");
  await desktop.getByRole("button", { name: "Save in the keychain" }).click();
  await expect(desktop.getByRole("dialog")).toContainText("no keychain");
  expect(await reins.json("keys", "list")).toEqual([]);
  await desktop.getByRole("button", { name: "Save in reins.env" }).click();
  await expect(junie).toContainText("using JUNIE_API_KEY (reins.env)");
  expect(await desktop.content()).not.toContain("planted");

  await button(desktop, "junie", "Edit flags").click();
  await desktop.getByRole("dialog").getByRole("textbox").fill("--mcp-location '/my tools'");
  await desktop.keyboard.press("Enter");
  await expect.poll(() => reins.run("config", "get", "agentArgs.junie")).toBe("--mcp-location '/my tools'");
});

test("a tab's terminal takes a phone's keys and survives a gap and a reload", async ({ reins, phone }) => {
  const refused: string[] = [];
  phone.on("console", (message) => message.text().includes("Content Security Policy") && refused.push(message.text()));
  const tab = await reins.newTab();
  await visit(phone, `#/tabs/${tab}/terminal`);
  const screen = phone.locator(".xterm-rows");
  await screen.tap({ force: true });
  await phone.keyboard.type("printf '\\033[38;2;255;0;0m%s\\033[m\\n' $(ls); sleep 600\n");
  await expect(screen.getByText("README.md")).toHaveCSS("color", "rgb(255, 0, 0)");
  await phone.getByRole("button", { name: "Ctrl" }).tap();
  await phone.keyboard.type("c");
  await phone.keyboard.type("until [ -f go ]; do sleep 0.1; done; echo $((6*7)); rm go\n");
  await expect(screen).toContainText("rm go");

  await phone.context().setOffline(true);
  await phone.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(phone.getByText("Connecting…")).toBeVisible();
  reins.write("go", "");
  await phone.context().setOffline(false);
  await expect(screen.getByText("42", { exact: true })).toHaveCount(1);
  await phone.reload();
  await expect(screen.getByText("42", { exact: true })).toHaveCount(1);

  await screen.tap({ force: true });
  await phone.keyboard.type("exit");
  await phone.getByRole("button", { name: "Enter" }).tap();
  await phone.getByRole("button", { name: "New shell" }).tap();
  await expect(screen).toHaveText(/^\$\s*$/);
  expect(refused).toEqual([]);
});

test.describe("with real agents", () => {
  test.use({ realAgents: ["opencode", "npm"] });
  test.slow();

  test("OpenCode logs in through its own terminal", async ({ phone }) => {
    await visit(phone, "#/agents");
    await expect(card(phone, "opencode")).toContainText("not logged in");
    await button(phone, "opencode", "Log in").click();
    const screen = phone.locator(".xterm-rows");
    await expect(screen).toContainText("Select provider");
    await screen.tap({ force: true });
    for (const [typed, next] of [
      ["Other", "provider id"],
      ["scripted", "API key"],
    ] as const) {
      await phone.keyboard.type(typed);
      await expect(screen).toContainText(typed);
      await phone.getByRole("button", { name: "Enter" }).tap();
      await expect(screen).toContainText(next);
    }
    await phone.keyboard.type("dummy\n");
    await expect(card(phone, "opencode")).toContainText("logged in, 1 credential");
  });

  test("Gemini goes from not installed to a tab, and from an older version to the newest", async ({
    browser,
    workstation,
  }) => {
    const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "reins-test/npm");
    const registry = readFileSync(join(cache, "registry"), "utf8").trim();
    Object.assign(workstation.world.env, { npm_config_cache: cache, npm_config_registry: registry });
    await workstation.start();
    const page = await openDesktop(browser, workstation);
    const slowly = { timeout: 240_000 };
    const gemini = card(page, "gemini");
    await visit(page, "#/agents");
    await button(page, "gemini", "Install").click();
    await expect(gemini.getByRole("log")).toContainText("gemini-cli", slowly);
    await expect(gemini).toContainText(": installed ", slowly);

    expect(await workstation.run("agents", "install", "gemini", "--version", "0.61.0")).toContain("to 0.61.0");
    await button(page, "gemini", "Update now").click();
    await expect(gemini).toContainText("updated from 0.61.0 to ", slowly);
    await gemini.getByRole("switch").click();
    await expect.poll(() => workstation.run("config", "get", "agentUpdate.gemini")).toBe("true");

    const tab = await workstation.newTab("gemini");
    expect(await workstation.run("tab", "send", tab, "say Installed.", "--wait")).toBe("Installed.");
    await page.close();
  });
});
