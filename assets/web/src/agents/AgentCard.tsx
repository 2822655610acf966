import type { Settings } from "../core/settings";
import {
  AgentMark,
  ago,
  api,
  attempt,
  Button,
  byId,
  confirmAction,
  Icon,
  Row,
  type Schema,
  Spinner,
  Switch,
} from "../kit";
import { LoginSteps } from "./LoginSteps";
import { Options } from "./Options";
import { Trouble } from "./Trouble";

export interface AgentProps {
  agent: Schema["AgentStatus"];
  settings: Settings;
}

const RUNS: Record<string, string> = {
  auto: "A full session if the account allows it, otherwise one-shot runs.",
  acp: "Approvals, steering and Plan. Needs a subscription or a key.",
  oneshot: "Reaches the free model. Runs commands without asking.",
};

function install(id: string) {
  return api.POST("/api/agents/{id}/install", { ...byId(id), body: {} });
}

async function logOut({ id, name }: AgentProps["agent"]) {
  const body = <p>This also logs {name} out in your terminal.</p>;
  if (await confirmAction({ title: `Log out of ${name}?`, body, action: "Log out", danger: true })) {
    await api.POST("/api/agents/{id}/logout", byId(id));
  }
}

function stateOf({ installed, install, login, keyName }: AgentProps["agent"]): string {
  if (!installed) return install.running ? "installing…" : "not installed";
  if (login.checking && login.text === "login not checked") return "checking the login…";
  const place = login.text.includes(keyName) && login.keys?.find((key) => key.name === keyName)?.place;
  return place ? `${login.text} (${place})` : login.text || "added by you";
}

function MainAction({ agent }: Pick<AgentProps, "agent">) {
  const { id, installed, login } = agent;
  if (!installed && agent.install.running) return <Spinner />;
  if (!installed) return agent.install.managed ? <Button onClick={() => install(id)}>Install</Button> : null;
  if (!login.canLogIn || login.flow) return null;
  if (login.account) {
    return (
      <Button kind="ghost" onClick={() => logOut(agent)}>
        Log out
      </Button>
    );
  }
  return <Button onClick={() => api.POST("/api/agents/{id}/login", byId(id))}>Log in</Button>;
}

function Updates({ agent: { id, name, installed, install: state }, settings }: AgentProps) {
  const last = state.checkedAt
    ? `Checked ${ago(state.checkedAt)}${state.failed ? "" : `: ${state.result}`}`
    : undefined;
  return (
    <>
      {installed && state.managed && (
        <div class="row agent-updates">
          <Switch
            label={`Update ${name} every hour`}
            checked={state.hourly}
            onChange={(on) => settings.set(`agentUpdate.${id}`, String(on))}
          />
          <span class="row-text">
            <span>Update every hour</span>
            {last && <span class="muted small">{last}</span>}
          </span>
          <Button disabled={state.running} onClick={() => install(id)}>
            {state.running ? "Updating…" : "Update now"}
          </Button>
        </div>
      )}
      {!!state.lines?.length && (
        <pre class="agent-part agent-log progress" role="log">
          {state.lines.join("\n")}
        </pre>
      )}
      {state.failed && state.managed && !state.running && (
        <div class="agent-part">
          <Trouble text={state.result ?? ""} />
        </div>
      )}
    </>
  );
}

/** One agent: its state, and all that can be done about it. */
export function AgentCard({ agent, settings }: AgentProps) {
  const { id, name, version, login, installed } = agent;
  const problem = installed || agent.install.managed ? login.problem : agent.problem;
  const run = settings.get(`agentRun.${id}`);
  const owner = agent.keys && agent.install.owner;
  return (
    <section class="card" data-agent={id} aria-label={name}>
      <Row
        lead={<AgentMark agent={id} size={36} />}
        title={
          <>
            <strong>{name}</strong> <span class="muted small">{version}</span>
          </>
        }
        detail={<span class={`agent-state ${installed && agent.loggedIn ? "ready" : ""}`}>{stateOf(agent)}</span>}
      >
        <MainAction agent={agent} />
      </Row>
      {problem && (
        <div class="agent-part">
          <Trouble tone="warn" text={problem} />
        </div>
      )}
      {login.flow && <LoginSteps agent={agent} flow={login.flow} />}
      <Updates agent={agent} settings={settings} />
      {owner && <p class="agent-part muted small">Installed by {owner}; update it there.</p>}
      {run && (
        <Row title={`How ${name} runs`} detail={RUNS[run]}>
          <select
            id={`agent-run-${id}`}
            class="agent-select"
            aria-label={`How ${name} runs`}
            value={run}
            onChange={({ currentTarget }) => attempt(() => settings.set(`agentRun.${id}`, currentTarget.value))}
          >
            <option value="auto">Auto</option>
            <option value="acp">Full session</option>
            <option value="oneshot">One-shot</option>
          </select>
        </Row>
      )}
      {installed && (
        <details class="agent-options">
          <summary class="row muted">
            <span class="grow">{agent.keys ? "Keys and flags" : "Flags"}</span>
            <Icon name="down" size={16} />
          </summary>
          <Options agent={agent} settings={settings} />
        </details>
      )}
    </section>
  );
}
