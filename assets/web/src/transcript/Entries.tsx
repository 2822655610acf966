import type { Signal } from "@preact/signals";
import type { Item } from "../kit";
import { Failure } from "./Failure";
import { Message, Reply, Thought } from "./Message";
import { RequestEntry } from "./RequestEntry";
import { Tool } from "./Tool";

type Nested = Map<string, Signal<Item>[]>;

function Entry({ item: signal, nested }: { item: Signal<Item>; nested?: Nested }) {
  const item = signal.value;
  const { kind, status } = item;
  const asks = kind === "approval" || kind === "question" || kind === "plan";
  return (
    <div data-kind={kind} data-status={status} data-id={item.id}>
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
  return (
    <div class="entries">
      {nested.get(under)?.map((item) => {
        const { id } = item.peek();
        return <Entry key={id} item={item} nested={nested.get(id)?.length ? nested : undefined} />;
      })}
    </div>
  );
}
