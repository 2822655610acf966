import { effect, untracked } from "@preact/signals";
import { attempt, errorText, toast } from "../ui/toast";
import { ApiError, api, byId } from "./api";
import { addToDraft, type Draft } from "./drafts";
import { stored } from "./storage";
import { live } from "./stream";
import { conversations, tabs } from "./tabs";
import type { Tab } from "./types";

/** Past this age, the user may no longer mean what they wrote. */
const STALE_MS = 5 * 60_000;
const SEND_MS = 10_000;
const RETRY_MS = 2000;

/** A message that Reins has not acknowledged. Its id makes sending it again harmless. */
export interface Outgoing extends Draft {
  id: string;
  queue: boolean;
  at: number;
  /** The tab as the user saw it when they wrote. */
  tab: Pick<Tab, "id" | "turn" | "level" | "plan">;
  /** It could not go at once. */
  waiting?: boolean;
  /** Why the user must confirm it first. */
  held?: string;
}

export const outbox = stored<Outgoing[]>("outbox", []);

/** The messages this page has sent: a turn that one of them began is no news to the user. */
const sent = new Set<string | undefined>();

function update(id: string, change: Partial<Outgoing>) {
  outbox.value = outbox.peek().map((message) => (message.id === id ? { ...message, ...change } : message));
}

function remove(id: string) {
  outbox.value = outbox.peek().filter((message) => message.id !== id);
}

/** Moves a message from the outbox back into its message box. */
export function takeBack(message: Outgoing) {
  addToDraft(message.tab.id, message);
  remove(message.id);
}

function stamp({ id, turn, level, plan }: Tab) {
  return { at: Date.now(), tab: { id, turn, level, plan } };
}

function reasonToHold({ at, tab: then }: Outgoing): string | undefined {
  const now = tabs.peek()?.get(then.id);
  if (now && (now.level !== then.level || now.plan !== then.plan)) return "The level has changed since you wrote this.";
  if (now && now.turn !== then.turn && !sent.has(now.turn)) return "Another turn has begun since you wrote this.";
  if (Date.now() - at > STALE_MS) return "You wrote this over five minutes ago.";
  return undefined;
}

/** Settles one message, and reports false if Reins could not be reached. */
async function deliver(message: Outgoing): Promise<boolean> {
  const { id, text, queue, attachments, tab } = message;
  sent.add(id);
  if (message.waiting) {
    if (!live.peek()) return false;
    const arrived = conversations.get(tab.id)?.has(id) || tabs.peek()?.get(tab.id)?.turn === id;
    const held = reasonToHold(message);
    if (arrived) remove(id);
    else if (held) update(id, { held });
    if (arrived || held) return true;
  }
  try {
    const body = { id, text, queue, attachments };
    await api.POST("/api/tabs/{id}/messages", { ...byId(tab.id), body, signal: AbortSignal.timeout(SEND_MS) });
    remove(id);
  } catch (error) {
    if (!(error instanceof ApiError) || error.status === 0 || error.status === 401) return false;
    takeBack(message);
    toast(errorText(error));
  }
  return true;
}

let delivering = false;
let retry: number | undefined;

function markWaiting() {
  if (outbox.peek().length) outbox.value = outbox.peek().map((message) => ({ ...message, waiting: true }));
}

async function deliverAll() {
  if (delivering) return;
  delivering = true;
  clearTimeout(retry);
  const next = () => outbox.peek().find((message) => !message.held);
  await attempt(async () => {
    for (let message = next(); message; message = next()) {
      if (await deliver(message)) continue;
      markWaiting();
      if (live.peek()) retry = window.setTimeout(deliverAll, RETRY_MS);
      return;
    }
  });
  delivering = false;
}

/** Sends a message to a tab, now or when Reins can be reached. If it is refused, it returns to the message box. */
export function sendMessage(tab: Tab, { text, attachments = [], queue = false }: { text: string } & Partial<Outgoing>) {
  const id = crypto.randomUUID();
  outbox.value = [...outbox.peek(), { id, text, attachments, queue, ...stamp(tab) }];
  deliverAll();
}

/** Sends a held message, as the tab is now. */
export function release(message: Outgoing, tab: Tab) {
  update(message.id, { held: undefined, ...stamp(tab) });
  deliverAll();
}

export function startOutbox() {
  markWaiting();
  effect(() => {
    if (live.value) untracked(deliverAll);
  });
}
