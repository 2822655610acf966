import type { Page } from "@playwright/test";
import { expect, items, send, test, visit } from "./fixtures.ts";
import { button, choose, openTab, untilIdle } from "./tab.ts";

const fromEnd = (page: Page) =>
  page.locator("#transcript").evaluate((it) => it.scrollHeight - it.scrollTop - it.clientHeight);

test("the browser runs no script and applies no style but the page's own", async ({ desktop }) => {
  const refused = await desktop.evaluate(() => {
    const add = (tag: string, textContent: string) =>
      new Promise((resolve) => {
        const element = Object.assign(document.createElement(tag), { textContent });
        element.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => resolve(effectiveDirective));
        document.head.append(element);
      });
    return Promise.all([add("script", "document.title = 'ran'"), add("style", "body { display: none }")]);
  });
  expect(refused).toEqual(["script-src-elem", "style-src-elem"]);
  await expect(desktop.locator("#inbox")).toBeVisible();
  await expect(desktop).toHaveTitle("Reins");
});

test("a hostile reply runs nothing and fetches nothing", async ({ reins, desktop }) => {
  await openTab(desktop, reins);
  const requested: string[] = [];
  desktop.on("request", (request) => requested.push(request.url()));
  const parts = [
    `<img src="${reins.url}/leak" onerror="document.title='ran'">`,
    "</script><script>document.title='ran'</script>",
    "[one](javascript:document.title='ran') [two](JaVa&#83;cript:x) [three](#pair=x) [safe](https://example.com/?a&amp;b)",
    `![chart](${reins.url}/leak)`,
  ];
  await send(desktop, `say ${parts.join("\\n\\n")}`);
  const reply = items(desktop, "reply");
  await expect(reply).toContainText("Image: chart");
  await expect(reply).toContainText("</script><script>");
  await expect(reply.locator("img, script")).toHaveCount(0);
  expect(await reply.locator("a").evaluateAll((links) => links.map((link) => link.getAttribute("href")))).toEqual([
    "https://example.com/?a&b",
    `${reins.url}/leak`,
  ]);
  expect(requested.filter((url) => url.includes("leak"))).toEqual([]);
  expect(await desktop.title()).not.toBe("ran");

  await untilIdle(desktop);
  await send(desktop, `say ${"> ".repeat(20_000)}too deep`);
  await expect(reply.last()).toContainText("too deep");
  await expect(desktop.locator("#message")).toBeVisible();
});

test("an approval spells out hidden characters, and its card closes with who answered", async ({ reins, phone }) => {
  await openTab(phone, reins);
  await send(phone, "run touch safe\u202etxt.sh a\u00a0b c\u200bd");
  const approval = items(phone, "approval");
  await expect(approval.locator("pre")).toHaveText("touch safeU+202Etxt.sh aU+00A0b cU+200Bd");
  await button(phone, "Deny").click();
  await expect(approval).toContainText(/Denied by .* on /);
});

test("tools show their command, exit code, colours and diff; long output comes on demand", async ({ reins, phone }) => {
  reins.write("a.txt", "one\ntwo words here\n");
  await openTab(phone, reins, "--level", "full");
  const script = [
    "think Hidden reasoning.",
    "edit a.txt two words => two birds",
    String.raw`run printf '\033]0;title\007 10%%\r\033[2K100%% \033[31mred\033[0m'; exit 3`,
    "run seq 5000",
    "child Scout | say Found it.",
    "say ```go\\nfunc main() {}\\n```",
  ];
  await send(phone, script.join("\n"));
  await expect(phone.locator(".code .hljs-keyword")).toHaveText("func");
  await expect(items(phone, "thought").first().getByRole("button")).toHaveAttribute("aria-expanded", "false");
  await expect(phone.locator(".diff-line.added")).toHaveText("2+two birds here");
  await expect(phone.locator(".diff-line.added mark")).toHaveText("birds");
  const failed = items(phone, "tool").filter({ hasText: "exit 3" });
  expect(await failed.locator(".output").textContent()).toBe("100% red");
  await expect(items(phone, "tool").filter({ hasText: "Scout" }).locator('[data-kind="reply"]')).toHaveText(
    "Found it.",
  );

  const long = items(phone, "tool").filter({ hasText: "seq 5000" });
  await expect(long.locator(".output")).toHaveText(/^4993\s.*\s5000$/s);
  await long.getByRole("button", { name: "Show all" }).click();
  await expect(phone.getByRole("dialog").locator(".output")).toHaveText(/^1\s2\s.*\s5000$/s);
});

