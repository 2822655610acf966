import { batch, type Signal, signal } from "@preact/signals";
import { afterPaint } from "../ui/afterPaint";
import type { Conversation } from "./conversation";
import { conversations, putTabs } from "./tabs";
import type { Schema } from "./types";

type Event = Schema["Event"];

/** The version of the page's files that Reins serves now. */
export const servedBuild = signal<string>();

const topics = new Map<string, Signal<number>>();

/** Counts the changes that the stream has announced for a topic. */
export function topicChanges(topic: string): Signal<number> {
  const changes = topics.get(topic) ?? signal(0);
  topics.set(topic, changes);
  return changes;
}

let epoch: string | undefined;
let tabsRev = 0;

/** Says what the page holds, so that the stream sends only the rest. */
export function subscription(followed?: Conversation): Schema["Subscription"] {
  flush();
  // Plain HTTP never leaves the workstation, so there is no slow link to spare.
  return { epoch, tabsRev, tab: followed?.id, rev: followed?.rev, gzip: location.protocol === "https:" };
}

/** Makes the next stream start from nothing. */
export function forgetEpoch() {
  pending = [];
  epoch = undefined;
}

function apply(event: Event, followed?: Conversation) {
  const complete = !!event.epoch && event.epoch !== epoch;
  if (complete) {
    epoch = event.epoch;
    tabsRev = 0;
    for (const conversation of conversations.values()) conversation.rev = 0;
  }
  if (event.build) servedBuild.value = event.build;
  if (complete || event.tabs) putTabs(event.tabs ?? [], { complete });
  tabsRev = event.tabsRev ?? tabsRev;
  if (event.changes) followed?.apply(event.changes);
  if (event.detail && followed) followed.detail.value = event.detail;
  for (const topic of event.topics ?? []) topicChanges(topic).value++;
}

let pending: [Event, Conversation | undefined][] = [];
let drawnThisFrame = false;

export function flush() {
  const events = pending;
  pending = [];
  batch(() => {
    for (const [event, followed] of events) apply(event, followed);
  });
}

export function enqueue(event: Event, followed?: Conversation) {
  pending.push([event, followed]);
}

/** Longer than the gap between two keys of someone typing. */
const TYPING_MS = 200;
let typing: number | undefined;
const awaitingPause: (() => void)[] = [];

/** For work that is too long to fit between two keys. */
export async function pauseInTyping() {
  if (typing) await new Promise<void>((resume) => awaitingPause.push(resume));
}

/** While the user types, changes are drawn just after each key has shown, where they are least likely to delay the next. */
export function giveWayToTyping() {
  clearTimeout(typing);
  typing = window.setTimeout(() => {
    typing = undefined;
    draw();
    for (const resume of awaitingPause.splice(0)) resume();
  }, TYPING_MS);
  afterPaint(flush);
}

/** Draws the first change of a frame at once, and all that pile up behind it together in the next. */
export function draw() {
  // A hidden page gets no frames, and its title and badge must still follow.
  if (document.hidden) flush();
  if (drawnThisFrame || typing || !pending.length) return;
  drawnThisFrame = true;
  flush();
  requestAnimationFrame(() => {
    drawnThisFrame = false;
    draw();
  });
}
