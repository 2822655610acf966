import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, items, send, test } from "./fixtures.ts";
import { button, choose, openTab, sentMessages, untilIdle } from "./tab.ts";

test("during a turn the button steers, Queue is beside it, and the queue can be edited", async ({ reins, phone }) => {
  const tab = await openTab(phone, reins);
  await send(phone, `wait-for ${reins.path("go")}`);
  await expect(phone.locator("#send")).toHaveText("Steer");
  for (const text of ["say first", "say second"]) {
    await phone.locator("#message").fill(text);
    await phone.locator("#queue").click();
  }
  await expect(button(phone, "Remove queued message")).toHaveCount(2);
  await button(phone, "Remove queued message").first().click();
  await expect(button(phone, "Edit queued message")).toHaveCount(1);
  await button(phone, "Edit queued message").click();
  await phone.getByRole("dialog").getByLabel("Message").fill("say edited");
  await button(phone, "Save").click();

  await phone.locator("#stop").click();
  await expect(button(phone, "Send again")).toBeVisible();
  await button(phone, "Resume queue").click();
  await expect(items(phone, "reply").last()).toHaveText("edited");
  expect((await sentMessages(reins, tab)).slice(1)).toEqual(["say edited"]);
});

test("a draft survives a reload, and a refused message stays in the box", async ({ reins, desktop }) => {
  await openTab(desktop, reins);
  await desktop.locator("#message").fill("two\nlines");
  await desktop.reload();
  await expect(desktop.locator("#message")).toHaveValue("two\nlines");
  renameSync(reins.world.project, `${reins.world.project}-moved`);
  await desktop.locator("#send").click();
  await expect(desktop.getByText("does not exist")).toBeVisible();
  await expect(desktop.locator("#message")).toHaveValue("two\nlines");
});

test("Enter sends, except for an input method and on a touch keyboard", async ({ reins, desktop, phone }) => {
  const tab = await openTab(desktop, reins);
  const box = desktop.locator("#message");
  await box.fill("你好");
  await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await box.dispatchEvent("compositionend");
  await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(box).toHaveValue("你好");
  await box.press("Enter");
  await expect.poll(() => sentMessages(reins, tab)).toEqual(["你好"]);

  await openTab(phone, reins);
  await phone.locator("#message").pressSequentially("a\nb");
  await expect(phone.locator("#message")).toHaveValue("a\nb");
});

test("the slash menu and @ complete, and /btw answers on the side", async ({ reins, desktop }) => {
  reins.write("src/my parser.go", "");
  await openTab(desktop, reins);
  const box = desktop.locator("#message");
  await box.pressSequentially("Read @pars");
  await desktop.getByRole("option", { name: /parser/ }).click();
  await expect(box).toHaveValue('Read @"src/my parser.go" ');
  await box.press("Enter");
  await expect(items(desktop, "reply")).toBeVisible();
  await untilIdle(desktop);

  await box.pressSequentially("/bt");
  await expect(desktop.getByRole("option")).toHaveText([/^\/btw/]);
  await box.pressSequentially("\nwhy?\n");
  await expect(items(desktop, "tool").filter({ hasText: "Side question" })).toContainText("heard: why?");
});

/** A photo of the given size, padded to a number of bytes. */
async function photo(page: Page, width: number, height: number, bytes = 0): Promise<Buffer> {
  const address = await page.evaluate(
    (size) => Object.assign(document.createElement("canvas"), size).toDataURL("image/jpeg"),
    { width, height },
  );
  const jpeg = Buffer.from(address.split(",")[1] ?? "", "base64");
  return Buffer.concat([jpeg], Math.max(bytes, jpeg.length));
}

test("images are judged by content and scaled; one that cannot be read leaves the draft", async ({ reins, phone }) => {
  await openTab(phone, reins);
  await phone.locator("#message").fill("info");
  const picker = phone.locator("input[type=file]");
  const heic = readFileSync(join(import.meta.dirname, "testdata/teal.heic"));
  await picker.setInputFiles({ name: "photo.png", mimeType: "image/png", buffer: heic });
  await expect(phone.getByText("cannot read the image in photo.png")).toBeVisible();
  await expect(phone.locator("#message")).toHaveValue("info");

  writeFileSync(reins.path("big.jpeg"), await photo(phone, 4000, 3000, 40 << 20));
  await picker.setInputFiles(reins.path("big.jpeg"));
  await expect(phone.getByAltText("big.jpg")).toHaveJSProperty("naturalWidth", 1568);

  const small = [...(await photo(phone, 20, 10))];
  for (const type of ["paste", "drop"]) {
    await phone.locator("#message").evaluate(
      (box, { type, small }) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(small)], `${type}.jpg`));
        const options = { clipboardData: data, dataTransfer: data, bubbles: true };
        box.dispatchEvent(type === "paste" ? new ClipboardEvent(type, options) : new DragEvent(type, options));
      },
      { type, small },
    );
    await expect(phone.getByAltText(`${type}.jpg`)).toHaveJSProperty("naturalWidth", 20);
  }
  await phone.locator("#send").click();
  await expect(items(phone, "reply")).toContainText(/"images":\[("image\/jpeg \d{1,5}",?){3}\]/);
  await expect(items(phone, "user").getByRole("img")).toHaveCount(3);
});

test("Take a photo asks for the camera, and what only the browser can read becomes a JPEG", async ({
  reins,
  phone,
}) => {
  await openTab(phone, reins);
  // AVIF has HEIC's container and takes its path. Only Safari reads HEIC itself.
  for (const [item, capture] of [
    ["Take a photo", "environment"],
    ["Images", null],
  ] as const) {
    const opened = phone.waitForEvent("filechooser");
    await choose(phone, "#attach", item);
    const chooser = await opened;
    const asked = (name: string) => chooser.element().getAttribute(name);
    expect([await asked("capture"), await asked("accept")]).toEqual([capture, "image/*"]);
    if (capture) await chooser.setFiles(join(import.meta.dirname, "testdata/teal.avif"));
  }
  await expect(phone.getByAltText("teal.jpg")).toHaveJSProperty("naturalWidth", 32);
  await send(phone, "info");
  await expect(items(phone, "reply")).toContainText('"images":["image/jpeg');
});

test("dictation, with a stand-in for the browser's recogniser, adds to the draft", async ({ reins, phone }) => {
  await phone.evaluate(() => {
    class Recognition {
      onresult?: (event: unknown) => void;
      start() {
        this.onresult?.({ resultIndex: 0, results: [Object.assign([{ transcript: "the tests" }], { isFinal: true })] });
      }
      stop() {}
    }
    Object.assign(window, { SpeechRecognition: Recognition });
  });
  await openTab(phone, reins);
  await phone.locator("#message").fill("Run");
  await button(phone, "Dictate").click();
  await expect(phone.locator("#message")).toHaveValue("Run the tests");
  await expect(button(phone, "Stop dictating")).toBeVisible();
});
