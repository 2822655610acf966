import "./transcript.css";
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { type Conversation, IconButton, type Item, isQueued, Loading, type Tab } from "../kit";
import { OnlyTheEnd } from "../markdown/Stretch";
import { Edge } from "./Edge";
import { Entries } from "./Entries";
import { useFollow } from "./follow";
import { useOpening } from "./opening";
import { Place } from "./place";
import { rehearse } from "./rehearse";

rehearse();

/** While the user follows a long turn, older items are let go, so that the page stays light. */
const MAX_DRAWN = 300;
/** A long reply counts as one more item for each so many characters. */
const ITEM_CHARACTERS = 500;

/** How many of the last items it takes to pass a weight; 0 if all of them do not. */
function countPast(items: Signal<Item>[], weight: number): number {
  let sum = 0;
  const first = items.findLastIndex((item) => {
    const { kind, text } = item.peek();
    sum += kind === "reply" ? 1 + Math.floor(text.length / ITEM_CHARACTERS) : 1;
    return sum > weight;
  });
  return first < 0 ? 0 : items.length - first;
}

/** Groups items by the card they belong under; those at the top level are under "". */
function nest(items: Signal<Item>[]): Map<string, Signal<Item>[]> {
  const nested = new Map<string, Signal<Item>[]>([["", []]]);
  for (const item of items) {
    const now = item.peek();
    if (isQueued(now)) continue;
    // A request must not hide in a folded card.
    const waits = now.status === "pending" && now.kind !== "tool";
    ((!waits && nested.get(now.parent ?? "")) || nested.get(""))?.push(item);
    nested.set(now.id, []);
  }
  return nested;
}

interface TranscriptProps {
  conversation: Conversation;
  /** The live tab. Without one the transcript is read-only, and does not follow its end. */
  tab?: Tab;
  /** The folder that paths are shown relative to; the tab's, if there is one. */
  dir?: string;
  /** Each new value brings the user back to the end. */
  jumpFor?: string;
  /** Drawn after the last item. */
  children?: ComponentChildren;
}

export default function Transcript({ conversation, tab, dir = tab?.dir, jumpFor, children }: TranscriptProps) {
  const { scroller, following, away, jump } = useFollow(!!tab);
  const items = conversation.items.value;
  const before = conversation.before.value;
  const all = useMemo(() => nest(items), [items]);
  const top = all.get("") ?? [];
  const count = useOpening(scroller, !!tab, conversation.loaded.value ? top.length : undefined);
  const opening = Number.isFinite(count);
  const nested = opening ? new Map(all).set("", top.slice(-count)) : all;
  const place = useMemo(() => ({ id: conversation.id, dir, live: !!tab }), [conversation, dir, !!tab]);

  // Safari has no scroll anchoring: measure before earlier items are drawn, and keep that distance from the end.
  const fromEnd = useMemo(
    () => scroller.current && scroller.current.scrollHeight - scroller.current.scrollTop,
    [before, count],
  );
  useLayoutEffect(() => {
    if (following.current) jump();
    else if (scroller.current && fromEnd) scroller.current.scrollTop = scroller.current.scrollHeight - fromEnd;
  }, [before, count]);
  // The first frame's few items can get shorter as more arrive, which must not look like a scroll up.
  useLayoutEffect(() => {
    if (opening && following.current) jump();
  }, [top.length]);
  useLayoutEffect(() => {
    if (jumpFor) jump();
  }, [jumpFor]);
  useLayoutEffect(() => {
    if (tab && following.current && countPast(items, MAX_DRAWN)) conversation.keepLast(countPast(items, MAX_DRAWN / 2));
  }, [items]);

  return (
    <div class="transcript-frame">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section id="transcript" class="scroll" ref={scroller} tabIndex={0} aria-label="Transcript">
        <div class="column stack">
          {before > 0 && !opening && (
            <Edge
              key={before}
              ahead={!following.current}
              load={() => conversation.loadEarlier()}
              label="Load earlier messages"
            />
          )}
          {!conversation.loaded.value && <Loading />}
          <Place.Provider value={place}>
            <OnlyTheEnd.Provider value={opening}>
              <Entries nested={nested} under="" />
            </OnlyTheEnd.Provider>
          </Place.Provider>
          {children}
        </div>
      </section>
      {away && <IconButton kind="plain" class="to-end" icon="down" label="Jump to the latest" onClick={jump} />}
    </div>
  );
}
