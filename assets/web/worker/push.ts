// Shows pushed alerts, and acts on their buttons with no page open.

import { get } from "idb-keyval";
import type { Schema } from "../src/core/types";
import { subscribe } from "../src/reach/subscribe";

declare const self: ServiceWorkerGlobalScope;

type Alert = Schema["Alert"];

const { scope } = self.registration;

/** There is no Allow: a notification may cut a command short, and shows on a locked phone. */
const DENY = { action: "deny", title: "Deny" };
const STOP = { action: "stop", title: "Stop" };

function show(alert: Alert): Promise<void> {
  const options = {
    body: alert.body,
    data: alert,
    icon: "icon-192.png",
    badge: "badge-96.png",
    // A tab's latest alert replaces the one before, and still rings.
    tag: alert.tab ?? alert.kind,
    renotify: true,
    actions: alert.kind === "approval" ? [DENY, STOP] : alert.item ? [STOP] : [],
  };
  return self.registration.showNotification(alert.title, options);
}

// Every push shows something, or Safari ends the subscription.
self.addEventListener("push", (event) => {
  const alert: Alert = event.data?.json();
  event.waitUntil(show(alert));
  if (alert.tab) event.waitUntil(navigator.setAppBadge?.(alert.badge).catch(() => {}));
});

async function request(method: string, path: string, body?: object): Promise<Response> {
  const response = await fetch(`${scope}api/${path}`, {
    method,
    headers: { Authorization: `Bearer ${await get(`token ${scope}`)}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`Reins answered ${response.status}.`);
  return response;
}

async function renew() {
  const { publicKey }: Schema["AlertSetup"] = await (await request("GET", "alerts")).json();
  await request("PUT", "alerts/subscription", await subscribe(self.registration.pushManager, publicKey));
}

self.addEventListener("pushsubscriptionchange", (event) => event.waitUntil(renew()));

/** Reports false if the request is no longer open. An old notification's Stop must not end a later turn. */
async function answer({ tab, item = "" }: Alert, action: string): Promise<boolean> {
  const all: Schema["Tab"][] = await (await request("GET", "tabs")).json();
  if (all.find(({ id }) => id === tab)?.asking?.id !== item) return false;
  if (action === STOP.action) await request("POST", `tabs/${tab}/stop`);
  else await request("POST", `tabs/${tab}/answers/${encodeURIComponent(item)}`, { choice: "deny" });
  return true;
}

async function act(alert: Alert, action: string) {
  const body = await answer(alert, action).then(
    (done) => !done && "That had been answered already.",
    () => "That did not reach Reins. Tap to open the tab.",
  );
  if (body) await show({ ...alert, kind: "failed", item: undefined, body });
}

async function open({ tab }: Alert) {
  const address = tab ? `${scope}#/tabs/${tab}` : scope;
  const page = (await self.clients.matchAll({ type: "window" })).find(({ url }) => url.startsWith(scope));
  await Promise.all(page ? [page.navigate(address), page.focus()] : [self.clients.openWindow(address)]);
}

self.addEventListener("notificationclick", (event) => {
  const alert: Alert = event.notification.data;
  event.notification.close();
  event.waitUntil(event.action ? act(alert, event.action) : open(alert));
});
