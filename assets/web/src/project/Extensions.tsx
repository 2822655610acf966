import {
  api,
  askText,
  Badge,
  Button,
  byId,
  Card,
  call,
  IconButton,
  Loaded,
  Menu,
  MenuItem,
  type Schema,
  Section,
  showDialog,
  useResource,
} from "../kit";
import { Catalog, changeExtension } from "./Catalog";
import { Detail, Entries, Entry, Footnotes, Notices, ScopeBadge, TOPIC, type TopicProps } from "./parts";

function Installed({ tab, extension }: TopicProps & { extension: Schema["SetupExtension"] }) {
  const { name, marketplace } = extension;
  const scope = extension.scope === "user" ? "user" : "project";
  const change = (label: string, action: "update" | "remove") => () =>
    changeExtension(tab, label, { action, name, scope, marketplace });
  return (
    <Entry
      title={name}
      badges={
        <>
          <ScopeBadge place={extension} />
          {extension.missing && <Badge tone="warn">Not downloaded</Badge>}
          {!extension.native && <Badge>By location settings</Badge>}
        </>
      }
      actions={
        <Menu title={`Actions for ${name}`}>
          <MenuItem
            icon="refresh"
            title={extension.missing ? "Download" : "Update"}
            onClick={change("Update", "update")}
          />
          <MenuItem icon="trash" title="Remove" onClick={change("Remove", "remove")} />
        </Menu>
      }
    >
      {extension.description && <p class="small">{extension.description}</p>}
      <Detail>{marketplace}</Detail>
    </Entry>
  );
}

export function Extensions({ tab }: TopicProps) {
  const list = useResource(() => call(api.GET("/api/tabs/{id}/project/extensions", byId(tab.id))), [tab.id], TOPIC);
  const of = (source: string) => ({ ...byId(tab.id), body: { source } });
  const show = (catalog: Schema["MarketCatalog"]) =>
    void showDialog((close) => <Catalog {...{ tab, catalog, close }} />);
  const browse = (source: string) =>
    call(api.POST("/api/tabs/{id}/project/marketplaces/browse", of(source))).then(show);
  const add = () =>
    askText({
      title: "Add a marketplace",
      label: "Folder, git URL or marketplace.json URL",
      action: "Add",
      save: (source) => call(api.POST("/api/tabs/{id}/project/marketplaces", of(source))).then(show),
    });
  return (
    <Loaded of={list}>
      {({ installed, marketplaces, problems, notices }) => (
        <>
          <Notices tone="warn" texts={problems} />
          <Section title="Installed extensions">
            <Entries none="None yet. Browse a marketplace to install one.">
              {installed.map((extension) => (
                <Installed key={`${extension.scope} ${extension.path}`} tab={tab} extension={extension} />
              ))}
            </Entries>
          </Section>
          <Section title="Marketplaces" actions={<Button onClick={add}>Add</Button>}>
            <Card>
              {marketplaces.map(({ name, source, added }) => (
                <Entry
                  key={source}
                  title={name}
                  actions={
                    <>
                      {added && (
                        <IconButton
                          icon="trash"
                          label={`Forget ${name}`}
                          onClick={() => api.POST("/api/tabs/{id}/project/marketplaces/remove", of(source))}
                        />
                      )}
                      <Button label={`Browse ${name}`} onClick={() => browse(source)}>
                        Browse
                      </Button>
                    </>
                  }
                >
                  <Detail>{source}</Detail>
                </Entry>
              ))}
            </Card>
          </Section>
          <Footnotes texts={notices} />
        </>
      )}
    </Loaded>
  );
}
