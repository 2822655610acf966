import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page, type Worker } from "@playwright/test";
import { test as base, expect, phoneScreen, type Reins, signIn, visit } from "./fixtures.ts";
import { launchOptions } from "./launch.ts";
import { PushService } from "./pushService.ts";
import { selfSigned } from "./tls.ts";

/** Runs in the browser, and has it subscribe at the stand-in. */
function subscribeAt(made: PushService["subscription"]) {
  if (!("PushManager" in self)) return;
  const kept: Record<string, unknown> = self.localStorage ?? {};
  const subscription = { ...made, toJSON: () => made, unsubscribe: () => delete kept.serverKey };
  Object.assign(PushManager.prototype, {
    getSubscription: async () => (kept.serverKey ? subscription : null),
    subscribe: async ({ applicationServerKey }: PushSubscriptionOptionsInit) => {
      kept.serverKey = applicationServerKey;
      return subscription;
    },
  });
}

const test = base.extend<{ service: PushService; trusting: Page }>({
  service: async ({ workstation }, use) => {
    const files = selfSigned(workstation.world.root);
    workstation.world.env.SSL_CERT_FILE = files.cert;
    const service = new PushService(files);
    await service.start();
    await workstation.start();
    await use(service);
    service.close();
  },
  /** A phone on which the certificate is really installed, and which subscribes at the stand-in. */
  trusting: async ({ workstation: reins, service }, use) => {
    const HOME = join(reins.world.root, "phone");
    const store = join(HOME, ".pki/nssdb");
    mkdirSync(store, { recursive: true });
    const input = Buffer.from(await (await fetch(`${reins.url}/reins-ca.crt`)).arrayBuffer());
    execFileSync("certutil", ["-N", "--empty-password", "-d", `sql:${store}`]);
    execFileSync("certutil", ["-A", "-t", "C,,", "-n", "Reins", "-d", `sql:${store}`], { input });
    const options = { ...launchOptions, ...phoneScreen, ignoreHTTPSErrors: false, permissions: ["notifications"] };
    const context = await chromium.launchPersistentContext(join(HOME, "profile"), {
      ...options,
      env: { HOME, PATH: process.env.PATH ?? "" },
    });
    await context.addInitScript(subscribeAt, service.subscription);
    const page = await context.newPage();
    await signIn(page, (await reins.json<{ url: string }>("pair")).url);
    await visit(page, "#/alerts");
    await page.getByRole("button", { name: "Turn alerts on" }).tap();
    await expect(page.getByRole("button", { name: "Turn alerts off" })).toBeVisible();
    await use(page);
    await context.close();
  },
});

function notifications(page: Page) {
  return page.evaluate(async () => {
    const shown = await (await navigator.serviceWorker.ready).getNotifications();
    return shown.map((each) => ({
      body: each.body,
      actions: (each as Notification & { actions: { title: string }[] }).actions.map(({ title }) => title),
    }));
  });
}

/** Takes the next push to the phone's real service worker, and waits for its notification. */
async function receive(page: Page, service: PushService, body: string, actions: string[] = []) {
  const data = await service.next(await page.evaluate(() => localStorage.serverKey));
  const device = await page.context().newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    device.on(
      "ServiceWorker.workerRegistrationUpdated",
      ({ registrations: [first] }) => first && resolve(first.registrationId),
    ),
  );
  await device.send("ServiceWorker.enable");
  const [worker] = page.context().serviceWorkers();
  await worker?.evaluate(`void (self.shown = new Promise((resolve) => {
    registration.showNotification = (...args) => {
      const showing = ServiceWorkerRegistration.prototype.showNotification.apply(registration, args);
      resolve(showing);
      return showing;
    };
  }))`);
  await device.send("ServiceWorker.deliverPushMessage", {
    origin: new URL(page.url()).origin,
    registrationId: await registered,
    data,
  });
  // Listing notifications makes Chromium drop one that is stored but not yet on screen.
  await worker?.evaluate("self.shown");
  await expect.poll(() => notifications(page)).toContainEqual({ body, actions });
}

/** No browser lets a test press a notification, so this raises the event that a press would. */
function press(page: Page, tab: string, action: string) {
  return page
    .context()
    .serviceWorkers()[0]
    ?.evaluate(`(async () => {
    const [notification] = await registration.getNotifications({ tag: "${tab}" });
    const event = new NotificationEvent("notificationclick", { notification, action: "${action}" });
    await new Promise((resolve) => dispatchEvent(Object.assign(event, { waitUntil: (work) => resolve(work.catch(() => {})) })));
  })()`);
}

const stateOf = async (reins: Reins, tab: string) =>
  (await reins.json<{ tab: { state: string } }>("tab", "show", tab)).tab.state;

