import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import type { Item } from "../kit";
import { Stretch } from "../markdown/Stretch";
import { Failure } from "./Failure";
import { Message } from "./Message";
import { Reply, Thought } from "./Reply";
import { RequestEntry } from "./RequestEntry";
import { Tool } from "./Tool";

type Nested = Map<string, Signal<Item>[]>;

interface EntryProps {
  item: Signal<Item>;
  nested?: Nested;
  /** Its buttons are on a later item: a turn's last reply, or the latest error. */
  outdone: boolean;
}

/** How many positions one stretch spans. About a page, so that loading one touches at most one other. */
const STRETCH = 40;

function Entry({ item: signal, nested, outdone }: EntryProps) {
  const item = signal.value;
  const { kind, status } = item;
  const asks = kind === "approval" || kind === "question" || kind === "plan";
  return (
    <div class={outdone ? "outdone" : undefined} data-kind={kind} data-status={status} data-id={item.id}>
      {kind === "user" && <Message item={item} />}
      {kind === "reply" && <Reply item={item} />}
      {kind === "thought" && <Thought item={item} />}
      {kind === "tool" && <Tool item={item}>{nested && <Entries nested={nested} under={item.id} />}</Tool>}
      {asks && <RequestEntry item={item} />}
      {kind === "notice" && <p class="aside lines">{item.text}</p>}
      {kind === "error" && <Failure item={item} />}
      {kind !== "tool" && nested && <Entries nested={nested} under={item.id} />}
    </div>
  );
}

/** The items under one card. An entry with no children keeps its props, so it is not drawn again. */
export function Entries({ nested, under }: { nested: Nested; under: string }) {
  const items = nested.get(under) ?? [];
  const lastError = items.findLastIndex((item) => item.peek().kind === "error");
  const stretches = new Map<number, VNode[]>();
  for (const [index, item] of items.entries()) {
    const { id, kind, seq } = item.peek();
    const next = items[index + 1]?.peek().kind ?? "user";
    const outdone = kind === "reply" ? next !== "user" && next !== "notice" : kind === "error" && index < lastError;
    const number = Math.floor(seq / STRETCH);
    const stretch = stretches.get(number) ?? [];
    stretch.push(<Entry key={id} item={item} nested={nested.get(id)?.length ? nested : undefined} outdone={outdone} />);
    stretches.set(number, stretch);
  }
  return (
    <div class="entries">
      {[...stretches].map(([number, entries]) => (
        <Stretch key={number}>{entries}</Stretch>
      ))}
    </div>
  );
}
