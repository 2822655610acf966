import { useState } from "preact/hooks";
import { Exact } from "../diff/Exact";
import { api, Button, Card, call, Empty, Loaded, link, type Schema, Screen, useResource } from "../kit";
import { moment } from "../ui/time";
import "./reach.css";

const ENTRIES_PER_PAGE = 100;

function Entry({ entry }: { entry: Schema["AuditEntry"] }) {
  return (
    <div class="row">
      <span class="row-text">
        <b class="audit-action">{entry.action}</b>
        <span class="audit-detail">
          <Exact text={entry.detail} />
        </span>
        <span class="muted small">
          {entry.device} · {moment(entry.at)}
        </span>
      </span>
    </div>
  );
}

export default function Audit() {
  const [before, setBefore] = useState(0);
  const page = useResource(() => call(api.GET("/api/audit", { params: { query: { before } } })), [before], "audit");
  const oldest = page.data?.[ENTRIES_PER_PAGE - 1];
  return (
    <Screen title="Audit list" back={link("devices")}>
      {before > 0 && <Button onClick={() => setBefore(0)}>Newest</Button>}
      <Loaded of={page}>
        {(entries) =>
          entries.length ? (
            <Card>
              {entries.map((entry) => (
                <Entry key={entry.id} entry={entry} />
              ))}
            </Card>
          ) : (
            <Empty icon="shield" title="Nothing here" />
          )
        }
      </Loaded>
      {oldest && <Button onClick={() => setBefore(oldest.id)}>Older</Button>}
    </Screen>
  );
}
