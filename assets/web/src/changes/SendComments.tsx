import { useState } from "preact/hooks";
import { Exact } from "../diff/Exact";
import {
  Button,
  Card,
  Field,
  IconButton,
  link,
  navigate,
  plural,
  Sheet,
  sendMessage,
  showDialog,
  type Tab,
} from "../kit";
import { type Comment, commentsOf, replaceComment } from "./comments";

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
        {comments.map((comment, index) => (
          <div class="row" key={index}>
            <span class="row-text">
              <span class="muted small truncate">
                <Exact text={comment.place} />
              </span>
              <span class="lines">{comment.text}</span>
            </span>
            <IconButton icon="trash" label="Remove comment" onClick={() => replaceComment(tab.id, comment)} />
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
