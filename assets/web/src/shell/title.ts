import { computed, effect } from "@preact/signals";
import { route } from "../core/route";
import { openTabs, tabs } from "../core/tabs";

/** Shows how many tabs need the user, in the window's title and on the installed app's icon. */
export function showWaitingCount() {
  const waiting = computed(() => openTabs.value.filter((tab) => tab.state === "waiting").length);
  const shown = computed(() => tabs.value?.get(route.value.path[1] ?? "")?.title);
  effect(() => {
    document.title = `${waiting.value ? `(${waiting.value}) ` : ""}${shown.value ? `${shown.value} · ` : ""}Reins`;
  });
  effect(() => {
    // The browser refuses unless the app is installed.
    navigator.setAppBadge?.(waiting.value).catch(() => {});
  });
}
