import { api, call, type Schema } from "../kit";
import { registerWorker } from "../shell/install";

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
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Notifications were not allowed.");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be tied to another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const { endpoint = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
  await api.PUT("/api/alerts/subscription", { body: { endpoint, p256dh, auth } });
}

export async function turnOff({ worker }: PushState) {
  await api.DELETE("/api/alerts/subscription");
  await (await worker?.pushManager.getSubscription())?.unsubscribe();
}
