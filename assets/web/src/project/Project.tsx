import { agentName, link, Notice, Pane, type TabScreenProps } from "../kit";
import { Allowlist } from "./Allowlist";
import { Extensions } from "./Extensions";
import { Guidelines } from "./Guidelines";
import { Hooks } from "./Hooks";
import { Library } from "./Library";
import { Servers } from "./Servers";

const topics = [
  { path: "guidelines", title: "Guidelines", View: Guidelines },
  { path: "mcp", title: "MCP", View: Servers },
  { path: "allowlist", title: "Allowlist", View: Allowlist },
  { path: "skills", title: "Skills", View: Library },
  { path: "extensions", title: "Extensions", View: Extensions },
  { path: "hooks", title: "Hooks", View: Hooks },
] as const;

/** What Junie loads in a tab's folder, one topic at a time. */
export default function Project({ tab, rest }: TabScreenProps) {
  const open = topics.find((topic) => topic.path === rest[0]) ?? topics[0];
  return (
    <Pane>
      <nav class="project-topics" aria-label="Junie's set-up">
        {topics.map((topic) => (
          <a
            key={topic.path}
            href={link("tabs", tab.id, "project", topic.path)}
            aria-current={topic === open ? "page" : undefined}
          >
            {topic.title}
          </a>
        ))}
      </nav>
      {tab.agent !== "junie" && (
        <Notice>This is Junie's set-up for the folder. {agentName(tab.agent)} has its own.</Notice>
      )}
      <open.View tab={tab} />
    </Pane>
  );
}
