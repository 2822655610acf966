import { existsSync, readFileSync } from "node:fs";
import { expect, items, send, signIn, test, visit } from "./fixtures.ts";

test.use({ realAgents: ["copilot"] });

test("the real Copilot CLI works through the browser", async ({ reins, desktop: page }) => {
  const tab = await reins.newTab("copilot", "--level", "ask");
  await visit(page, `#/tabs/${tab}`);
  const reply = items(page, "reply").last();
  const turnEnds = (status: string) => expect(items(page, "user").last()).toHaveAttribute("data-status", status);
  const answer = (name: string) => items(page, "approval").getByRole("button", { name, exact: true }).click();

  await test.step("a reply streams", async () => {
    await send(page, "think Considering.\nstream 3\nwait-for go\nsay and the rest");
    await expect(reply).toHaveText("w1 w2 w3");
    await expect(reply).toHaveAttribute("data-status", "running");
    reins.write("go", "");
    await expect(reply).toHaveText("w1 w2 w3 and the rest");
    await expect(items(page, "thought")).toHaveCount(1);
    await turnEnds("done");
  });

  await test.step("an allowed command runs", async () => {
    await send(page, "run touch allowed && echo made-$((6*7))\nsay It ran.");
    await expect(items(page, "approval")).toContainText("touch allowed");
    expect(existsSync(reins.path("allowed"))).toBe(false);
    await answer("Allow");
    await expect(reply).toHaveText("It ran.");
    await expect(items(page, "tool").last()).toContainText("made-42");
    expect(existsSync(reins.path("allowed"))).toBe(true);
    await turnEnds("done");
  });

  await test.step("a denied command does not", async () => {
    await send(page, "run touch denied");
    await answer("Deny");
    await expect(items(page, "approval").last()).toHaveAttribute("data-status", "denied");
    await turnEnds("done");
    expect(existsSync(reins.path("denied"))).toBe(false);
  });

  await test.step("an edit shows as a numbered diff", async () => {
    await send(page, "edit README.md second line => changed line\nsay Edited.");
    await answer("Allow");
    await expect(reply).toHaveText("Edited.");
    const card = items(page, "tool").last();
    await expect(card.locator(".diff-line.removed").filter({ hasText: "second line" })).toContainText("4");
    await expect(card.locator(".diff-line.added").filter({ hasText: "changed line" })).toContainText("4");
    expect(readFileSync(reins.path("README.md"), "utf8")).toContain("changed line");
    await turnEnds("done");
  });

  await test.step("Stop ends the turn", async () => {
    await send(page, "stream 2\nhang");
    await expect(reply).toHaveText("w1 w2");
    await page.locator("#stop").click();
    await turnEnds("interrupted");
    await expect(page.locator("#stop")).toBeHidden();
  });

  await test.step("the session goes on after a restart", async () => {
    await reins.restart();
    await signIn(page, await reins.run("open", "--print"));
    await visit(page, `#/tabs/${tab}`);
    await send(page, "recall");
    // The model lists the prompts in the history that Copilot sent it. A handed-over transcript would start otherwise.
    await expect(reply).toContainText("run touch denied");
    await expect(reply).toContainText(/^think Considering/);
    await turnEnds("done");
  });
});
