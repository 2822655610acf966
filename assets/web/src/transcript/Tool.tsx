import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import { DiffCounts, DiffLines, DiffViews, relativePath } from "../diff/DiffView";
import { Exact } from "../diff/Exact";
import { Badge, type IconName, type Item, Spinner } from "../kit";
import { AttachmentView } from "./AttachmentView";
import { Fold } from "./Fold";
import { Output, terminalLines } from "./Output";
import { Place } from "./place";
import { ShowAll } from "./ShowAll";

/** A card shows the end of the output, where the result is. */
const CARD_LINES = 8;

const icons: Record<string, IconName> = {
  execute: "terminal",
  read: "file",
  search: "search",
  edit: "edit",
  delete: "trash",
  move: "forward",
  fetch: "globe",
  delegate: "team",
};

/** Agents name files by their whole path, of which a phone would show only the start. */
function withoutFolder(title = "", dir?: string): string {
  return dir ? title.replaceAll(` ${dir}/`, " ").replaceAll(` ${dir}\\`, " ") : title;
}

function Status({ item: { status, exitCode } }: { item: Item }) {
  if (status === "running") return <Spinner />;
  if (exitCode !== undefined) return <Badge tone={exitCode ? "danger" : "neutral"}>exit {exitCode}</Badge>;
  if (status === "failed") return <Badge tone="danger">Failed</Badge>;
  if (status === "denied") return <Badge>Denied</Badge>;
  if (status === "interrupted") return <Badge>Stopped</Badge>;
  return status === "pending" ? <Badge>Waiting</Badge> : null;
}

function Details({ item, children }: { item: Item; children?: ComponentChildren }) {
  const { id, dir } = useContext(Place);
  // What an edit that worked prints adds nothing to its diff.
  const output = item.action === "edit" && item.diffs?.length && item.status === "done" ? "" : item.output;
  const lines = terminalLines(output ?? "");
  const only = item.diffs?.length === 1 ? item.diffs[0] : undefined;
  return (
    <>
      {item.text && <p class="lines small">{item.text}</p>}
      {item.input && <pre class="output muted">{item.input}</pre>}
      {children && <div>{children}</div>}
      {output && <Output lines={lines.slice(-CARD_LINES)} />}
      {only ? <DiffLines diff={only} /> : <DiffViews diffs={item.diffs} dir={dir} />}
      {item.attachments?.map((attachment) => (
        <AttachmentView key={attachment.id} tab={id} attachment={attachment} />
      ))}
      {item.note && <p class="muted small">{item.note}</p>}
      <ShowAll item={item} cut={lines.length > CARD_LINES} />
    </>
  );
}

/** A tool call. Commands, edits and child agents are cards; looking around is a quiet line that can be opened. */
export function Tool({ item, children }: { item: Item; children?: ComponentChildren }) {
  const { dir } = useContext(Place);
  const { action = "", command, diffs } = item;
  const only = diffs?.length === 1 ? diffs[0] : undefined;
  const isCard = !!(command || diffs?.length || children) || action === "delegate";
  // Until an edit is made, its diff is on the approval below.
  const proposed = diffs?.length && (item.status === "pending" || item.status === "running");
  const hasDetails = !!(item.text || item.input || item.output || item.note || diffs?.length);
  const title = command || (only && relativePath(only.path, dir)) || withoutFolder(item.title, dir) || "Tool";
  return (
    <Fold
      class={isCard ? "tool-card" : ""}
      icon={icons[action] ?? "bolt"}
      title={
        command ? (
          <code>
            <Exact text={command} />
          </code>
        ) : (
          title
        )
      }
      open={isCard && !proposed}
      end={
        <>
          {only?.created && <Badge tone="ok">New</Badge>}
          {only?.deleted && <Badge tone="danger">Deleted</Badge>}
          {only && <DiffCounts {...only} />}
          <Status item={item} />
        </>
      }
    >
      {(hasDetails || children) && <Details item={item}>{children}</Details>}
    </Fold>
  );
}
