import { useEffect } from "preact/hooks";
import {
  api,
  askText,
  Button,
  byId,
  call,
  Empty,
  IconButton,
  Loaded,
  link,
  Notice,
  navigate,
  Pane,
  plural,
  type Schema,
  Segmented,
  type Tab,
  type TabScreenProps,
  toast,
  useResource,
} from "../kit";
import { Branch } from "./Branch";
import { CommentedHunk } from "./CommentedHunk";
import { type Choice, useChoice } from "./choice";
import { commentsOf } from "./comments";
import { FileList } from "./FileList";
import { LeftFiles } from "./LeftFiles";
import { announce, changing, edits, Undoable } from "./restore";
import { reviewComments } from "./SendComments";

type Review = Schema["Review"];
type Scope = Schema["DiscardRequest"]["scope"];

const scopes = [
  { value: "turn", label: "Last turn" },
  { value: "all", label: "Uncommitted" },
] as const;

function Actions({ tab, scope, review, choice }: { tab: Tab; scope: Scope; review?: Review; choice: Choice }) {
  const comments = commentsOf(tab.id).value;
  const { paths } = choice;
  async function discard({ from, to }: Review) {
    const body = { scope, from, to, paths };
    announce(tab.id, "discard", await changing(api.POST("/api/tabs/{id}/changes/discard", { ...byId(tab.id), body })));
  }
  function commit({ to }: Review) {
    askText({
      title: `Commit ${plural(paths.length, "file")}`,
      label: "Message",
      action: "Commit",
      multiline: true,
      async save(message) {
        const body = { to, paths, message };
        const made = await changing(api.POST("/api/tabs/{id}/changes/commit", { ...byId(tab.id), body }));
        toast(`Committed as ${made.name}`);
      },
    });
  }
  if (!comments && !review?.files.length) return null;
  return (
    <footer class="review-bar">
      {!!review?.files.length && (
        <>
          <Button kind="danger" disabled={!paths.length} onClick={() => discard(review)}>
            Discard
          </Button>
          <Button kind={comments ? "plain" : "primary"} disabled={!paths.length} onClick={() => commit(review)}>
            Commit
          </Button>
        </>
      )}
      {comments && (
        <Button kind="primary" onClick={() => reviewComments(tab)}>
          Send {plural(comments.length, "comment")}
        </Button>
      )}
    </footer>
  );
}

function Files({ tab, scope, review, choice }: { tab: string; scope: Scope; review: Review; choice: Choice }) {
  if (review.files.length === 0) {
    return (
      <Empty icon="diff" title={scope === "turn" ? "No changes in the last turn" : "Nothing is uncommitted"}>
        <p>Ignored files are never listed.</p>
      </Empty>
    );
  }
  return (
    <div class="stack">
      <FileList
        tab={tab}
        comparison={review}
        choice={choice}
        draw={(path, part, lines) => <CommentedHunk tab={tab} path={path} lines={lines} part={part} />}
      />
      <p class="muted small">Choose a line to comment on it.</p>
    </div>
  );
}

/** A tab's changes: `#/tabs/<id>/changes`, or `.../changes/all` for all that is uncommitted. */
export default function Changes({ tab, rest }: TabScreenProps) {
  const scope = rest[0] === "all" ? "all" : "turn";
  const params = { path: { id: tab.id }, query: { scope } } as const;
  const changes = useResource(() => call(api.GET("/api/tabs/{id}/changes", { params })), [tab.id, scope]);
  const choice = useChoice(changes.data?.files ?? []);
  // As the clean-up, this runs at each change but not at first. Unlike new inputs, it keeps the list on the screen.
  useEffect(() => changes.reload, [tab.state, tab.turn, edits.value]);
  const show = (value: Scope) => navigate(link("tabs", tab.id, "changes", value), { replace: true });
  return (
    <>
      <Pane wide>
        <div class="stack loose review">
          <div class="review-scope">
            <Segmented label="Which changes" value={scope} options={scopes} onChange={show} />
            <IconButton icon="refresh" label="Refresh" onClick={changes.reload} />
          </div>
          <Loaded of={changes}>
            {(review) => (
              <>
                {review.note && <Notice tone="warn">{review.note}</Notice>}
                <Files tab={tab.id} scope={scope} review={review} choice={choice} />
                <LeftFiles title="Not listed above" files={review.left} />
                <Branch tab={tab} review={review} />
              </>
            )}
          </Loaded>
          <Undoable tab={tab.id} />
        </div>
      </Pane>
      <Actions tab={tab} scope={scope} review={changes.data} choice={choice} />
    </>
  );
}
