import { AgentMark, ago, baseName, expectTab, link, outbox, type Tab } from "../kit";
import { hasHeldMessage } from "./groups";

const requests: Record<string, string> = { approval: "Approval", question: "Question", plan: "Plan to review" };

function status(tab: Tab): [tone: string, text: string] {
  if (tab.state === "waiting") return ["warn", requests[tab.asking?.kind ?? ""] ?? "Waiting"];
  if (hasHeldMessage(tab)) return ["warn", "Message to confirm"];
  if (outbox.value.some((message) => message.waiting && message.tab.id === tab.id)) return ["", "Message waiting"];
  if (tab.state === "working") return ["working", tab.stopping ? "Stopping" : "Working"];
  if (tab.failed) return ["danger", "Failed"];
  if (tab.paused) return ["", "Queue paused"];
  return [tab.unread ? "unread" : "", ago(tab.updatedAt)];
}

export function TabRow({ tab, current }: { tab: Tab; current?: boolean }) {
  const [tone, text] = status(tab);
  return (
    <a
      class={`row tab-row ${tone}`}
      href={link("tabs", tab.id)}
      aria-current={current ? "page" : undefined}
      data-state={tab.state}
      onPointerUp={() => expectTab(tab.id)}
    >
      <AgentMark agent={tab.agent} />
      <span class="row-text">
        <span class="truncate">{tab.title || "New tab"}</span>
        <span class="muted small truncate">
          {baseName(tab.dir)} · <span class="state">{text}</span>
        </span>
      </span>
      {tone && <span class={tone === "working" ? "spinner" : "dot"} />}
    </a>
  );
}
