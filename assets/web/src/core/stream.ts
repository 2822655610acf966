import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { hasStatus, request, switchConnection, token } from "./api";
import { draw, enqueue, flush, forgetEpoch, giveWayToTyping, subscription } from "./events";
import { forgetSeen, recallSeen, rememberSeen } from "./lastSeen";
import { route } from "./route";
import { conversationOf } from "./tabs";

/** A dial that brings nothing in this time is dropped. Each further failure allows as long again, for slow links. */
const DIAL_MS = 3000;
/** A connection that has outlived a sleep answers within this, even on a poor link. */
const WAKE_MS = 800;
/** Reins sends a heartbeat every 15 s, so this is two missed. */
const SILENCE_MS = 35_000;
const RETRY_MS = 250;
/** Waits stop growing after this many failures: at 12 s for a dial, and 4 s between dials. */
const MAX_BACKOFF = 4;
/** A gap shorter than this, such as one hung dial, is not worth a banner. */
const GRACE_MS = 4500;

/** Whether the page is up to date and following. */
export const live = signal(false);
/** Whether it has been cut off for long enough to say so. */
export const cutOff = signal(false);
/** Dials in a row that have failed. */
export const failures = signal(0);
/** Counts the times the stream came back after a gap, in which topics may have changed. */
export const reconnects = signal(0);

/** A tab that a link named and Reins does not have. */
export const unknownTab = signal<string>();

const expected = signal<{ id: string; from: unknown }>();

/** Asks for a tab as the finger leaves its row, some frames before the address changes. */
export function expectTab(id: string) {
  expected.value = { id, from: route.peek() };
}

const followedTab = computed(() => {
  const [screen, id] = route.value.path;
  if (screen === "tabs") return id === unknownTab.value ? undefined : id;
  const next = expected.value;
  return next?.from === route.value && next.id !== unknownTab.value ? next.id : undefined;
});

let current: AbortController | undefined;
let timer: number | undefined;
let grace: number | undefined;
let interrupted = false;

function after(delay: number, action: () => void) {
  clearTimeout(timer);
  timer = window.setTimeout(action, delay);
}

function hangUp() {
  current?.abort();
  current = undefined;
  clearTimeout(timer);
  live.value = false;
}

function fail() {
  hangUp();
  interrupted = true;
  switchConnection();
  after(RETRY_MS * 2 ** Math.min(failures.value++, MAX_BACKOFF), dial);
}

function connected() {
  clearTimeout(grace);
  grace = undefined;
  batch(() => {
    flush();
    if (interrupted) reconnects.value++;
    live.value = true;
    cutOff.value = false;
    failures.value = 0;
  });
  interrupted = false;
}

function unzip(base64: string): Promise<string> {
  const zipped = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
  return new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function dial() {
  hangUp();
  if (!token.peek()) return;
  const attempt = new AbortController();
  current = attempt;
  grace ??= window.setTimeout(() => {
    cutOff.value = true;
  }, GRACE_MS);
  after(DIAL_MS * Math.min(failures.peek() || 1, MAX_BACKOFF), fail);

  const id = followedTab.peek();
  const followed = id ? conversationOf(id) : undefined;
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  try {
    const response = await request("api/events", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(subscription(followed)),
      signal: attempt.signal,
    });
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let chunk = await reader?.read(); chunk?.value && current === attempt; chunk = await reader?.read()) {
      after(SILENCE_MS, fail);
      parser.feed(chunk.value);
      for (const { event, data } of messages.splice(0)) {
        const json = event === "gzip" ? await unzip(data) : data;
        if (current !== attempt) return;
        enqueue(JSON.parse(json), followed);
        if (!live.peek()) connected();
      }
      draw();
    }
  } catch (error) {
    if (hasStatus(error, 404)) unknownTab.value = id;
  }
  if (current === attempt) fail();
}

/** A connection that slept may be dead without having closed, so waking never trusts it. */
function wake() {
  interrupted = true;
  dial();
  if (!current) return;
  after(WAKE_MS, () => {
    switchConnection();
    dial();
  });
}

/** Follows Reins, and the tab on the screen, for as long as the page is signed in. */
export function startStream() {
  recallSeen();
  effect(() => {
    if (token.value) {
      followedTab.value;
      untracked(dial);
    } else {
      hangUp();
      forgetEpoch();
      forgetSeen();
    }
  });
  document.addEventListener("visibilitychange", () => (document.hidden ? rememberSeen() : wake()));
  addEventListener("input", giveWayToTyping);
  addEventListener("pagehide", rememberSeen);
  addEventListener("online", wake);
  addEventListener("offline", wake);
}
