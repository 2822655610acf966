import { readFileSync } from "node:fs";
import { expect, items, test, visit } from "./fixtures.ts";

test("the Team panel shows a clash live, releases the claim and writes to an agent", async ({ reins, phone }) => {
  await visit(phone, "#/team");
  await expect(phone.getByText("No agent is in a repository")).toBeVisible();

  const holder = await reins.newTab("junie", "--level", "full", "--title", "Reword the introduction");
  const rival = await reins.newTab("junie", "--level", "full", "--title", "Fix a typo");
  await reins.run("tab", "send", holder, "edit README.md first => held\nhang");
  const release = phone.getByRole("button", { name: "Release README.md" });
  await expect(release).toBeVisible();
  await expect(phone.getByRole("link", { name: /Reword the introduction/ })).toContainText("Working");

  const edit = "edit README.md second => rival\necho";
  await reins.run("tab", "send", rival, edit, "--wait");
  await expect(phone.getByText("Stopped junie-2: junie-1 holds README.md.")).toBeVisible();

  const words = "Go ahead <img src=x onerror=alert(1)>";
  await phone.getByRole("textbox", { name: "Message" }).fill(words);
  await phone.getByRole("combobox", { name: "To" }).selectOption("junie-2");
  await phone.getByRole("button", { name: "Send" }).click();
  await expect(phone.locator(".team-message", { hasText: "You to junie-2" })).toContainText(words);
  await expect(phone.getByRole("textbox", { name: "Message" })).toHaveValue("");

  await release.click();
  await expect(phone.getByText("Nothing is claimed.")).toBeVisible();
  expect(await reins.run("tab", "send", rival, edit, "--wait")).toContain(`Your own user writes to you: ${words}`);
  expect(readFileSync(reins.path("README.md"), "utf8")).toContain("held line\nrival line");

  await phone.getByRole("button", { name: "Invite a teammate" }).click();
  await expect(phone.getByRole("dialog")).toContainText(/reins team join "https:.*#team=/);
  await phone.keyboard.press("Escape");
  await phone.getByRole("link", { name: /Fix a typo/ }).click();
  await expect(items(phone, "notice")).toContainText([/Stopped an edit/, /has ended/]);
});
