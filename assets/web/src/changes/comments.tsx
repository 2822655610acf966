import type { Signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Exact } from "../diff/Exact";
import {
  askText,
  Button,
  Card,
  Field,
  IconButton,
  link,
  navigate,
  plural,
  type Schema,
  Sheet,
  sendMessage,
  showDialog,
  stored,
  type Tab,
} from "../kit";

type Line = Schema["DiffLine"];

/** A remark on a line. It keeps the line's text, so it still makes sense after the file has moved on. */
interface Comment {
  place: string;
  quote: string;
  text: string;
}

const unsent = new Map<string, Signal<Comment[] | undefined>>();

/** A tab's comments that have not been sent. They survive a reload. */
export function commentsOf(tab: string): Signal<Comment[] | undefined> {
  const comments = unsent.get(tab) ?? stored<Comment[] | undefined>(`comments:${tab}`, undefined);
  unsent.set(tab, comments);
  return comments;
}

function placeOf(path: string, line: Line): string {
  return line.kind === "removed" ? `${path}:${line.old} (removed)` : `${path}:${line.new}`;
}

function find(tab: string, path: string, line: Line): Comment | undefined {
  const place = placeOf(path, line);
  return commentsOf(tab).value?.find((comment) => comment.place === place && comment.quote === line.text);
}

function replace(tab: string, old?: Comment, ...added: Comment[]) {
  const comments = commentsOf(tab);
  const next = [...(comments.value ?? []).filter((comment) => comment !== old), ...added];
  comments.value = next.length ? next : undefined;
}

export function writeComment(tab: string, path: string, line: Line) {
  const old = find(tab, path, line);
  const place = placeOf(path, line);
  askText({
    title: "Comment",
    label: place,
    action: "Save comment",
    value: old?.text,
    multiline: true,
    save: (text) => replace(tab, old, { place, quote: line.text, text: text.trim() }),
  });
}

export function LineComment({ tab, path, line }: { tab: string; path: string; line: Line }) {
  const comment = find(tab, path, line);
  if (!comment) return null;
  return (
    <div class="line-comment">
      <button type="button" class="grow lines" title="Edit comment" onClick={() => writeComment(tab, path, line)}>
        {comment.text}
      </button>
      <IconButton icon="trash" label="Remove comment" onClick={() => replace(tab, comment)} />
    </div>
  );
}

function asMessage(comments: Comment[], overall: string): string {
  const parts = comments.map(({ place, quote, text }) => `${place}\n> ${quote.trim()}\n${text}`);
  return ["Please address these comments on the changes.", ...parts, overall.trim()].filter(Boolean).join("\n\n");
}

function SendSheet({ tab, close }: { tab: Tab; close: () => void }) {
  const [overall, setOverall] = useState("");
  const comments = commentsOf(tab.id).value ?? [];
  function send() {
    sendMessage(tab, { text: asMessage(comments, overall) });
    commentsOf(tab.id).value = undefined;
    close();
    navigate(link("tabs", tab.id));
  }
  return (
    <Sheet
      title={plural(comments.length, "comment")}
      onClose={close}
      footer={
        <Button kind="primary" icon="send" disabled={!comments.length} onClick={send}>
          Send as one message
        </Button>
      }
    >
      <Card>
        {comments.map((comment) => (
          <div class="row" key={`${comment.place} ${comment.quote}`}>
            <span class="row-text">
              <span class="muted small truncate">
                <Exact text={comment.place} />
              </span>
              <span class="lines">{comment.text}</span>
            </span>
            <IconButton icon="trash" label="Remove comment" onClick={() => replace(tab.id, comment)} />
          </div>
        ))}
      </Card>
      <Field label="Anything else?">
        <textarea rows={2} value={overall} onInput={(event) => setOverall(event.currentTarget.value)} />
      </Field>
    </Sheet>
  );
}

export function reviewComments(tab: Tab) {
  showDialog((close) => <SendSheet tab={tab} close={close} />);
}
