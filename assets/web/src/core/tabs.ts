import { computed, signal } from "@preact/signals";
import { Conversation } from "./conversation";
import type { Tab } from "./types";

/** How many transcripts stay in memory, and so for offline use. */
const KEPT_TABS = 8;

/** Every tab that the page knows, by id; undefined until it knows any list. */
export const tabs = signal<Map<string, Tab>>();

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
