import { set } from "idb-keyval";
import { base, token, wantsPush } from "../kit";

/** Resolves to nothing where there can be no service worker, such as in Chrome under a certificate warning. */
export async function registerWorker() {
  return navigator.serviceWorker?.register("sw.js").catch(() => undefined);
}

/** Sets up the service worker, where the browser allows one. All else works without it. */
export async function installWorker() {
  if (!(await registerWorker())) return;
  // The worker cannot read localStorage, and needs the token to act on a notification.
  token.subscribe((value) => set(`token ${base.href}`, value));
  if (wantsPush.peek()) await (await import("../reach/subscription")).renew();
}
