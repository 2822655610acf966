import { Fragment } from "preact";
import { useState } from "preact/hooks";
import {
  AgentMark,
  agentName,
  allAgents,
  type Conversation,
  capital,
  findAgent,
  Icon,
  type IconName,
  Menu,
  MenuItem,
  Row,
  type Schema,
  Segmented,
  Spinner,
  type Tab,
} from "../kit";
import { ensureTrust } from "../start/trust";
import { changeTab, warmTab } from "../tab/actions";
import { missing } from "../tab/offer";

interface Props {
  tab: Tab;
  conversation: Conversation;
}

export function AgentPick({ tab }: { tab: Tab }) {
  async function choose(agent: string) {
    if (agent !== tab.agent && (await ensureTrust(tab.dir, agent))) await changeTab(tab, { agent });
  }
  const trigger = (
    <>
      <AgentMark agent={tab.agent} size={20} />
      <span class="agent-name">{agentName(tab.agent)}</span>
    </>
  );
  return (
    <Menu id="agentpick" class="button ghost pick" title="Agent" trigger={trigger}>
      {allAgents.value.map(({ id, name, installed }) => (
        <MenuItem
          key={id}
          lead={<AgentMark agent={id} size={24} />}
          title={name}
          checked={id === tab.agent}
          off={installed ? undefined : "Not installed"}
          onClick={() => choose(id)}
        />
      ))}
      <hr />
      <MenuItem icon="cog" title="Install and log in…" href="#/agents" />
    </Menu>
  );
}

export function ModelPick({ tab, conversation }: Props) {
  const [changing, setChanging] = useState(false);
  const offer = conversation.detail.value?.offer;
  const models = offer?.models ?? [];
  const current = models.find(({ id }) => id === (tab.model || offer?.model));
  const effort = tab.effort || offer?.effort || "";
  async function change(to: Schema["TabChange"]) {
    setChanging(true);
    await changeTab(tab, to).finally(() => setChanging(false));
  }
  const trigger = (
    <>
      <span class="truncate">
        {current?.name ?? (tab.model || "Model")}
        {effort && <span class="effort"> · {effort}</span>}
      </span>
      {changing ? <Spinner /> : <Icon name="down" size={14} />}
    </>
  );
  return (
    <Menu id="modelpick" class="button ghost pick" title="Model" trigger={trigger} onOpen={() => warmTab(tab)}>
      {!!current?.efforts?.length && (
        <div class="efforts">
          <h3>Effort</h3>
          <Segmented
            label="Effort"
            value={effort}
            options={current.efforts.map((value) => ({ value, label: capital(value) }))}
            onChange={(effort) => change({ effort })}
          />
        </div>
      )}
      {[...new Set(models.map(({ group }) => group))].map((group) => (
        <Fragment key={group}>
          <h3>{group || "Models"}</h3>
          {models
            .filter((model) => model.group === group)
            .map(({ id, name }) => (
              <MenuItem key={id} title={name} checked={id === current?.id} onClick={() => change({ model: id })} />
            ))}
        </Fragment>
      ))}
      {!models.length && <Row title="Default model" detail={`${agentName(tab.agent)} has listed no models so far.`} />}
    </Menu>
  );
}

const levelIcons: Record<Tab["level"], IconName> = { ask: "shield", auto: "spark", full: "bolt" };

export function LevelPick({ tab, conversation }: Props) {
  const trigger = (
    <>
      <Icon name={tab.plan ? "list" : levelIcons[tab.level]} size={16} />
      {tab.plan ? `Plan · ${capital(tab.level)}` : capital(tab.level)}
    </>
  );
  return (
    <Menu
      id="levelpick"
      class={`button ghost pick ${tab.plan ? "plan" : tab.level}`}
      title="Level"
      trigger={trigger}
      onOpen={() => warmTab(tab)}
    >
      {(["ask", "auto", "full"] as const).map((level) => (
        <MenuItem
          key={level}
          icon={levelIcons[level]}
          title={capital(level)}
          detail={findAgent(tab.agent)?.levels[level]}
          checked={level === tab.level}
          onClick={() => changeTab(tab, { level })}
        />
      ))}
      <hr />
      <MenuItem
        icon="list"
        title="Plan first"
        detail="No edits until you approve a plan. Commands ask, at any level."
        checked={tab.plan}
        off={tab.plan ? undefined : missing(conversation, "plan")}
        onClick={() => changeTab(tab, { plan: !tab.plan })}
      />
    </Menu>
  );
}
