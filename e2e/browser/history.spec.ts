import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, items, type Reins, send, test, visit } from "./fixtures.ts";
import { button } from "./tab.ts";

/** Writes a terminal session of one turn for each prompt, each costing a cent. */
function writeSession(reins: Reins, id: string, dir: string, prompts: string[]) {
  const timestampMs = Date.now() - 86_400_000;
  const wrapped = (agentEvent: object) => ({ kind: "SessionA2uxEvent", event: { agentEvent }, timestampMs });
  const lines = prompts.flatMap((prompt, turn) => [
    { kind: "UserPromptEvent", requestId: `prompt-${turn}`, prompt, timestampMs },
    wrapped({
      kind: "LlmResponseMetadataEvent",
      modelUsage: [{ model: "claude-sonnet-5", cost: 0.01, inputTokens: 100 }],
    }),
    wrapped({ kind: "ResultBlockUpdatedEvent", stepId: `reply-${turn}`, result: `Answer ${turn}` }),
  ]);
  const folder = join(reins.world.junieHome, "sessions", id);
  reins.write(join(folder, "summary.json"), JSON.stringify({ taskName: `About ${id}`, projectDir: dir }));
  reins.write(join(folder, "events.jsonl"), lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

test("the empty screen offers the import, and a hit opens at its message", async ({ phone, reins }) => {
  const prompts = Array.from({ length: 300 }, (_, turn) => `Question ${turn}`);
  prompts[150] = "Why does <b>parseConfig</b> fail?";
  writeSession(reins, "long", "/gone", prompts);
  await visit(phone, "#/history");
  await button(phone, "Import and keep up to date").click();
  await expect(phone.getByText("About long")).toBeVisible();
  writeSession(reins, "later", "/gone", ["Written afterwards"]);
  await expect(phone.getByText("About later")).toBeVisible();

  await phone.getByRole("searchbox").fill("config");
  await expect(phone.getByText("About later")).toBeHidden();
  await phone.locator("mark", { hasText: "Config" }).click();
  await expect(items(phone, "user").getByText("<b>parseConfig</b>")).toBeInViewport();
  await expect(phone.getByText("Answer 140")).toBeAttached();
  await expect(items(phone, "user").getByText("<b>parseConfig</b>")).toBeInViewport();
  await expect(async () => {
    await items(phone, "reply").last().scrollIntoViewIfNeeded();
    await expect(phone.getByText("Answer 299")).toBeAttached({ timeout: 500 });
  }).toPass();

  await phone.goBack();
  await expect(phone.getByRole("searchbox")).toHaveValue("config");
});

test("a conversation is exported, continued in a tab and deleted", async ({ desktop, reins }) => {
  writeSession(reins, "moved", "/gone", ["Remember the walrus"]);
  await reins.run("history", "import");
  const open = async (item: string) => {
    await visit(desktop, "#/history/conversations/moved");
    await button(desktop, "Conversation").click();
    await button(desktop, item).click();
  };
  const download = desktop.waitForEvent("download");
  await open("Export as Markdown");
  expect(readFileSync(await (await download).path(), "utf8")).toContain("## User\n\nRemember the walrus");

  await button(desktop, "Continue in a tab").click();
  await desktop
    .getByRole("dialog")
    .getByRole("button", { name: /^(Choose|Use)/ })
    .click();
  await expect(desktop).toHaveURL(/#\/tabs\//);
  await send(desktop, "And now?");
  await expect(items(desktop, "reply").last()).toContainText("The stand-in heard");
  await expect(items(desktop, "user").first()).toContainText("walrus");

  await open("Delete");
  await button(desktop.getByRole("dialog"), "Delete").click();
  await expect(desktop.getByText("Junie tab")).toBeVisible();
  await expect(desktop.getByText("Junie CLI")).toBeHidden();
});

test("stats name each maker, and memories show what changed", async ({ phone, reins }) => {
  writeSession(reins, "one", reins.world.project, ["a", "b"]);
  await reins.run("history", "import");
  await visit(phone, "#/history/stats");
  await expect(phone.locator(".history-rank", { hasText: "claude-sonnet-5 Anthropic" })).toContainText("$0.02");
  await expect(phone.locator(".history-rank", { hasText: "Junie JetBrains" })).toBeVisible();

  reins.write("AGENTS.md", "Use tabs.\n");
  await reins.run("history", "backup-memory");
  reins.write("AGENTS.md", "Use spaces.\n");
  await button(phone, "Memories").click();
  await button(phone, "Back up now").click();
  await phone.getByRole("button", { name: /AGENTS.md.*2 versions/ }).click();
  await expect(phone.locator(".diff-lines")).toContainText(/Use tabs\..*Use spaces\./);
});
