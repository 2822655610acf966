import { expect, test } from "./fixtures.ts";
import { coldLoad, plainPhone } from "./measure.ts";

/** The target for the first usable screen. */
const HOME_BYTES = 80_000;
/** A link to a tab also loads the transcript and Markdown. Its target is a time, of which this takes a third. */
const TAB_BYTES = 100_000;

test("the first load stays within its bytes", async ({ browser, reins }) => {
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "say Hello there", "--wait");
  const page = await plainPhone(browser, reins);
  const home = new URL("./", page.url()).href;
  for (const [address, selector, limit] of [
    [home, ".tab-row", HOME_BYTES],
    [`${home}#/tabs/${tab}`, "[data-kind=reply]", TAB_BYTES],
  ] as const) {
    const { bytes, files } = await coldLoad(page, address, selector, "Hello there");
    // The page's script alone is more than this, so the count cannot be missing it.
    expect(bytes).toBeGreaterThan(10_000);
    expect(bytes, JSON.stringify(files, null, 1)).toBeLessThan(limit);
  }
  await page.close();
});