test("the checklist ends with a test alert, and each kind of alert reaches the phone", async ({
  workstation: reins,
  service,
  trusting: phone,
}) => {
  await phone.getByRole("button", { name: "Send a test alert" }).tap();
  await receive(phone, service, "Reins will tell you here when an agent needs you.");
  await expect(phone.getByRole("img", { name: "Done" })).toHaveCount(3);

  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "run touch denied.txt");
  await receive(phone, service, "Allow? touch denied.txt", ["Deny", "Stop"]);
  await press(phone, tab, "deny");
  await receive(phone, service, "Finished");
  expect(existsSync(reins.path("denied.txt"))).toBe(false);

  await reins.run("tab", "send", tab, "ask Which one? | Red | Blue\nhang");
  await receive(phone, service, "Which one?", ["Stop"]);
  await press(phone, tab, "stop");
  await expect.poll(() => stateOf(reins, tab)).toBe("idle");

  await reins.run("tab", "send", tab, "error -32000 No luck");
  await receive(phone, service, "The turn failed");

  await reins.run("tab", "send", tab, "run touch allowed.txt");
  await receive(phone, service, "Allow? touch allowed.txt", ["Deny", "Stop"]);
  await press(phone, tab, "");
  await expect(phone.getByRole("button", { name: "Allow", exact: true })).toBeInViewport();
});

test("a phone gets no push for the tab it is using, nor any once revoked; ntfy carries no content", async ({
  workstation: reins,
  service,
  trusting: phone,
}) => {
  const [watched, other] = [await reins.newTab(), await reins.newTab()];
  await visit(phone, `#/tabs/${watched}`);
  const touched = phone.waitForResponse(/\/touch$/);
  await phone.locator("#message").tap();
  await touched;
  await reins.run("tab", "send", watched, "run touch watched.txt");
  await expect.poll(() => stateOf(reins, watched)).toBe("waiting");
  await reins.run("tab", "send", other, "say Hello");
  await receive(phone, service, "Finished");
  expect(service.received).toEqual([]);

  const [device] = await reins.json<{ id: string }[]>("devices", "list");
  await reins.run("devices", "revoke", device?.id ?? "");
  await reins.run("config", "set", "ntfyUrl", `${service.origin}/topic`);
  await reins.run("tab", "send", other, "title Secret plan\nrun touch secret.txt");
  const { headers, body } = await service.take("/topic");
  expect(body.toString()).toBe("An agent needs you");
  expect(JSON.stringify(headers)).not.toMatch(/secret/i);
  expect(service.received).toEqual([]);
});

test("a subscription that has ended is renewed, by the next start or by the worker", async ({
  workstation: reins,
  service,
  trusting: phone,
}) => {
  service.status = 410;
  await phone.getByRole("button", { name: "Send a test alert" }).tap();
  await expect(phone.getByText("the subscription has ended")).toBeVisible();
  await service.take("/push");
  service.status = 201;
  const renewed = phone.waitForResponse(/alerts\/subscription$/);
  await phone.reload();
  await renewed;
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "say Hello");
  await receive(phone, service, "Finished");

  const [worker] = phone.context().serviceWorkers();
  await worker?.evaluate(subscribeAt, { ...service.subscription, endpoint: `${service.origin}/changed` });
  await worker?.evaluate(
    `new Promise((waitUntil) => dispatchEvent(Object.assign(new Event("pushsubscriptionchange"), { waitUntil })))`,
  );
  await reins.run("tab", "send", tab, "say Again");
  await service.take("/changed");
});

test("Stop on an old notification leaves a later turn alone", async ({
  workstation: reins,
  service,
  trusting: phone,
}) => {
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "run touch a.txt\nhang");
  await receive(phone, service, "Allow? touch a.txt", ["Deny", "Stop"]);
  await visit(phone, "#/");
  await phone.getByRole("button", { name: "Allow", exact: true }).tap();
  await expect.poll(() => stateOf(reins, tab)).toBe("working");
  await press(phone, tab, "stop");
  await expect.poll(() => notifications(phone)).toEqual([{ body: "That had been answered already.", actions: [] }]);
  expect(await stateOf(reins, tab)).toBe("working");
});

test("Chromium finds the app installable, and its icon counts the tabs that wait", async ({
  workstation: reins,
  service,
  trusting: phone,
}) => {
  const devtools = await phone.context().newCDPSession(phone);
  expect((await devtools.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);

  // There is no icon to look at here, so this records what the browser is asked to show.
  const record = "void (navigator.setAppBadge = async (count) => { self.badge = count; })";
  const places: Pick<Worker, "evaluate">[] = [phone, ...phone.context().serviceWorkers()];
  const badges = () => Promise.all(places.map((place) => place.evaluate("self.badge")));
  for (const place of places) await place.evaluate(record);
  const tab = await reins.newTab();
  await reins.run("tab", "send", tab, "run touch a.txt");
  await receive(phone, service, "Allow? touch a.txt", ["Deny", "Stop"]);
  await expect.poll(badges).toEqual([1, 1]);
  await press(phone, tab, "deny");
  await receive(phone, service, "Finished");
  await expect.poll(badges).toEqual([0, 0]);
});

test("with no service worker, the checklist says why there is no push and offers the certificate", async ({
  phone,
}) => {
  await phone.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "serviceWorker"));
  await visit(phone, "#/alerts");
  await phone.reload();
  await expect(phone.getByText("Trust the certificate first")).toBeVisible();
  await phone.getByRole("button", { name: "Android" }).tap();
  await expect(phone.getByText("CA certificate")).toBeVisible();
  const download = phone.waitForEvent("download");
  await phone.getByRole("link", { name: "Download the certificate" }).tap();
  expect((await download).suggestedFilename()).toBe("reins-ca.crt");
});
