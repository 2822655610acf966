import { useState } from "preact/hooks";
import { changing } from "../changes/restore";
import { Exact } from "../diff/Exact";
import {
  api,
  Button,
  byId,
  Card,
  call,
  confirmAction,
  Field,
  link,
  navigate,
  type Schema,
  Section,
  Sheet,
  sendMessage,
  showDialog,
  type Tab,
  toast,
} from "../kit";

type State = Schema["WorktreeState"];

/** A longer list is no longer read, only counted. */
const LISTED = 30;

function Names({ title, names }: { title: string; names?: string[] }) {
  if (!names?.length) return null;
  return (
    <Section title={title}>
      <Card padded>
        {names.slice(0, LISTED).map((name) => (
          <span class="small left-file" key={name}>
            <Exact text={name} />
          </span>
        ))}
        {names.length > LISTED && <span class="muted small">and {names.length - LISTED} more</span>}
      </Card>
    </Section>
  );
}

function Work({ state }: { state: State }) {
  return (
    <>
      <Names title={`Commits that ${state.base} lacks`} names={state.commits} />
      <Names title="Uncommitted files" names={state.uncommitted?.map(({ path }) => path)} />
    </>
  );
}

const fetchState = (tab: Tab) => call(api.GET("/api/tabs/{id}/worktree", byId(tab.id)));
const hasWork = (state: State) => Boolean(state.commits || state.uncommitted);

async function offerConflicts(tab: Tab, { conflicts, prompt = "" }: Schema["MergeOutcome"]) {
  const body = (
    <>
      <p>Nothing was merged. The agent can resolve this in its worktree; then merge again.</p>
      <Names title="Changed on both sides" names={conflicts} />
    </>
  );
  if (!(await confirmAction({ title: "The branches conflict", body, action: "Hand to the agent" }))) return;
  sendMessage(tab, { text: prompt });
  navigate(link("tabs", tab.id));
}

function MergeSheet({ tab, state, close }: { tab: Tab; state: State; close: () => void }) {
  const [message, setMessage] = useState(tab.title);
  async function merge() {
    const outcome = await changing(api.POST("/api/tabs/{id}/worktree/merge", { ...byId(tab.id), body: { message } }));
    close();
    if (outcome.conflicts) await offerConflicts(tab, outcome);
    else toast(`Merged into ${state.base}`, { label: "Discard worktree", run: () => discardWorktree(tab) });
  }
  return (
    <Sheet
      title={`Merge into ${state.base}`}
      onClose={close}
      footer={
        <Button kind="primary" disabled={!hasWork(state)} onClick={merge}>
          {state.uncommitted ? "Commit and merge" : "Merge"}
        </Button>
      }
    >
      {hasWork(state) ? <Work state={state} /> : <p>{state.base} already has all of this work.</p>}
      {state.uncommitted && (
        <Field label="Commit message">
          <textarea rows={2} value={message} onInput={(event) => setMessage(event.currentTarget.value)} />
        </Field>
      )}
    </Sheet>
  );
}

export async function mergeWorktree(tab: Tab) {
  const state = await fetchState(tab);
  showDialog((close) => <MergeSheet tab={tab} state={state} close={close} />);
}

/** Shows what would be lost, then deletes the worktree and its branch if the user agrees. */
export async function discardWorktree(tab: Tab) {
  const state = await fetchState(tab);
  const body = (
    <>
      <p>
        Its folder and the branch {state.branch} are deleted, and the tab closes.{" "}
        {hasWork(state) ? <b>This work is lost for good:</b> : `${state.base} has all of its work.`}
      </p>
      <Work state={state} />
      <Names title="Files that git does not track, deleted too" names={state.ignored} />
    </>
  );
  if (!(await confirmAction({ title: "Discard this worktree?", body, action: "Discard", danger: true }))) return;
  const params = { path: { id: tab.id }, query: { fingerprint: state.fingerprint } };
  await api.DELETE("/api/tabs/{id}/worktree", { params });
  navigate("#/");
}
