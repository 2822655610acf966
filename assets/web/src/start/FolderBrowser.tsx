import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api, Badge, Button, baseName, Card, call, Form, IconButton, Loaded, Row, Sheet, useResource } from "../kit";

const list = (path: string) => call(api.GET("/api/folders", { params: { query: { path } } }));

/** Picks a folder of the workstation, by browsing or by its path. Closes with the folder, or with nothing. */
export function FolderBrowser({ start = "", onClose }: { start?: string; onClose: (dir?: string) => void }) {
  const [path, setPath] = useState(start);
  const [typed, setTyped] = useState<string>();
  const listing = useResource(() => list(path), [path]);
  const shown = typed ?? listing.data?.path ?? path;
  const parent = listing.data?.parent;
  // The end of a long path is the part that matters.
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.scrollTo(field.current.scrollWidth, 0), [listing.data]);
  function open(folder: string) {
    setTyped(undefined);
    setPath(folder);
  }
  return (
    <Sheet
      title="Choose a folder"
      onClose={onClose}
      footer={
        <Button kind="primary" disabled={!shown} onClick={async () => onClose((await list(shown)).path)}>
          <span class="truncate">Use {baseName(shown)}</span>
        </Button>
      }
    >
      <Form onSubmit={async () => open((await list(shown)).path)}>
        <div class="cluster">
          <IconButton
            kind="plain"
            icon="up"
            label="Parent folder"
            disabled={!parent}
            onClick={() => parent && open(parent)}
          />
          <input
            class="grow"
            ref={field}
            aria-label="Folder path"
            autocapitalize="off"
            spellcheck={false}
            value={shown}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        </div>
      </Form>
      <div style={{ height: "42dvh", overflowY: "auto" }}>
        <Loaded of={listing}>
          {({ folders, truncated }) => (
            <Card>
              {folders.map(({ name, path, git }) => (
                <Row key={path} icon="folder" title={name} onClick={() => open(path)}>
                  {git && <Badge>git</Badge>}
                </Row>
              ))}
              {!folders.length && <p class="row muted">No folders inside this one.</p>}
              {truncated && <p class="row muted">There are more. Type the path to reach one.</p>}
            </Card>
          )}
        </Loaded>
      </div>
    </Sheet>
  );
}
