import "./start.css";
import { useState } from "preact/hooks";
import {
  AgentMark,
  api,
  Button,
  baseName,
  Card,
  call,
  confirmAction,
  Icon,
  Loaded,
  Notice,
  Pane,
  Row,
  type Schema,
  type ScreenProps,
  Section,
  showDialog,
  TopBar,
  useAgents,
  useResource,
} from "../kit";
import { showTab } from "../tab/actions";
import { WorktreeChoice } from "../worktree/WorktreeChoice";
import { FolderBrowser } from "./FolderBrowser";
import { ensureTrust } from "./trust";

/** With more, the agents would be pushed off a phone's screen. */
const SHOWN_FOLDERS = 5;

async function start(setup: Schema["FolderSetup"], worktree?: Schema["WorktreeSetup"]) {
  const { dir, agent } = setup;
  if (!(await ensureTrust(dir, agent))) return;
  const body: Schema["NewTab"] = { dir, agent, worktree };
  if (setup.run === "oneshot" && setup.level !== "full") {
    const why =
      "This tab will use one-shot runs, which ask for no approvals: the agent edits files and runs commands by itself.";
    if (!(await confirmAction({ title: "Start at Full?", body: why, action: "Start at Full" }))) return;
    body.level = "full";
  }
  showTab(await call(api.POST("/api/tabs", { body })), { replace: true });
}

function Folders({ recent, dir, onPick }: { recent: string[]; dir?: string; onPick: (dir: string) => void }) {
  const shown = recent.slice(0, SHOWN_FOLDERS);
  async function browse() {
    const picked = await showDialog<string>((close) => <FolderBrowser start={dir} onClose={close} />);
    if (picked) onPick(picked);
  }
  return (
    <Card>
      {(!dir || shown.includes(dir) ? shown : [dir, ...shown]).map((folder) => (
        <button
          type="button"
          class="row choice"
          key={folder}
          aria-pressed={folder === dir}
          onClick={() => onPick(folder)}
        >
          <Icon name="folder" />
          <span class="row-text">
            <span class="truncate">{baseName(folder)}</span>
            <span class="muted small truncate">{folder}</span>
          </span>
          {folder === dir && <Icon name="check" />}
        </button>
      ))}
      <Row icon="search" title={dir ? "Choose another folder…" : "Choose a folder…"} onClick={browse} />
    </Card>
  );
}

/** Opens a tab. `?dir=` and `?agent=` preselect. */
export default function NewTab({ query }: ScreenProps) {
  const agents = useAgents();
  const recent = useResource(() => call(api.GET("/api/folders/recent")), []);
  const [pickedDir, setDir] = useState(query.get("dir") ?? undefined);
  const [pickedAgent, setAgent] = useState(query.get("agent") ?? undefined);
  const dir = pickedDir ?? recent.data?.[0];
  const [own, setOwn] = useState<{ dir: string; worktree?: Schema["WorktreeSetup"] }>();
  const worktree = own?.dir === dir ? own?.worktree : undefined;
  // Until a folder is chosen, the home folder's set-up says which agent to offer.
  const params = { query: { dir: dir ?? "~", agent: pickedAgent } };
  const setup = useResource(() => call(api.GET("/api/folders/setup", { params })), [dir, pickedAgent]);
  const chosen = agents.find(({ id }) => id === (pickedAgent ?? setup.data?.agent));
  const ready = dir && chosen?.installed && setup.data;
  return (
    <div class="screen new-tab">
      <TopBar title="New tab" />
      <Pane>
        <Section title="Folder">
          <Loaded of={recent}>{(folders) => <Folders recent={folders ?? []} dir={dir} onPick={setDir} />}</Loaded>
          {setup.error && <Notice tone="danger">{setup.error}</Notice>}
        </Section>
        <Section title="Agent">
          <div class="agent-choices">
            {agents.map(({ id, name, installed }) => (
              <button
                type="button"
                class="card row choice"
                key={id}
                aria-pressed={id === chosen?.id}
                onClick={() => setAgent(id)}
              >
                <AgentMark agent={id} />
                <span class="row-text">
                  <span class="truncate">{name}</span>
                  {!installed && <span class="muted small">Not installed</span>}
                </span>
              </button>
            ))}
          </div>
          {chosen && !chosen.installed && (
            <Notice tone="warn">
              {chosen.problem} <a href="#/agents">Open Agents</a>
            </Notice>
          )}
        </Section>
        {dir && <WorktreeChoice dir={dir} value={worktree} onChange={(worktree) => setOwn({ dir, worktree })} />}
      </Pane>
      <footer class="bottombar">
        <Button id="start" kind="primary" disabled={!ready} onClick={() => ready && start(ready, worktree)}>
          <span class="truncate">{dir && chosen ? `Start ${chosen.name} in ${baseName(dir)}` : "Start"}</span>
        </Button>
      </footer>
    </div>
  );
}
