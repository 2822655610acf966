import { api, call, type Schema, wantsPush } from "../kit";
import { registerWorker } from "../shell/install";
import { subscribe } from "./subscribe";

export interface PushState extends Readonly<Schema["AlertSetup"]> {
  /** Absent until the certificate is trusted: browsers run no service worker behind a warning. */
  worker?: ServiceWorkerRegistration;
  on: boolean;
}

export async function readPush(): Promise<PushState> {
  const [setup, worker] = await Promise.all([call(api.GET("/api/alerts")), registerWorker()]);
  const subscription = await worker?.pushManager?.getSubscription();
  return { ...setup, worker, on: !!subscription && subscription.endpoint === setup.endpoint };
}

/** Why this browser cannot turn push on now, if it cannot. */
export function obstacle({ worker }: PushState): string | undefined {
  if (!worker) return "This browser runs no service worker here, which push needs. Trust the certificate first.";
  if (!worker.pushManager) return "This browser has no push. On an iPhone, it works only from the home screen.";
  if (Notification.permission === "denied") return "Notifications are blocked. Allow them in this site's settings.";
}

export async function turnOn({ publicKey }: PushState) {
  // First of all, because iOS asks only straight after a tap.
  if (Notification.permission !== "granted" && (await Notification.requestPermission()) !== "granted")
    throw new Error("Notifications were not allowed.");
  const { pushManager } = await navigator.serviceWorker.ready;
  await api.PUT("/api/alerts/subscription", { body: await subscribe(pushManager, publicKey) });
  wantsPush.value = true;
}

export async function turnOff({ worker }: PushState) {
  await api.DELETE("/api/alerts/subscription");
  wantsPush.value = false;
  await (await worker?.pushManager.getSubscription())?.unsubscribe();
}

/** A push service may end a subscription at any time, and few browsers tell the worker. */
export async function renew() {
  const push = await readPush();
  if (!push.on && !obstacle(push) && Notification.permission === "granted") await turnOn(push);
}
