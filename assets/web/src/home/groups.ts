import { computed } from "@preact/signals";
import { openTabs, outbox, type Tab } from "../kit";

const titles = ["Needs you", "Working", "Finished", "Earlier"] as const;

export function hasHeldMessage(tab: Tab): boolean {
  return outbox.value.some((message) => message.held && message.tab.id === tab.id);
}

function groupOf(tab: Tab): (typeof titles)[number] {
  if (tab.state === "waiting" || (tab.failed && tab.unread) || hasHeldMessage(tab)) return "Needs you";
  if (tab.state === "working") return "Working";
  return tab.unread ? "Finished" : "Earlier";
}

/** The open tabs, the most urgent first. Busy ones keep a fixed order, so that none moves under a finger. */
export const groups = computed(() =>
  titles
    .map((title) => {
      const tabs = openTabs.value.filter((tab) => groupOf(tab) === title);
      if (title === "Needs you" || title === "Working") tabs.sort((a, b) => a.id.localeCompare(b.id));
      return { title, tabs };
    })
    .filter(({ tabs }) => tabs.length),
);
