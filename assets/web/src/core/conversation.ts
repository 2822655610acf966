import { batch, type Signal, signal } from "@preact/signals";
import { api, call } from "./api";
import type { Item, Schema } from "./types";

export function isQueued(item: Item): boolean {
  return item.kind === "user" && item.status === "pending";
}

/** The part of a transcript that the page holds. Each item is a signal, so a change redraws that item alone. */
export class Conversation {
  /** The items to show, in order. It changes only when one is added, removed, moved or sent. */
  readonly items = signal<Signal<Item>[]>([]);
  /** Where to page back from; 0 at the start of the transcript. */
  readonly before = signal(0);
  readonly loaded = signal(false);
  readonly detail = signal<Schema["TabDetail"]>();
  /** The stream's revision that the items are at; 0 if they did not come from this run of Reins. */
  rev = 0;

  private held = new Map<string, Signal<Item>>();
  private resets = 0;

  constructor(readonly id: string) {}

  has(id: string): boolean {
    return this.held.has(id);
  }

  apply(changes: Schema["Changes"]) {
    const previous = this.held;
    let reorder = !!changes.reset || !!changes.removed?.length;
    if (changes.reset) {
      this.held = new Map();
      this.before.value = changes.before ?? 0;
      this.resets++;
    }
    for (const item of changes.items ?? []) {
      const known = previous.get(item.id);
      const old = known?.peek();
      reorder ||= old?.seq !== item.seq || old.status !== item.status;
      if (known) known.value = item;
      this.held.set(item.id, known ?? signal(item));
    }
    for (const { id, text } of changes.appends ?? []) {
      const known = this.held.get(id);
      if (known) known.value = { ...known.peek(), text: known.peek().text + text };
    }
    for (const id of changes.removed ?? []) this.held.delete(id);
    this.rev = changes.rev;
    this.loaded.value = true;
    if (reorder) this.sort();
  }

  /** Fetches the page before what is held, or the last page if nothing is. */
  async loadEarlier() {
    const { id, resets } = this;
    const before = this.before.peek();
    const page = await call(api.GET("/api/conversations/{id}/items", { params: { path: { id }, query: { before } } }));
    if (resets !== this.resets || before !== this.before.peek()) return;
    // What the stream has sent meanwhile is newer than the page.
    for (const item of page.items ?? []) if (!this.has(item.id)) this.held.set(item.id, signal(item));
    batch(() => {
      this.before.value = page.before;
      this.loaded.value = true;
      this.sort();
    });
  }

  /** Forgets all but the last items, and those still open, which the stream may add to. */
  keepLast(count: number) {
    const first = this.items.peek().at(-count)?.peek().seq;
    if (!first || first <= this.before.peek() || this.items.peek().length <= count) return;
    for (const [id, item] of this.held) {
      const { seq, status } = item.peek();
      if (seq < first && status !== "pending" && status !== "running") this.held.delete(id);
    }
    batch(() => {
      this.before.value = first;
      this.sort();
    });
  }

  private sort() {
    // An item from before the loaded pages would hide a gap, so it shows only if it waits for the user.
    this.items.value = [...this.held.values()]
      .filter((item) => item.peek().seq >= this.before.peek() || item.peek().status === "pending")
      .sort((a, b) => a.peek().seq - b.peek().seq);
  }
}
