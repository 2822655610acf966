import {
  api,
  Badge,
  Button,
  byId,
  call,
  Loaded,
  Loading,
  Menu,
  MenuItem,
  plural,
  type Schema,
  Section,
  Sheet,
  Switch,
  showDialog,
  type Tab,
  useResource,
} from "../kit";
import { ensureTrust } from "../start/trust";
import { Command, Detail, Entries, Entry, Footnotes, Notices, ScopeBadge, TOPIC, type TopicProps } from "./parts";
import { review } from "./review";
import { ServerForm } from "./ServerForm";

type Server = Schema["SetupServer"];

async function test(tab: Tab, { name, path }: Server) {
  if (!(await ensureTrust(tab.dir, "junie"))) return;
  const reply = call(api.POST("/api/tabs/{id}/project/servers/test", { ...byId(tab.id), body: { name, where: path } }));
  showDialog((close) => (
    <Sheet title={`Test of ${name}`} onClose={close}>
      <TestResult reply={reply} />
    </Sheet>
  ));
}

function TestResult({ reply }: { reply: Promise<Schema["ServerTest"]> }) {
  const { data, error } = useResource(() => reply, [reply]);
  if (error) return <Notices tone="danger" texts={[error]} />;
  if (!data) return <Loading />;
  return (
    <>
      <Notices
        tone="ok"
        texts={[`${data.server || "It"} answered, and offers ${plural(data.tools.length, "tool")}.`]}
      />
      {data.tools.map((tool) => (
        <div key={tool.name}>
          <Command text={tool.name} />
          <Detail>{tool.description}</Detail>
        </div>
      ))}
    </>
  );
}

function ServerEntry({ tab, server }: TopicProps & { server: Server }) {
  const { name, path: where, enabled } = server;
  const change = (label: string, action: Schema["ServerEdit"]["action"]) =>
    review(label, (confirm) =>
      api.POST("/api/tabs/{id}/project/servers", { ...byId(tab.id), body: { action, name, where, confirm } }),
    );
  const bundled = server.scope === "extension" ? "It belongs to an extension" : undefined;
  return (
    <Entry
      title={name}
      warnings={server.warnings}
      badges={
        <>
          <ScopeBadge place={server} />
          {server.duplicate && <Badge tone="warn">Duplicate</Badge>}
        </>
      }
      actions={
        <>
          <Switch
            label={`${name} is on`}
            checked={enabled}
            onChange={(on) => (on ? change("Enable", "enable") : change("Disable", "disable"))}
          />
          <Menu title={`Actions for ${name}`}>
            <MenuItem
              icon="bolt"
              title="Test"
              off={enabled ? undefined : "It is off"}
              onClick={() => test(tab, server)}
            />
            <MenuItem
              icon="edit"
              title="Edit"
              off={bundled}
              onClick={() => showDialog((close) => <ServerForm tab={tab} server={server} close={close} />)}
            />
            <MenuItem icon="trash" title="Remove" off={bundled} onClick={() => change("Remove", "remove")} />
          </Menu>
        </>
      }
    >
      <Command text={server.runs} />
      <Detail>{server.label}</Detail>
    </Entry>
  );
}

export function Servers({ tab }: TopicProps) {
  const list = useResource(() => call(api.GET("/api/tabs/{id}/project/servers", byId(tab.id))), [tab.id], TOPIC);
  const add = () => void showDialog((close) => <ServerForm tab={tab} close={close} />);
  return (
    <Loaded of={list}>
      {({ servers, problems, notices }) => (
        <>
          <Notices tone="warn" texts={problems} />
          <Section title="Junie's MCP servers" actions={<Button onClick={add}>Add</Button>}>
            <Entries none="There are no MCP servers here.">
              {servers.map((server) => (
                <ServerEntry key={`${server.path} ${server.name} ${server.enabled}`} tab={tab} server={server} />
              ))}
            </Entries>
          </Section>
          <Footnotes texts={notices} />
        </>
      )}
    </Loaded>
  );
}
