// Shows pushed alerts, and acts on their buttons with no page open.

import { get } from "idb-keyval";
import type { components } from "../src/core/schema";

declare const self: ServiceWorkerGlobalScope;

type Alert = components["schemas"]["Alert"];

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

async function act(alert: Alert, action: string) {
  const [path, body] =
    action === DENY.action ? [`answers/${encodeURIComponent(alert.item ?? "")}`, { choice: "deny" }] : ["stop"];
  const response = await fetch(`${scope}api/tabs/${alert.tab}/${path}`, {
    method: "POST",
    headers: { Authorization: `Bearer ${await get(`token ${scope}`)}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => undefined);
  if (response?.ok) return;
  const answered = response?.status === 409;
  await show({
    ...alert,
    kind: "failed",
    item: undefined,
    body: answered ? "That had been answered already." : "That did not reach Reins. Tap to open the tab.",
  });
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
