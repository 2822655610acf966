import { servedBuild } from "../core/events";
import { base } from "../core/storage";

/** Whether Reins still serves the script that this page runs. */
async function isCurrent(): Promise<boolean> {
  const script = document.querySelector("script[type=module]")?.textContent ?? "";
  const response = await fetch(base, { cache: "no-cache" }).catch(() => undefined);
  return !response?.ok || (await response.text()).includes(script);
}

/** Moves the page to a new version of Reins. Drafts and the outbox are stored, so they come along. */
export function followBuild() {
  let first: string | undefined;
  servedBuild.subscribe(async (build) => {
    if (!build) return;
    first ??= build;
    // A page that the service worker supplied may be older than the first build it hears of.
    const outdated = build !== first || (!!navigator.serviceWorker?.controller && !(await isCurrent()));
    if (outdated) location.reload();
  });
}
