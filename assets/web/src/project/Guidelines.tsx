import {
  api,
  Badge,
  Button,
  byId,
  Card,
  call,
  Loaded,
  Menu,
  MenuItem,
  type Schema,
  Section,
  useResource,
} from "../kit";
import { Detail, Entries, Entry, Notices, ScopeBadge, TOPIC, type TopicProps } from "./parts";
import { importGuidelines } from "./review";
import { OpenButton, openText } from "./TextEditor";

function State({ file }: { file: Schema["Guideline"] }) {
  if (file.uncertain) return <Badge tone="warn">{file.active ? "Maybe active" : "Maybe hidden"}</Badge>;
  return file.active ? <Badge tone="ok">Active</Badge> : <Badge tone="warn">Hidden</Badge>;
}

export function Guidelines({ tab }: TopicProps) {
  const list = useResource(() => call(api.GET("/api/tabs/{id}/project/guidelines", byId(tab.id))), [tab.id], TOPIC);
  return (
    <Loaded of={list}>
      {({ files, combined, creatable, importable, problems }) => (
        <>
          <Notices tone="warn" texts={problems} />
          <Section
            title="Junie's guideline files"
            actions={
              creatable && (
                <Menu title="Create a guideline file" class="button plain" trigger="Create">
                  {creatable.map((place) => (
                    <MenuItem
                      key={place.path}
                      title={place.label}
                      detail={place.scope === "user" ? "For all your projects" : "For this project"}
                      onClick={() => openText(tab, place)}
                    />
                  ))}
                </Menu>
              )
            }
          >
            <Entries none="Junie has no guidelines here.">
              {files.map((file) => (
                <Entry
                  key={file.path}
                  title={file.label}
                  badges={
                    <>
                      <State file={file} />
                      {file.scope !== "project" && <ScopeBadge place={file} />}
                    </>
                  }
                  actions={<OpenButton tab={tab} place={file} />}
                >
                  <Detail>{file.reason}</Detail>
                </Entry>
              ))}
            </Entries>
          </Section>
          {importable && (
            <Section title="Instructions that Junie does not read">
              <Card>
                {importable.map(({ path, label }) => (
                  <Entry
                    key={path}
                    title={label}
                    actions={<Button onClick={() => importGuidelines(tab, [path])}>Import</Button>}
                  />
                ))}
              </Card>
            </Section>
          )}
          {combined && (
            <Section title="Combined text">
              <Card padded>
                <pre class="project-wrap">{combined}</pre>
              </Card>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