test("it follows the stream, stays put once scrolled up, and keeps a selection", async ({ reins, desktop }) => {
  await openTab(desktop, reins);
  await send(desktop, "stream 100000 400");
  const reply = items(desktop, "reply");
  const grown = async () => {
    const words = (await reply.innerText()).split(" ").length;
    await expect(reply).toContainText(`w${words + 200} `);
  };
  await expect(reply).toContainText("w900 ");
  await expect.poll(() => fromEnd(desktop)).toBeLessThan(2);

  await desktop.locator("#transcript").hover();

  const top = () => desktop.locator("#transcript").evaluate((it) => it.scrollTop);
  await expect.poll(() => desktop.mouse.wheel(0, -500).then(top), { intervals: [50] }).toBe(0);
  const start = await reply.boundingBox();
  await desktop.mouse.dblclick((start?.x ?? 0) + 8, (start?.y ?? 0) + 10);
  await grown();
  expect(await top()).toBe(0);
  expect(await desktop.evaluate(() => getSelection()?.toString())).toBe("w1");

  await button(desktop, "Jump to the latest").click();
  await grown();
  await expect.poll(() => fromEnd(desktop)).toBeLessThan(2);
  await desktop.locator("#stop").click();
  await untilIdle(desktop);
});

test("paging back reaches the start, with each item once and the view unmoved", async ({ reins, phone }) => {
  const tab = await reins.newTab("junie", "--level", "full");
  await reins.run("tab", "send", tab, "--wait", "items 250");
  await visit(phone, `#/tabs/${tab}`);
  const all = phone.locator("#transcript [data-id]");
  await expect(all.first()).toBeAttached();
  expect(await all.count()).toBeLessThan(200);

  const [anchor, height] = await phone.locator("#transcript").evaluate((scroller) => {
    scroller.scrollTop = 0;
    const first = scroller.querySelector("[data-id]");
    return [first?.getAttribute("data-id"), first?.getBoundingClientRect().y] as const;
  });
  await expect(all.first()).not.toHaveAttribute("data-id", anchor ?? "");
  expect(Math.abs(((await phone.locator(`[data-id="${anchor}"]`).boundingBox())?.y ?? 0) - (height ?? 0))).toBeLessThan(
    12,
  );

  await expect(async () => {
    await phone.locator("#transcript").evaluate((scroller) => scroller.scrollTo(0, 0));
    expect(await items(phone, "user").count()).toBe(1);
  }).toPass();
  const stored = await reins.json<{ items: { id: string }[] }>("tab", "show", tab);
  expect(await all.evaluateAll((shown) => shown.map((it) => it.dataset.id))).toEqual(stored.items.map(({ id }) => id));
});

test("a question is answered, and a plan is built with its steps in the strip", async ({ reins, phone }) => {
  await openTab(phone, reins);
  await send(phone, "ask Which database? | Postgres | SQLite");
  await phone.getByLabel("SQLite").check();
  await button(phone, "Answer").click();
  await expect(items(phone, "question")).toContainText(/Answered.*SQLite/);
  await untilIdle(phone);
  await send(phone, "ask-number How many?");
  await expect(phone.getByRole("textbox", { name: "Your answer" })).toHaveValue("3");
  await button(phone, "Answer").click();
  await expect(items(phone, "reply").last()).toHaveText("You answered: 3");
  await untilIdle(phone);

  await choose(phone, "#levelpick", "Plan first");
  await expect(phone.locator("#levelpick")).toContainText("Plan");
  await send(phone, "plan Split it | Move the lexer | Add tests\nsteps [x] Move the lexer | [>] Add tests\nhang");
  await expect(items(phone, "plan")).toContainText(".junie/plans/");
  await button(phone, "Build").click();
  await expect(phone.locator("#plan-strip")).toHaveText("Add tests1/2");
  await expect(phone.locator("#levelpick")).not.toContainText("Plan");
});
