import { set } from "idb-keyval";
import { base, stored, token } from "../kit";

/** Whether the user has turned alerts on in this browser; undefined until they have seen the offer. */
export const wantsPush = stored<boolean | undefined>("push", undefined);

/** Resolves to nothing where there can be no service worker, such as in Chrome under a certificate warning. */
export async function registerWorker() {
  return navigator.serviceWorker?.register("sw.js").catch(() => undefined);
}

/** Sets up the service worker, where the browser allows one. All else works without it. */
export async function installWorker() {
  if (!(await registerWorker())) return;
  // The worker cannot read localStorage, and needs the token to act on a notification.
  token.subscribe((value) => set(`token ${base.href}`, value));
  // If this fails, the next start tries again.
  if (wantsPush.peek()) await import("../reach/subscription").then(({ renew }) => renew()).catch(() => {});
}
