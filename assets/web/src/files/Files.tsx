import "./files.css";
import { useEffect, useMemo } from "preact/hooks";
import { Exact } from "../diff/Exact";
import {
  addToDraft,
  api,
  Button,
  baseName,
  bytes,
  Card,
  call,
  Empty,
  IconButton,
  Loaded,
  link,
  Notice,
  navigate,
  Pane,
  Row,
  request,
  type Schema,
  saveFile,
  type TabScreenProps,
  toast,
  useResource,
} from "../kit";
import { Code } from "../markdown/Code";

type View = Schema["FileView"];

interface Props {
  tab: string;
  view: View;
}

async function content(tab: string, path: string): Promise<Blob> {
  const response = await request(`api/tabs/${encodeURIComponent(tab)}/files/content?${new URLSearchParams({ path })}`);
  return response.blob();
}

function Picture({ tab, view, blob }: Props & { blob: Blob }) {
  const source = useMemo(() => URL.createObjectURL(new Blob([blob], { type: view.type })), [tab, blob]);
  useEffect(() => () => URL.revokeObjectURL(source), [source]);
  return <img class="file-picture" src={source} alt={baseName(view.path)} />;
}

function Image({ tab, view }: Props) {
  const image = useResource(() => content(tab, view.path), [tab, view]);
  return <Loaded of={image}>{(blob) => <Picture tab={tab} view={view} blob={blob} />}</Loaded>;
}

function File({ tab, view }: Props) {
  const { path, kind, size = 0, text = "" } = view;
  const name = baseName(path);
  async function attach() {
    const params = { path: { id: tab }, query: { path } };
    addToDraft(tab, { attachments: [await call(api.POST("/api/tabs/{id}/files/attach", { params }))] });
    toast(`${name} is attached to your next message`, { label: "Write", run: () => navigate(link("tabs", tab)) });
  }
  return (
    <>
      <div class="cluster">
        <span class="grow muted small">{bytes(size)}</span>
        <IconButton icon="download" label="Download" onClick={async () => saveFile(await content(tab, path), name)} />
        <Button icon="plus" onClick={attach}>
          Attach
        </Button>
      </div>
      {view.truncated && <Notice>This is only the start of the file. Download it for the rest.</Notice>}
      {kind === "text" && <Code text={text} language={name.includes(".") ? name.split(".").at(-1) : undefined} />}
      {kind === "image" && <Image tab={tab} view={view} />}
      {kind === "binary" && <Empty icon="file" title="This is neither text nor an image" />}
    </>
  );
}

function Folder({ view, address }: { view: View; address: (name: string) => string }) {
  if (!view.entries) return <Empty icon="folder" title="This folder is empty" />;
  return (
    <>
      <Card>
        {view.entries.map(({ name, folder, size = 0 }) => (
          <Row key={name} icon={folder ? "folder" : "file"} title={<Exact text={name} />} href={address(name)}>
            {!folder && <span class="muted small">{bytes(size)}</span>}
          </Row>
        ))}
      </Card>
      {view.truncated && <Notice>Only the first {view.entries.length} entries are listed.</Notice>}
    </>
  );
}

/** Browses a tab's folder: `#/tabs/<id>/files/<path>`. */
export default function Files({ tab, rest }: TabScreenProps) {
  const path = rest.join("/");
  const params = { path: { id: tab.id }, query: { path } };
  const file = useResource(() => call(api.GET("/api/tabs/{id}/files", { params })), [tab.id, path]);
  const address = (...segments: string[]) => link("tabs", tab.id, "files", ...segments);
  return (
    <Pane key={path} wide={file.data?.kind === "text"}>
      <div class="stack">
        <nav class="crumbs" aria-label="Path">
          {[baseName(tab.dir), ...rest].map((name, depth) => (
            <a key={depth} href={address(...rest.slice(0, depth))} aria-current={depth === rest.length && "page"}>
              <Exact text={name} />
            </a>
          ))}
        </nav>
        <Loaded of={file}>
          {(view) =>
            view.kind === "folder" ? (
              <Folder view={view} address={(name) => address(...rest, name)} />
            ) : (
              <File tab={tab.id} view={view} />
            )
          }
        </Loaded>
      </div>
    </Pane>
  );
}
