import type { Schema } from "../core/types";

/** Makes a new push subscription, for the page or the service worker. An earlier one may have ended, or be tied to another key. */
export async function subscribe(manager: PushManager, publicKey: string): Promise<Schema["PushSubscription"]> {
  await (await manager.getSubscription())?.unsubscribe();
  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
  const { endpoint = "", keys: { p256dh = "", auth = "" } = {} } = subscription.toJSON();
  return { endpoint, p256dh, auth };
}
