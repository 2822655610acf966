import { token } from "./api";
import { load, save } from "./storage";
import { conversationOf, conversations, openTabs, putTabs, tabs } from "./tabs";
import type { Item, Schema, Tab } from "./types";

/** About a screenful and a scroll of each transcript. */
const KEPT_ITEMS = 30;
/** Characters of last-seen transcript to store at most, which leaves drafts their room in 5 MB of storage. */
const KEPT_CHARACTERS = 100_000;

/** What the page shows before it has connected, or if it cannot. */
interface LastSeen {
  tabs: Tab[];
  pages: { id: string; items: Item[]; before: number; detail?: Schema["TabDetail"] }[];
}

export function recallSeen() {
  const lastSeen = load<LastSeen>("seen");
  if (lastSeen) putTabs(lastSeen.tabs);
  for (const { id, items, before, detail } of lastSeen?.pages ?? []) {
    const conversation = conversationOf(id);
    conversation.apply({ rev: 0, reset: true, items, before });
    conversation.detail.value = detail;
  }
}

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
