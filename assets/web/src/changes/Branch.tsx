import { useState } from "preact/hooks";
import {
  api,
  Button,
  byId,
  Card,
  confirmAction,
  Field,
  Form,
  plural,
  Row,
  type Schema,
  Section,
  Sheet,
  Switch,
  showDialog,
  type Tab,
  toast,
} from "../kit";
import { discardWorktree, mergeWorktree } from "../worktree/finish";
import { changing } from "./restore";

type Review = Schema["Review"];

function PullRequestSheet({ tab, close }: { tab: Tab; close: () => void }) {
  const [body, setBody] = useState({ title: "", body: "", draft: false });
  const [address, setAddress] = useState<string>();
  async function submit() {
    const made = await changing(api.POST("/api/tabs/{id}/changes/pull-request", { ...byId(tab.id), body }));
    setAddress(made.name);
  }
  if (address !== undefined) {
    return (
      <Sheet title="The pull request is open" onClose={close}>
        <p class="lines">{address}</p>
        {address.startsWith("https://") && (
          <Button kind="primary" icon="external" href={address}>
            View it
          </Button>
        )}
      </Sheet>
    );
  }
  return (
    <Sheet title="Open a pull request" onClose={close}>
      <Form onSubmit={submit}>
        <Field label="Title" hint="Leave it empty to use the commits.">
          <input value={body.title} onInput={(event) => setBody({ ...body, title: event.currentTarget.value })} />
        </Field>
        <Field label="Description">
          <textarea
            rows={4}
            value={body.body}
            onInput={(event) => setBody({ ...body, body: event.currentTarget.value })}
          />
        </Field>
        <Card>
          <Row title="Draft">
            <Switch label="Draft" checked={body.draft} onChange={(draft) => setBody({ ...body, draft })} />
          </Row>
        </Card>
        <Button kind="primary" type="submit">
          Push and open
        </Button>
      </Form>
    </Sheet>
  );
}

async function push(tab: Tab, { branch, remote }: Review) {
  const body = `The commits on ${branch.name} go to ${remote}, where others can see them.`;
  if (!(await confirmAction({ title: `Push ${branch.name}?`, body, action: "Push" }))) return;
  const pushed = await changing(api.POST("/api/tabs/{id}/changes/push", byId(tab.id)));
  toast(`Pushed to ${pushed.name}`);
}

function standing({ branch, remote, worktree }: Review): string {
  if (!branch.head) return "No commits yet";
  if (branch.upstream) return branch.ahead ? `${plural(branch.ahead, "commit")} to push` : "Nothing to push";
  if (worktree) return `A worktree, from ${worktree.base}`;
  return remote ? `Not on ${remote} yet` : "No remote to push to";
}

/** Where the branch stands, and the ways to send it on. */
export function Branch({ tab, review }: { tab: Tab; review: Review }) {
  const { branch, remote, worktree, pullRequests } = review;
  const pushable = remote && (branch.ahead > 0 || !branch.upstream);
  return (
    <Section title="Branch">
      <Card>
        <Row icon="branch" title={branch.name ?? "No branch is checked out"} detail={standing(review)}>
          {pushable && <Button onClick={() => push(tab, review)}>Push</Button>}
        </Row>
        {remote && pullRequests && (
          <Row
            icon="external"
            title="Open a pull request…"
            onClick={() => showDialog((close) => <PullRequestSheet tab={tab} close={close} />)}
          />
        )}
        {worktree && <Row icon="check" title={`Merge into ${worktree.base}…`} onClick={() => mergeWorktree(tab)} />}
        {worktree && <Row icon="trash" title="Discard this worktree…" onClick={() => discardWorktree(tab)} />}
      </Card>
    </Section>
  );
}
