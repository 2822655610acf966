import { api, Badge, byId, Card, call, Loaded, type Schema, Section, type Tone, useResource } from "../kit";
import { Command, Detail, Entries, Entry, Footnotes, Notices, TOPIC, type TopicProps } from "./parts";

type Support = Schema["Support"];

const hosts = [
  ["terminal", "Terminal"],
  ["oneShot", "One-shot"],
  ["acp", "ACP"],
  ["ide", "IDE"],
] as const;

const levels: Record<Support["acp"], [string, Tone]> = {
  supported: ["yes", "ok"],
  partial: ["some builds", "warn"],
  unsupported: ["no", "neutral"],
  unknown: ["unknown", "neutral"],
};

function Where({ support }: { support: Support }) {
  return (
    <div class="cluster project-where">
      {hosts
        .filter(([host]) => support[host] !== "unknown")
        .map(([host, name]) => {
          const [word, tone] = levels[support[host]];
          return (
            <Badge key={host} tone={tone}>
              {name}: {word}
            </Badge>
          );
        })}
    </div>
  );
}

function Hook({ hook }: { hook: Schema["SetupHook"] }) {
  const limits = [hook.matcher && `Matches ${hook.matcher}`, hook.timeout && `${hook.timeout} s at most`];
  return (
    <Entry title={hook.event} badges={hook.skipped && <Badge tone="warn">Skipped</Badge>} warnings={hook.warnings}>
      <Command text={hook.command} />
      <Detail>{limits.filter(Boolean).join(" · ")}</Detail>
      {hook.skipped ? <Detail>{hook.skipped}</Detail> : <Where support={hook.fires} />}
    </Entry>
  );
}

function Capabilities() {
  const table = useResource(() => call(api.GET("/api/junie/capabilities")), []);
  return (
    <details class="project-more">
      <summary>What works in which way of running Junie</summary>
      <Card>
        {table.data?.map((row) => (
          <Entry key={row.feature} title={row.feature}>
            <Where support={row} />
            <Detail>{`${row.note ?? ""} Source: ${row.source}, ${row.readAt}.`}</Detail>
          </Entry>
        ))}
      </Card>
    </details>
  );
}

export function Hooks({ tab }: TopicProps) {
  const list = useResource(() => call(api.GET("/api/tabs/{id}/project/hooks", byId(tab.id))), [tab.id], TOPIC);
  return (
    <Loaded of={list}>
      {({ hooks, problems, notices }) => (
        <>
          <Notices tone="warn" texts={problems} />
          <Footnotes texts={notices} />
          {(hooks.length ? [...new Set(hooks.map((hook) => hook.label))] : ["Junie's hooks"]).map((source) => (
            <Section key={source} title={source}>
              <Entries none="There are no hooks here.">
                {hooks
                  .filter((hook) => hook.label === source)
                  .map((hook, index) => (
                    <Hook key={index} hook={hook} />
                  ))}
              </Entries>
            </Section>
          ))}
          <Capabilities />
        </>
      )}
    </Loaded>
  );
}
