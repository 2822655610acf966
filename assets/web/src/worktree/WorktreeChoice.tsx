import { api, Card, call, Field, Row, type Schema, Section, Switch, useResource } from "../kit";

type Setup = Schema["WorktreeSetup"];

interface Props {
  dir: string;
  /** Undefined for a tab that works in the folder itself. */
  value?: Setup;
  onChange: (setup?: Setup) => void;
}

/** Offers a new tab a worktree of its own. A folder outside git has no such offer. */
export function WorktreeChoice({ dir, value, onChange }: Props) {
  const { data: offer } = useResource(
    () => call(api.GET("/api/folders/worktree", { params: { query: { dir } } })),
    [dir],
  );
  if (!offer) return null;
  const copy = value?.copy ?? [];
  const change = (part: Setup) => onChange({ ...value, ...part });
  const toggle = (on: boolean) => onChange(on ? { copy: offer.copy ?? [], command: offer.command ?? "" } : undefined);
  return (
    <Section title="Worktree">
      <Card>
        <Row icon="branch" title="Its own worktree" detail="A separate checkout and branch, to merge or discard later">
          <Switch label="Its own worktree" checked={!!value} onChange={toggle} />
        </Row>
        {value &&
          offer.ignored?.map((name) => (
            <Row key={name} icon="file" title={`Copy ${name}`}>
              <Switch
                label={`Copy ${name}`}
                checked={copy.includes(name)}
                onChange={(on) => change({ copy: on ? [...copy, name] : copy.filter((other) => other !== name) })}
              />
            </Row>
          ))}
      </Card>
      {value && (
        <Card padded>
          <Field label="Branch">
            <input
              placeholder="Made up if left empty"
              autocapitalize="off"
              value={value.branch}
              onInput={(event) => change({ branch: event.currentTarget.value })}
            />
          </Field>
          <Field label="Set-up command" hint="Runs in the new worktree before the first message.">
            <input
              placeholder="npm ci"
              autocapitalize="off"
              spellcheck={false}
              value={value.command}
              onInput={(event) => change({ command: event.currentTarget.value })}
            />
          </Field>
        </Card>
      )}
    </Section>
  );
}
