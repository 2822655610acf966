import { useEffect, useRef } from "preact/hooks";
import { useSettings } from "../core/settings";
import {
  api,
  attempt,
  byId,
  Card,
  IconButton,
  Loading,
  link,
  navigate,
  Row,
  Screen,
  type ScreenProps,
  Section,
  toast,
  useAgents,
} from "../kit";
import { AgentCard } from "./AgentCard";
import "./agents.css";

const check = (force: boolean) => api.POST("/api/agents/check", { body: { force } });

/** `#/agents/<id>` starts that agent's login, and offers the way back once it is done. */
function useLoginLink(id: string | undefined) {
  const agents = useAgents();
  const awaited = useRef<{ id: string; began?: boolean }>(undefined);
  useEffect(() => {
    if (!id) return;
    awaited.current = { id };
    navigate(link("agents"), { replace: true });
    attempt(() => api.POST("/api/agents/{id}/login", byId(id)));
  }, [id]);
  useEffect(() => {
    const agent = agents.find((known) => known.id === awaited.current?.id);
    if (!agent || !awaited.current) return;
    if (agent.login.flow) awaited.current.began = true;
    else if (awaited.current.began) {
      awaited.current = undefined;
      if (agent.loggedIn) toast(`${agent.name} is logged in.`, { label: "Back to the tab", run: () => history.back() });
    }
  }, [agents]);
  return agents;
}

/** The Agents card. It opens from what Reins remembers, and checks what is old meanwhile. */
export default function Agents({ rest }: ScreenProps) {
  const agents = useLoginLink(rest[0]);
  const settings = useSettings();
  const installs = agents.filter((agent) => agent.installed && !agent.install.running).length;
  useEffect(() => {
    // The rows say what a check finds, and the banner says if Reins cannot be reached.
    check(false).catch(() => {});
  }, [installs]);
  return (
    <Screen title="Agents" actions={<IconButton icon="refresh" label="Check again" onClick={() => check(true)} />}>
      {!agents.length && <Loading />}
      <div class="stack">
        {agents.map((agent) => (
          <AgentCard key={agent.id} agent={agent} settings={settings} />
        ))}
      </div>
      <Section title="Workstation">
        <Card>
          <Row title="Keep awake">
            <select
              class="agent-select"
              aria-label="Keep awake"
              value={settings.get("keepAwake")}
              onChange={({ currentTarget }) => attempt(() => settings.set("keepAwake", currentTarget.value))}
            >
              <option value="working">While tabs work</option>
              <option value="mains">Also on mains power</option>
              <option value="never">Never</option>
            </select>
          </Row>
        </Card>
      </Section>
    </Screen>
  );
}
