import { useContext, useState } from "preact/hooks";
import { Button, CopyButton, IconButton, type Item, type Schema } from "../kit";
import { Markdown } from "../markdown/Markdown";
import { retryMessage } from "../tab/actions";
import { AttachmentView } from "./AttachmentView";
import { Fold } from "./Fold";
import { Place, useTab } from "./place";
import { Diffs, ShowAll } from "./Tool";

/** More of a folded thought than its one line can show. */
const GIST_LENGTH = 200;

/** A pasted log should not bury the conversation around it. */
const FOLDED_LENGTH = 1200;

export function Bubble({
  message,
  tab,
}: {
  message: { text: string; attachments?: Schema["Attachment"][] | null };
  tab: string;
}) {
  const [unfolded, setUnfolded] = useState(false);
  const folded = !unfolded && message.text.length > 1.5 * FOLDED_LENGTH;
  return (
    <>
      {!!message.attachments?.length && (
        <div class="cluster">
          {message.attachments.map((attachment) => (
            <AttachmentView key={attachment.id} tab={tab} attachment={attachment} />
          ))}
        </div>
      )}
      {message.text && (
        <p class="bubble lines" dir="auto">
          {folded ? `${message.text.slice(0, FOLDED_LENGTH)}…` : message.text}
        </p>
      )}
      {folded && (
        <Button kind="ghost" onClick={() => setUnfolded(true)}>
          Show the whole message
        </Button>
      )}
    </>
  );
}

/** Marks a turn that was stopped or cut off. While it is the latest, it can go again. */
function Interrupted({ item }: { item: Item }) {
  const tab = useTab();
  return (
    <div class="message-foot">
      Interrupted
      {tab?.turn === item.id && tab.state === "idle" && !tab.closed && (
        <Button kind="ghost" icon="refresh" onClick={() => retryMessage(tab, item.id)}>
          Send again
        </Button>
      )}
    </div>
  );
}

/** A message that the user sent. */
export function Message({ item }: { item: Item }) {
  const { id, live } = useContext(Place);
  const rewind = async () => (await import("../changes/rewind")).offerRewind(id, item);
  return (
    <div class="message">
      <Bubble message={item} tab={id} />
      {live && item.status !== "running" && (
        <IconButton class="rewind" icon="undo" label="Rewind to before this message" onClick={rewind} />
      )}
      {item.status === "interrupted" && <Interrupted item={item} />}
      {item.note && <p class="message-foot">{item.note}</p>}
    </div>
  );
}

export function Reply({ item }: { item: Item }) {
  const growing = item.status === "running";
  return (
    <div class="reply">
      <Markdown text={item.text} growing={growing} />
      <Diffs item={item} />
      <ShowAll item={item} />
      {!growing && <CopyButton text={item.text} label="Copy reply" />}
    </div>
  );
}

export function Thought({ item }: { item: Item }) {
  const gist = item.text
    .slice(0, GIST_LENGTH)
    .replace(/\*\*|`/g, "")
    .trim();
  return (
    <Fold class="thought" icon="spark" title={gist || "Thinking"}>
      <Markdown text={item.text} growing={item.status === "running"} />
    </Fold>
  );
}
