import "./request.css";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { DiffViews } from "../diff/DiffView";
import { Exact } from "../diff/Exact";
import { api, askText, Button, Icon, type Item, type Schema, type Tab } from "../kit";
import { byItem } from "../tab/actions";
import { Question } from "./Question";

/** The next card may take the last one's place under a finger, so a second tap must not answer it unread. */
const ARMING_MS = 400;

export type Answer = (body: Schema["Answer"]) => Promise<unknown>;

interface Shown {
  item: Item;
  /** Drawn in the place of the item's text. A plan comes this way, so that Home need not load Markdown. */
  children?: ComponentChildren;
}

/** All that the agent is asking for. */
export function Asked({ item, dir, children }: Shown & { dir?: string }) {
  const { kind, title, text, command, input, note } = item;
  const says = text && text !== title && text !== command;
  const exact = (shown: string) => (
    <pre class="exact">
      <Exact text={shown} />
    </pre>
  );
  return (
    <>
      {title && title !== command && (
        <p class="request-title">
          <Exact text={title} />
        </p>
      )}
      {children || (says && <p class="lines">{kind === "approval" ? <Exact text={text} /> : text}</p>)}
      {command && exact(command)}
      {input && exact(input)}
      <DiffViews diffs={item.diffs} dir={dir} />
      {note && <p class="muted small">{note}</p>}
    </>
  );
}

function Approval({ item, answer }: { item: Item; answer: Answer }) {
  return (
    <>
      <div class="request-buttons">
        <Button onClick={() => answer({ choice: "deny" })}>Deny</Button>
        <Button kind="primary" onClick={() => answer({ choice: "allow" })}>
          Allow
        </Button>
      </div>
      {item.always && (
        <div class="cluster always">
          <p class="grow muted small">
            <Exact text={item.always} />
          </p>
          <Button onClick={() => answer({ choice: "always" })}>Always allow</Button>
        </div>
      )}
    </>
  );
}

function PlanReview({ answer }: { answer: Answer }) {
  const revise = () =>
    askText({
      title: "Revise the plan",
      label: "What should change?",
      action: "Send",
      multiline: true,
      save: (text) => answer({ text }),
    });
  return (
    <div class="request-buttons">
      <Button onClick={revise}>Revise</Button>
      <Button kind="primary" onClick={() => answer({ choice: "allow" })}>
        Build
      </Button>
    </div>
  );
}

function heading({ kind, command }: Item) {
  if (kind === "plan") return ["list", "Review the plan"] as const;
  if (kind === "question") return ["question", "A question for you"] as const;
  return ["shield", command ? "Run this command?" : "Allow this?"] as const;
}

/** A request that waits for the user. An answer goes at once or fails: it is never queued. */
export default function Request({ item, tab, children }: Shown & { tab: Tab }) {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  const answer: Answer = (body) => api.POST("/api/tabs/{id}/answers/{item}", { ...byItem(tab.id, item.id), body });
  const [icon, title] = heading(item);
  return (
    <div class="request stack">
      <p class="request-heading">
        <Icon name={icon} size={16} />
        {title}
      </p>
      <Asked item={item} dir={tab.dir}>
        {children}
      </Asked>

      <fieldset class="stack" disabled={!armed} aria-label="Your answer">
        {item.kind === "approval" && <Approval item={item} answer={answer} />}
        {item.kind === "plan" && <PlanReview answer={answer} />}
        {item.kind === "question" && <Question item={item} answer={answer} />}
      </fieldset>
    </div>
  );
}
