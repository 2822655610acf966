import { useState } from "preact/hooks";
import { api, Badge, Button, byId, call, Field, Loaded, type Schema, Section, showDialog, useResource } from "../kit";
import { EditSheet } from "./EditSheet";
import { type Scope, ScopeChoice, TextField } from "./fields";
import { Detail, Entries, Entry, Footnotes, Notices, ScopeBadge, TOPIC, type TopicProps } from "./parts";
import { OpenButton } from "./TextEditor";

type Kind = Schema["LibraryEntry"]["kind"];
type FormProps = TopicProps & { close: () => void };

const kinds: [Kind, string][] = [
  ["skill", "Skills"],
  ["agent", "Agents"],
  ["command", "Commands"],
];

function EntryForm({ tab, kind, close }: FormProps & { kind: Kind }) {
  const [scope, setScope] = useState<Scope>("project");
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [body, setBody] = useState("");
  const send = (confirm?: string) =>
    api.POST("/api/tabs/{id}/project/library", {
      ...byId(tab.id),
      body: { kind, scope, name, description, body, confirm },
    });
  return (
    <EditSheet title={`New ${kind}`} send={send} close={close}>
      <TextField required label="Name" placeholder="code-review" value={name} onChange={setName} />
      <ScopeChoice value={scope} onChange={setScope} />
      <Field label="Description" hint="What it does, and when to use it.">
        <input required value={description} onInput={(event) => setDescription(event.currentTarget.value)} />
      </Field>
      <TextField label="Instructions" rows={7} value={body} onChange={setBody} />
    </EditSheet>
  );
}

function FolderForm({ tab, close }: FormProps) {
  const [scope, setScope] = useState<Scope>("project");
  const [path, setPath] = useState("");
  const send = (confirm?: string) =>
    api.POST("/api/tabs/{id}/project/library/folders", { ...byId(tab.id), body: { scope, path, confirm } });
  return (
    <EditSheet title="Add a folder of skills" send={send} close={close}>
      <TextField required label="Folder" placeholder=".claude/skills" value={path} onChange={setPath} />
      <ScopeChoice value={scope} onChange={setScope} />
    </EditSheet>
  );
}

function LibraryEntry({ tab, entry }: TopicProps & { entry: Schema["LibraryEntry"] }) {
  return (
    <Entry
      title={entry.kind === "command" ? `/${entry.name}` : entry.name}
      warnings={entry.reason ? [entry.reason] : undefined}
      actions={<OpenButton tab={tab} place={entry} />}
      badges={
        <>
          <ScopeBadge place={entry} />
          {entry.broken ? <Badge tone="danger">Broken</Badge> : !entry.active && <Badge tone="warn">Not loaded</Badge>}
        </>
      }
    >
      {entry.description && <p class="small">{entry.description}</p>}
      <Detail>{entry.label}</Detail>
    </Entry>
  );
}

export function Library({ tab }: TopicProps) {
  const list = useResource(() => call(api.GET("/api/tabs/{id}/project/library", byId(tab.id))), [tab.id], TOPIC);
  const create = (kind: Kind) => void showDialog((close) => <EntryForm {...{ tab, kind, close }} />);
  const addFolder = () => void showDialog((close) => <FolderForm {...{ tab, close }} />);
  return (
    <Loaded of={list}>
      {({ entries, problems, notices }) => (
        <>
          <Notices tone="warn" texts={problems} />
          {kinds.map(([kind, title]) => (
            <Section
              key={kind}
              title={title}
              actions={
                <>
                  {kind === "skill" && <Button onClick={addFolder}>Add folder</Button>}
                  <Button label={`New ${kind}`} onClick={() => create(kind)}>
                    New
                  </Button>
                </>
              }
            >
              <Entries none={`There are no ${kind}s here.`}>
                {entries
                  .filter((entry) => entry.kind === kind)
                  .map((entry) => (
                    <LibraryEntry key={entry.path} tab={tab} entry={entry} />
                  ))}
              </Entries>
            </Section>
          ))}
          <Footnotes texts={notices} />
        </>
      )}
    </Loaded>
  );
}
