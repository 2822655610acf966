import "./project.css";
import type { ComponentChildren } from "preact";
import { Exact } from "../diff/Exact";
import { Badge, Card, Notice, type Schema, type Tab, type Tone } from "../kit";

export interface TopicProps {
  tab: Tab;
}

/** The stream announces this after any edit of a set-up, from any screen. */
export const TOPIC = "project";

export function ScopeBadge({ place }: { place: Pick<Schema["Place"], "scope" | "origin"> }) {
  const names = { project: "Project", user: "User", extra: "Extra location", extension: `Extension ${place.origin}` };
  return <Badge>{names[place.scope]}</Badge>;
}

export function Notices({ texts, tone }: { texts?: string[] | null; tone?: Tone }) {
  if (!texts?.length) return null;
  return (
    <div class="stack">
      {texts.map((text) => (
        <Notice key={text} tone={tone}>
          <span class="project-wrap">{text}</span>
        </Notice>
      ))}
    </div>
  );
}

/** Background that is worth reading once, so it is quiet and comes last. */
export function Footnotes({ texts }: { texts?: string[] | null }) {
  return (
    <div class="stack muted small">
      {texts?.map((text) => (
        <p key={text}>{text}</p>
      ))}
    </div>
  );
}

interface EntryProps {
  title: ComponentChildren;
  badges?: ComponentChildren;
  actions?: ComponentChildren;
  warnings?: string[] | null;
  children?: ComponentChildren;
}

/** A line of a list whose text wraps, since a path or a command must be read in full. */
export function Entry({ title, badges, actions, warnings, children }: EntryProps) {
  return (
    <div class="row project-entry">
      <div class="row-text project-wrap">
        <div class="cluster">
          <b>{title}</b>
          {badges}
        </div>
        {children}
        {warnings?.map((warning) => (
          <p key={warning} class="small project-warning">
            {warning}
          </p>
        ))}
      </div>
      {actions}
    </div>
  );
}

export function Detail({ children }: { children: ComponentChildren }) {
  return children ? <p class="muted small">{children}</p> : null;
}

export function Command({ text }: { text: string }) {
  return (
    <code class="project-wrap">
      <Exact text={text} />
    </code>
  );
}

/** A card of entries, or a line that says there are none. */
export function Entries({ none, children }: { none: string; children: ComponentChildren[] }) {
  return <Card>{children.length ? children : <p class="row muted small">{none}</p>}</Card>;
}
