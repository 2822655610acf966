import { computed, signal } from "@preact/signals";
import { token } from "./api";
import { Conversation } from "./conversation";
import { load, save } from "./storage";
import type { Item, Schema, Tab } from "./types";

/** How many transcripts stay in memory and for offline use, and how many items of each for the latter. */
const KEPT_TABS = 8;
const KEPT_ITEMS = 30;

/** What the page shows before it has connected, or if it cannot. */
interface LastSeen {
  tabs: Tab[];
  pages: { id: string; items: Item[]; before: number; detail?: Schema["TabDetail"] }[];
}

const lastSeen = load<LastSeen>("seen");

/** Every tab that the page knows, by id; undefined until it knows any list. */
export const tabs = signal(lastSeen && new Map(lastSeen.tabs.map((tab) => [tab.id, tab])));

/** The open tabs, most recently changed first. */
export const openTabs = computed(() =>
  [...(tabs.value?.values() ?? [])].filter((tab) => !tab.closed).sort((a, b) => b.updatedAt - a.updatedAt),
);

export function putTabs(changed: Tab[], { complete = false } = {}) {
  const next = new Map(complete ? [] : tabs.peek());
  for (const tab of changed) next.set(tab.id, tab);
  tabs.value = next;
}

/** Least recently opened first. */
export const conversations = new Map<string, Conversation>();

export function conversationOf(id: string): Conversation {
  const conversation = conversations.get(id) ?? new Conversation(id);
  conversations.delete(id);
  conversations.set(id, conversation);
  for (const old of [...conversations.keys()].slice(0, -KEPT_TABS)) conversations.delete(old);
  return conversation;
}

for (const { id, items, before, detail } of lastSeen?.pages ?? []) {
  const conversation = conversationOf(id);
  conversation.apply({ rev: 0, reset: true, items, before });
  conversation.detail.value = detail;
}

/** Characters of last-seen transcript to store at most, which leaves drafts their room in 5 MB of storage. */
const KEPT_CHARACTERS = 100_000;

/** Stores what is on hand for the next start. */
export function rememberSeen() {
  if (!token.peek() || !tabs.peek()) return;
  const pages = [...conversations.values()]
    .filter(({ loaded }) => loaded.peek())
    .map(({ id, items: all, before, detail }) => {
      const items = all
        .peek()
        .slice(-KEPT_ITEMS)
        .map((item) => item.peek());
      const cut = items.length < all.peek().length;
      return { id, items, before: cut ? (items[0]?.seq ?? 0) : before.peek(), detail: detail.peek() };
    })
    .filter((page) => JSON.stringify(page).length < KEPT_CHARACTERS);
  save("seen", { tabs: openTabs.peek(), pages } satisfies LastSeen);
}

/** A device that is signed out keeps nothing of the workstation's. */
export function forgetSeen() {
  save("seen", undefined);
  conversations.clear();
  tabs.value = undefined;
}
