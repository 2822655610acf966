import { Composer } from "../composer/Composer";
import {
  AgentMark,
  agentName,
  Button,
  baseName,
  type Conversation,
  findAgent,
  lazy,
  Notice,
  outbox,
  type Tab,
} from "../kit";
import { ImportOffer } from "../project/ImportOffer";
import { changeTab, reopenTab } from "./actions";
import { Waiting } from "./Waiting";

// The Markdown parser is the last script to arrive, and the rest of the tab can be drawn meanwhile.
const Transcript = lazy(() => import("../transcript/Transcript"));
Transcript.preload();

function Welcome({ tab }: { tab: Tab }) {
  return (
    <div class="empty">
      <AgentMark agent={tab.agent} size={48} />
      <h2>
        What should {agentName(tab.agent)} do in {baseName(tab.dir)}?
      </h2>
      <p>{findAgent(tab.agent)?.levels[tab.level]}</p>
    </div>
  );
}

/** A tab's transcript above its message box. */
export function Chat({ tab, conversation }: { tab: Tab; conversation: Conversation }) {
  const warning = conversation.detail.value?.warning;
  const outgoing = outbox.value.filter((message) => message.tab.id === tab.id);
  const fresh = conversation.loaded.value && !conversation.items.value.length && !outgoing.length;
  return (
    <>
      <Transcript conversation={conversation} tab={tab} jumpFor={outgoing.at(-1)?.id}>
        {fresh && <Welcome tab={tab} />}
        <Waiting tab={tab} conversation={conversation} outgoing={outgoing} />
      </Transcript>
      <div class="dock">
        {fresh && <ImportOffer tab={tab} />}
        {warning && !tab.closed && (
          <Notice tone="warn">
            <div class="cluster">
              <span class="grow">{warning}</span>
              {tab.level !== "full" && <Button onClick={() => changeTab(tab, { level: "full" })}>Set Full</Button>}
            </div>
          </Notice>
        )}
        {tab.closed ? (
          <div class="cluster">
            <span class="grow muted">This tab is closed.</span>
            <Button kind="primary" onClick={() => reopenTab(tab.id)}>
              Reopen
            </Button>
          </div>
        ) : (
          <Composer tab={tab} conversation={conversation} />
        )}
      </div>
    </>
  );
}
