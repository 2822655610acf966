import { defineConfig } from "@playwright/test";
import { launchOptions } from "./launch.ts";

if (process.env.REINS_TEST_ISOLATED !== "yes") throw new Error("Run the browser tests with e2e/browser/run.");

export default defineConfig({
  outputDir: "../../test-results",
  // Long, because a test on a busy machine must not fail.
  timeout: 180_000,
  expect: { timeout: 45_000 },
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions, actionTimeout: 45_000, screenshot: "only-on-failure" },
});
