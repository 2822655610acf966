import { useContext, useState } from "preact/hooks";
import { Button, IconButton, type Item, type Schema } from "../kit";
import { retryMessage } from "../tab/actions";
import { AttachmentView } from "./AttachmentView";
import { Place, useTab } from "./place";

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
