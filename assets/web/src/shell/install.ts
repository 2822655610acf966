import { set } from "idb-keyval";
import { base, token } from "../kit";

/** Sets up the service worker, where the browser allows one. All else works without it. */
export async function installWorker() {
  // Chrome refuses a worker under a certificate warning.
  const registration = await navigator.serviceWorker?.register("sw.js").catch(() => undefined);
  // The worker cannot read localStorage, and needs the token to act on a notification.
  if (registration) token.subscribe((value) => set(`token ${base.href}`, value));
}
