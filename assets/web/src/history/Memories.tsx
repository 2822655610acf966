import { useState } from "preact/hooks";
import { DiffView, relativePath } from "../diff/DiffView";
import {
  ago,
  api,
  Badge,
  Button,
  baseName,
  Card,
  CopyButton,
  call,
  Empty,
  Field,
  Loaded,
  Notice,
  plural,
  Row,
  type Schema,
  Section,
  Segmented,
  Sheet,
  showDialog,
  toast,
  useResource,
} from "../kit";
import { moment } from "../ui/time";

type MemoryFile = Schema["MemoryFile"];

const kinds = { guidelines: "Guidelines", agent: "Agent", command: "Command", memory: "Memory" };

const views = [
  { value: "changes", label: "Changes" },
  { value: "text", label: "Whole text" },
] as const;

function Versions({ file: { path, versions }, onClose }: { file: MemoryFile; onClose: () => void }) {
  const [version, setVersion] = useState(versions[0]?.id ?? 0);
  const [view, setView] = useState<"changes" | "text">(versions.length > 1 ? "changes" : "text");
  const saved = useResource(
    () => call(api.GET("/api/history/memories/{version}", { params: { path: { version } } })),
    [version],
  );
  return (
    <Sheet class="wide" title={baseName(path)} onClose={onClose}>
      <Field label="Version" hint={<span class="history-path">{path}</span>}>
        <select value={version} onChange={(event) => setVersion(Number(event.currentTarget.value))}>
          {versions.map(({ id, at, gone }, index) => (
            <option key={id} value={id}>
              {versions.length - index}. {moment(at)}
              {gone && ", deleted"}
            </option>
          ))}
        </select>
      </Field>
      <div class="cluster">
        <div class="grow">
          <Segmented label="View" value={view} options={views} onChange={setView} />
        </div>
        {saved.data && <CopyButton text={saved.data.text} label="Copy this version" />}
      </div>
      <Loaded of={saved}>
        {({ diff, text }) =>
          view === "changes" ? (
            <DiffView diff={diff} />
          ) : (
            <pre class="history-text mono small">{text || "This version is empty."}</pre>
          )
        }
      </Loaded>
    </Sheet>
  );
}

function FileRow({ file }: { file: MemoryFile }) {
  const { path, project, kind, versions } = file;
  const latest = versions[0];
  return (
    <Row
      icon="file"
      title={project ? relativePath(path, project) : baseName(path)}
      detail={`${kinds[kind]} · ${plural(versions.length, "version")} · ${ago(latest?.at ?? 0)}`}
      onClick={() => showDialog((close) => <Versions file={file} onClose={close} />)}
    >
      {latest?.gone && <Badge tone="warn">Deleted</Badge>}
    </Row>
  );
}

export function Memories() {
  const files = useResource(() => call(api.GET("/api/history/memories")), []);
  const [problems, setProblems] = useState<string[]>([]);
  async function backUp() {
    const { saved, unchanged, problems } = await call(api.POST("/api/history/memories"));
    setProblems(problems);
    files.reload();
    const nothing = unchanged ? "Nothing has changed since the last backup" : "Found no files to back up";
    toast(saved.length ? `Saved ${plural(saved.length, "new version")}` : nothing);
  }
  const button = (
    <Button kind="primary" onClick={backUp}>
      Back up now
    </Button>
  );
  const about = "Guidelines, agents, commands and Junie's memory files, for you and for each known project.";
  return (
    <>
      {problems.map((problem) => (
        <Notice key={problem} tone="warn">
          {problem}
        </Notice>
      ))}
      <Loaded of={files}>
        {(all) =>
          all.length === 0 ? (
            <Empty icon="file" title="No backups yet">
              <p>{about}</p>
              {button}
            </Empty>
          ) : (
            <>
              <div class="cluster">
                <p class="grow muted small">{about}</p>
                {button}
              </div>
              {[...new Set(all.map(({ project }) => project))].map((project) => (
                <Section key={project} title={project ? baseName(project) : "For every project"}>
                  <Card>{all.map((file) => file.project === project && <FileRow key={file.path} file={file} />)}</Card>
                </Section>
              ))}
            </>
          )
        }
      </Loaded>
    </>
  );
}
