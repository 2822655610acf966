import { DiffView } from "../diff/DiffView";
import { api, Button, byId, Card, call, plural, type Schema, Sheet, showDialog, type Tab, toast } from "../kit";
import { Command, Entry, Notices } from "./parts";

type Preview = Schema["EditPreview"];

/** More diffs than this are an extension's files, which open on request. */
const OPEN_DIFFS = 2;

function Brings({ contents }: { contents: Schema["Contents"] }) {
  const { servers, hooks, commands, skills, agents, guidelines } = contents;
  const running = Object.entries({ "MCP servers": servers, Hooks: hooks });
  const named = Object.entries({ Commands: commands, Skills: skills, Agents: agents, Guidelines: guidelines });
  return (
    <Card>
      {running.map(([title, lines]) => (
        <Entry key={title} title={title}>
          {lines?.map((line) => <Command key={line} text={line} />) ?? <p class="muted small">None</p>}
        </Entry>
      ))}
      {named.map(
        ([title, names]) =>
          names && (
            <Entry key={title} title={title}>
              <p class="small">{names.join(", ")}</p>
            </Entry>
          ),
      )}
    </Card>
  );
}

function Changes({ preview }: { preview: Preview }) {
  const diffs = (preview.diffs ?? []).map((diff) => <DiffView key={diff.path} diff={diff} />);
  return (
    <>
      <Notices tone="warn" texts={preview.warnings} />
      {preview.brings && <Brings contents={preview.brings} />}
      <Notices texts={preview.notes} />
      {diffs.slice(0, OPEN_DIFFS)}
      {diffs.length > OPEN_DIFFS && (
        <details class="project-more">
          <summary>{plural(diffs.length - OPEN_DIFFS, "more file")}</summary>
          <div class="stack">{diffs.slice(OPEN_DIFFS)}</div>
        </details>
      )}
    </>
  );
}

/** Sends an edit: without a digest for its preview, with one to have it written. */
export type Send = (confirm?: string) => Promise<{ data?: Preview }>;

/** Shows an edit's diff, and writes it if the user agrees. Resolves to false if they go back. */
export async function review(action: string, send: Send): Promise<boolean> {
  const preview = await call(send());
  if (!preview.diffs?.length) {
    toast("Nothing to change");
    return true;
  }
  const written = await showDialog<boolean>((close) => (
    <Sheet
      class="wide"
      title="Review the change"
      onClose={close}
      footer={
        <>
          <Button onClick={close}>Back</Button>
          <Button kind="primary" onClick={() => send(preview.digest).then(() => close(true))}>
            {action}
          </Button>
        </>
      }
    >
      <Changes preview={preview} />
    </Sheet>
  ));
  return written === true;
}

/** Imports other agents' instructions: those files, or all. */
export function importGuidelines(tab: Tab, paths?: string[]) {
  return review("Import", (confirm) =>
    api.POST("/api/tabs/{id}/project/guidelines/import", { ...byId(tab.id), body: { paths, confirm } }),
  );
}
