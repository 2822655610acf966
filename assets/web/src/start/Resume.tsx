import { useState } from "preact/hooks";
import {
  AgentMark,
  agentName,
  ago,
  api,
  Badge,
  baseName,
  Card,
  call,
  Empty,
  Loaded,
  link,
  navigate,
  Row,
  type Schema,
  Screen,
  Section,
  Segmented,
  Spinner,
  useAgents,
  useDebounced,
  useResource,
} from "../kit";
import { reopenTab, showTab } from "../tab/actions";
import { ensureTrust } from "./trust";

/** The rest are a search away. */
const SHOWN = 50;

async function openTab(id: string) {
  await reopenTab(id);
  navigate(link("tabs", id));
}

async function adopt({ agent, sessionId, dir, tab }: Schema["PastSession"]) {
  if (tab) return openTab(tab);
  if (await ensureTrust(dir, agent)) showTab(await call(api.POST("/api/tabs/adopt", { body: { agent, sessionId } })));
}

type Past = Pick<Schema["PastSession"], "agent" | "title" | "dir" | "updatedAt" | "tab">;

function PastRow({ past, open }: { past: Past; open: () => Promise<void> }) {
  const [busy, setBusy] = useState(false);
  async function choose() {
    if (busy) return;
    setBusy(true);
    await open().finally(() => setBusy(false));
  }
  return (
    <Row
      lead={<AgentMark agent={past.agent} />}
      title={past.title || "Untitled"}
      detail={`${baseName(past.dir)} · ${ago(past.updatedAt)}`}
      onClick={choose}
    >
      {busy ? <Spinner /> : past.tab && <Badge>In a tab</Badge>}
    </Row>
  );
}

/** Closed tabs, and the agents' own past sessions, those from a terminal too. */
export default function Resume() {
  const [typed, setTyped] = useState("");
  const installed = useAgents().filter((agent) => agent.installed);
  // Junie's sessions are files. Another agent has to start before it can list its own, so only the chosen one is asked.
  const [picked, setAgent] = useState<string>();
  const agent = picked ?? (installed.find(({ id }) => id === "junie") ?? installed[0])?.id ?? "junie";
  const q = useDebounced(typed.trim());
  const sessions = useResource(() => call(api.GET("/api/sessions", { params: { query: { agent, q } } })), [agent, q]);
  const closed = useResource(() => call(api.GET("/api/tabs", { params: { query: { closed: true } } })), []).data ?? [];
  const matching = closed.filter(({ title, dir }) => `${title} ${dir}`.toLowerCase().includes(q.toLowerCase()));
  return (
    <Screen title="Resume">
      <input
        type="search"
        aria-label="Search sessions"
        placeholder="Search by title or folder"
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {matching.length > 0 && (
        <Section title="Closed tabs">
          <Card>
            {matching.slice(0, SHOWN).map((tab) => (
              <PastRow key={tab.id} past={tab} open={() => openTab(tab.id)} />
            ))}
          </Card>
        </Section>
      )}
      {installed.length > 1 && (
        <Segmented
          label="Agent"
          value={agent}
          options={installed.map(({ id, name }) => ({ value: id, label: name }))}
          onChange={setAgent}
        />
      )}
      <Loaded of={sessions}>
        {(all) => {
          const others = all?.filter((session) => !matching.some((tab) => tab.id === session.tab)) ?? [];
          if (others.length) {
            return (
              <Section title="Sessions on this workstation">
                <Card>
                  {others.slice(0, SHOWN).map((session) => (
                    <PastRow key={session.sessionId} past={session} open={() => adopt(session)} />
                  ))}
                  {others.length > SHOWN && <p class="row muted">Search to find older ones.</p>}
                </Card>
              </Section>
            );
          }
          return (
            !matching.length && (
              <Empty icon="undo" title={q ? "Nothing matches" : "Nothing to resume"}>
                <p>Closed tabs show up here, and so do {agentName(agent)} sessions that you began in a terminal.</p>
              </Empty>
            )
          );
        }}
      </Loaded>
    </Screen>
  );
}
