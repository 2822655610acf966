import { expect, items, phoneScreen, send, signIn, test, visit } from "./fixtures.ts";

test("a message written while Reins is down goes once it is back", async ({ reins, phone }) => {
  await visit(phone, `#/tabs/${await reins.newTab()}`);
  await expect(phone.locator("#message")).toBeVisible();
  await reins.stop("SIGKILL");
  await send(phone, "say patient");
  await expect(phone.getByText("say patient")).toBeVisible();
  await reins.start();
  await expect(items(phone, "reply")).toHaveText(["patient"]);
  await expect(items(phone, "user")).toHaveCount(1);
});

test("an agent that dies shows its last words, and the next message resumes", async ({ reins, desktop }) => {
  await visit(desktop, `#/tabs/${await reins.newTab()}`);
  await send(desktop, "die the heap is gone");
  await expect(items(desktop, "error")).toContainText("the heap is gone");
  await send(desktop, "recall");
  await expect(items(desktop, "reply")).toContainText("die the heap is gone");
});

test("a QR that was used, or is from an earlier run, says what to do", async ({ browser, reins }) => {
  const pair = async () => (await reins.json<{ url: string }>("pair")).url;
  const refusal = async (link: string) => {
    const page = await browser.newPage(phoneScreen);
    await page.goto(link);
    const alert = page.getByRole("alert").filter({ hasText: "Pair phone" });
    const text = await alert.innerText();
    await page.close();
    return text;
  };
  const used = await pair();
  const first = await browser.newPage(phoneScreen);
  await signIn(first, used);
  await first.close();
  expect(await refusal(used)).toContain("already been used");

  const stale = await pair();
  await reins.restart();
  expect(await refusal(stale)).toContain("expired");
});
