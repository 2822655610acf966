import { expect, items, test, visit } from "./fixtures.ts";

test("far back in a transcript, what is off the screen is skipped and nothing jumps", async ({ reins, phone }) => {
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "--wait", "items 800 1");
  await visit(phone, `#/tabs/${tab}`);
  await expect(items(phone, "reply").last()).toBeVisible();
  const transcript = phone.locator("#transcript");
  const toTop = () => transcript.evaluate((it) => it.scrollTo(0, 0)).then(() => items(phone, "user").count());
  await expect.poll(toTop, { intervals: [50] }).toBe(1);

  const middle = items(phone, "reply").nth(125);
  const isDrawn = () => middle.evaluate((it) => it.checkVisibility({ contentVisibilityAuto: true }));
  await expect.poll(isDrawn).toBe(false);
  const height = () => transcript.evaluate((it) => it.scrollHeight);
  const before = await height();
  await middle.evaluate((it) => it.scrollIntoView());
  await expect.poll(isDrawn).toBe(true);
  expect(Math.abs((await height()) - before)).toBeLessThan(3);

  // The turn ends with a command, so none of its replies has a button, wherever the stretches end.
  await expect(phone.locator("[data-kind=reply]:not(.outdone)")).toHaveCount(0);
  const code = phone.locator(".code").nth(40);
  await code.evaluate((it) => it.scrollIntoView());
  await expect(code.locator(".hljs-string").first()).toBeVisible();
});

test("an earlier page adds its true height, also to a part that is being skipped", async ({ reins, phone }) => {
  const tab = await reins.newTab();
  // With this many, each page ends two items into a stretch.
  await reins.run("tab", "send", tab, "--wait", "items 420");
  await visit(phone, `#/tabs/${tab}`);
  await expect(items(phone, "reply").last()).toBeVisible();
  const transcript = phone.locator("#transcript");
  const all = transcript.locator("[data-kind]");
  const scrollTo = (top: number) => transcript.evaluate((it, y) => it.scrollTo(0, y), top).then(() => all.count());
  await expect.poll(() => scrollTo(0), { intervals: [50] }).toBeGreaterThan(200);
  await scrollTo(5000);
  await expect(transcript.locator(".entries > .stretch:not(.drawn)")).toHaveCount(0);
  await expect
    .poll(() => all.first().evaluate((it) => it.checkVisibility({ contentVisibilityAuto: true })))
    .toBe(false);
  // Near enough to the top to load a page, and too far for the browser to draw what is there.
  const before = await all.count();
  await scrollTo(1480);
  await expect.poll(() => all.count()).toBeGreaterThan(before);

  const growth = await transcript.evaluate((it) => {
    const skipped = it.scrollHeight;
    for (const part of it.querySelectorAll(".drawn")) part.classList.remove("drawn");
    return it.scrollHeight - skipped;
  });
  expect(Math.abs(growth)).toBeLessThan(3);
});

test("a long diff and a long list are drawn to their ends", async ({ reins, phone }) => {
  reins.write("long.txt", Array.from({ length: 700 }, (_, line) => `line ${line}\n`).join(""));
  for (let i = 0; i < 120; i++) reins.write(`folder/file-${i}`, "");
  const tab = await reins.newTab();
  await visit(phone, `#/tabs/${tab}/files/folder`);
  await expect(phone.locator(".card .row")).toHaveCount(120);

  await visit(phone, `#/tabs/${tab}/changes/all`);
  await phone.getByRole("button", { name: "Show more" }).tap();
  await phone.getByRole("button", { name: "long.txt" }).tap();
  await expect(phone.locator(".diff-line")).toHaveCount(700);
  await expect(phone.locator(".diff-line").last()).toContainText("line 699");
});

test("a long reply comes compressed, opens at its end, and is then there whole", async ({ reins, phone }) => {
  const tab = await reins.newTab();
  const paragraphs = Array.from({ length: 1500 }, (_, index) => `Paragraph ${index} of é 文.`);
  await reins.run("tab", "send", tab, "--wait", `say ${paragraphs.join("\\n\\n")}`);
  const network = await phone.context().newCDPSession(phone);
  await network.send("Network.enable");
  let streamed = 0;
  const streams = new Set<string>();
  network.on("Network.requestWillBeSent", ({ requestId, request }) => {
    if (request.url.endsWith("/api/events")) streams.add(requestId);
  });
  network.on("Network.dataReceived", ({ requestId, dataLength }) => {
    if (streams.has(requestId)) streamed += dataLength;
  });
  await phone.locator(".tab-row").tap();

  const drawn = items(phone, "reply").locator("p");
  await expect(drawn.last()).toBeInViewport();
  await expect.poll(() => drawn.allTextContents()).toEqual(paragraphs);
  await expect(drawn.last()).toBeInViewport();
  await expect.poll(() => streamed).toBeGreaterThan(1000);
  expect(streamed).toBeLessThan(paragraphs.join("").length / 2);

  const middle = drawn.nth(700);
  await expect.poll(() => middle.evaluate((it) => it.checkVisibility({ contentVisibilityAuto: true }))).toBe(false);
  const height = () => phone.locator("#transcript").evaluate((it) => it.scrollHeight);
  const before = await height();
  await middle.evaluate((it) => it.scrollIntoView());
  await expect(middle).toBeInViewport();
  expect(Math.abs((await height()) - before)).toBeLessThan(3);
});

test("long replies far above the one being followed are let go, and come back on scrolling up", async ({
  reins,
  phone,
}) => {
  const tab = await reins.newTab();
  await visit(phone, `#/tabs/${tab}`);
  for (const round of [1, 2]) {
    await reins.run("tab", "send", tab, "--wait", `say Start ${round}.\nessay 15000 0 ${round}\nsay End ${round}.`);
    await expect(items(phone, "reply").last()).toHaveText(`End ${round}.`);
  }
  const first = items(phone, "reply").getByText("Start 1.", { exact: true });
  await expect(first).toHaveCount(0);
  await expect(items(phone, "reply").last()).toBeInViewport();
  const transcript = phone.locator("#transcript");
  await expect.poll(() => transcript.evaluate((it) => it.scrollTo(0, 0)).then(() => first.count())).toBe(1);
});
