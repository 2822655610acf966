import { test } from "@playwright/test";
import { phoneScreen, signIn } from "../browser/fixtures.ts";
import { launchOptions } from "../browser/launch.ts";
import { coldLoad, instrument, slowCpu, slowNetwork } from "../browser/measure.ts";
import { fact, median, report } from "./figures.ts";

// The other programs' pages name remote fonts and scripts, and look for updates. This covers what a route cannot, such as WebSockets.
const noOtherHost = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
test.use({ launchOptions: { ...launchOptions, args: [...launchOptions.args, noOtherHost] } });

test("a cold load", async ({ browser }) => {
  const address = fact("ADDRESS");
  const page = await instrument(await browser.newPage({ ...phoneScreen, serviceWorkers: "block" }));
  await page.route(
    ({ origin }) => origin !== address,
    (route) => route.abort(),
  );
  await page.addInitScript(
    ([address, key, token]) => {
      if (location.origin !== address) return;
      localStorage.removeItem("reins:/:seen");
      if (key) localStorage.setItem(key, token);
    },
    [address, fact("KEY"), fact("TOKEN")] as const,
  );
  if (fact("LINK")) await signIn(page, fact("LINK"));
  await slowNetwork(page);
  await slowCpu(page);

  const bytes: number[] = [];
  const load = async () => {
    const loaded = await coldLoad(page, address, "body", fact("READY"));
    bytes.push(loaded.bytes);
    return loaded.milliseconds;
  };
  report("Phone, empty cache: ms", await median(load));
  report("Phone, empty cache: KB", Math.min(...bytes) / 1000);
});
