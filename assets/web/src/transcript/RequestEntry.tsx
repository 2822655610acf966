import { useContext } from "preact/hooks";
import { Exact } from "../diff/Exact";
import type { Item } from "../kit";
import { Markdown } from "../markdown/Markdown";
import { Fold } from "./Fold";
import { Place, useTab } from "./place";
import Request, { Asked } from "./Request";

function outcome({ kind, status, answer }: Item): string {
  if (status === "allowed" && kind === "plan") return "Plan approved";
  if (status === "allowed") return answer === "always" ? "Always allowed" : "Allowed";
  if (status === "denied") return { approval: "Denied", plan: "Plan sent back" }[kind as string] ?? "Skipped";
  return status === "done" ? "Answered" : "Not answered";
}

function planOf({ kind, text }: Item) {
  return kind === "plan" && <Markdown text={text} />;
}

function Answered({ item }: { item: Item }) {
  const { dir } = useContext(Place);
  const agreed = item.status === "allowed" || item.status === "done";
  const subject = (item.kind === "question" && item.answer) || item.command || item.title || item.text;
  const title = (
    <>
      <b>{outcome(item)}</b>
      {item.answeredBy && ` by ${item.answeredBy}`} · <Exact text={subject.split("\n")[0] ?? ""} />
    </>
  );
  return (
    <Fold class={agreed ? "answered yes" : "answered"} icon={agreed ? "check" : "close"} title={title}>
      <div class="stack">
        <Asked item={item} dir={dir}>
          {planOf(item)}
        </Asked>
        {item.kind === "question" && item.answer && <b>{item.answer}</b>}
      </div>
    </Fold>
  );
}

function Open({ item }: { item: Item }) {
  const tab = useTab();
  if (!tab) return <Answered item={item} />;
  return (
    <div class="card asking">
      <Request item={item} tab={tab}>
        {planOf(item)}
      </Request>
    </div>
  );
}

/** An approval, a question or a plan: a card while it waits, then a line that says who answered. */
export function RequestEntry({ item }: { item: Item }) {
  return item.status === "pending" ? <Open item={item} /> : <Answered item={item} />;
}
