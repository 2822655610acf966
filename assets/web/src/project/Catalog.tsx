import { useState } from "preact/hooks";
import { api, Badge, Button, byId, type Schema, Sheet, type Tab } from "../kit";
import { type Scope, ScopeChoice } from "./fields";
import { Detail, Entries, Entry, type TopicProps } from "./parts";
import { review } from "./review";

export function changeExtension(tab: Tab, label: string, edit: Schema["ExtensionEdit"]) {
  return review(label, (confirm) =>
    api.POST("/api/tabs/{id}/project/extensions", { ...byId(tab.id), body: { ...edit, confirm } }),
  );
}

/** What a marketplace offers. Install first shows what an extension brings. */
export function Catalog({ tab, catalog, close }: TopicProps & { catalog: Schema["MarketCatalog"]; close: () => void }) {
  const [scope, setScope] = useState<Scope>("project");
  const [search, setSearch] = useState("");
  const offers = catalog.offers.filter(({ name, description = "" }) =>
    `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  async function install(name: string) {
    if (await changeExtension(tab, "Install", { action: "install", name, scope, marketplace: catalog.source })) close();
  }
  return (
    <Sheet class="wide" title={catalog.name} onClose={close}>
      <ScopeChoice value={scope} onChange={setScope} />
      <input
        type="search"
        aria-label="Search"
        placeholder="Search"
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <div>
        <Entries none="No extension matches.">
          {offers.map(({ name, version, description }) => (
            <Entry
              key={name}
              title={name}
              badges={version && <Badge>{version}</Badge>}
              actions={
                <Button label={`Install ${name}`} onClick={() => install(name)}>
                  Install
                </Button>
              }
            >
              <Detail>{description}</Detail>
            </Entry>
          ))}
        </Entries>
      </div>
    </Sheet>
  );
}
