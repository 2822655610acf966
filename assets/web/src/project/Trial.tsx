import { useState } from "preact/hooks";
import { api, byId, Card, call, Field, type Schema, Section, useDebounced, useResource } from "../kit";
import { TextField } from "./fields";
import { Command, Detail, Notices, type TopicProps } from "./parts";
import { ActionBadge } from "./RuleGroup";

function Verdict({ verdict }: { verdict: Schema["AllowVerdict"] }) {
  const parts = verdict.parts ?? [];
  return (
    <>
      <p class="small">
        <ActionBadge action={verdict.action} /> {verdict.reason}
      </p>
      {parts.length > 1 &&
        parts.map((part, index) => (
          <div key={index} class="project-part">
            <ActionBadge action={part.action} /> <Command text={part.subject} />
            <Detail>{part.reason}</Detail>
          </div>
        ))}
    </>
  );
}

/** Shows which rule decides, as the user types. Nothing is run. */
export function Trial({ tab, list }: TopicProps & { list: Schema["Allowlist"] }) {
  const [group, setGroup] = useState("executables");
  const [text, setText] = useState("");
  const subject = useDebounced(text).trim();
  const verdict = useResource(
    async () =>
      subject
        ? call(api.POST("/api/tabs/{id}/project/allowlist/check", { ...byId(tab.id), body: { group, subject } }))
        : null,
    [tab.id, group, subject, list.version],
  );
  return (
    <Section title="See which rule decides">
      <Card padded>
        <Field label="Kind of action">
          <select value={group} onChange={(event) => setGroup(event.currentTarget.value)}>
            {list.groups.map(({ name, covers }) => (
              <option key={name} value={name}>
                {covers}
              </option>
            ))}
          </select>
        </Field>
        <TextField
          label="Command, path or tool"
          placeholder="Nothing is run"
          rows={2}
          value={text}
          onChange={setText}
        />
        {subject && (
          <div class="stack" role="status">
            {verdict.data && <Verdict verdict={verdict.data} />}
            {verdict.error && <Notices tone="warn" texts={[verdict.error]} />}
          </div>
        )}
      </Card>
    </Section>
  );
}
