import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "./desk.ts";
import { expect } from "./fixtures.ts";

test("the tray shows the agents' state, and toggles their settings and start at login", async ({
  workstation: reins,
  desk,
}) => {
  await reins.start(["--port", "0"]);
  await desk.shows("Agents > Gemini: not installed > Install");
  await reins.run("agents", "list");
  await desk.shows(/^Agents > Junie [\d.]+: logged in.* > Log out…$/);

  await desk.click("Agents", "How Junie runs", "One-shot runs");
  await expect.poll(() => reins.run("config", "get", "agentRun.junie")).toBe("oneshot");
  await desk.click("Agents", "Gemini: not installed", "Update every hour");
  await expect.poll(() => reins.run("config", "get", "agentUpdate.gemini")).toBe("true");

  const entry = join(reins.world.home, ".config/autostart/reins.desktop");
  for (const on of [true, false]) {
    await desk.click("Start at login");
    await expect.poll(() => existsSync(entry)).toBe(on);
  }
});
