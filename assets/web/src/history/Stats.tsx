import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import {
  agentName,
  api,
  baseName,
  Card,
  call,
  compact,
  dollars,
  Empty,
  Loaded,
  type Schema,
  Section,
  Segmented,
  useResource,
} from "../kit";
import { tokens, useArchive } from "./archive";
import { DayChart, type Measure, Ranking } from "./charts";
import { type Filter, Filters } from "./Filters";

const filter = signal<Filter>({});

const parts = { input: "Input", cacheRead: "Cache read", cacheWrite: "Cache write", output: "Output" } as const;

const measures: Record<"cost" | "tokens", Measure> = {
  cost: { total: (usage) => usage.cost, format: dollars, parts: ["cost"] },
  tokens: { total: tokens, format: compact, parts: ["input", "cacheRead", "cacheWrite", "output"] },
};

function Totals({ total }: { total: Schema["Usage"] }) {
  return (
    <Card padded>
      <div class="history-totals">
        <p>
          <b>{dollars(total.cost)}</b>
          <span class="muted small">Estimated cost</span>
        </p>
        <p>
          <b>{compact(tokens(total))}</b>
          <span class="muted small">Tokens</span>
        </p>
      </div>
      <div class="history-legend small">
        {Object.entries(parts).map(([part, name]) => (
          <span key={part}>
            <i data-part={part} /> <span class="muted">{name}</span> {compact(total[part as keyof typeof parts])}
          </span>
        ))}
      </div>
    </Card>
  );
}

function Charts({ stats }: { stats: Schema["Stats"] }) {
  const [shown, setShown] = useState<keyof typeof measures>(stats.total.cost ? "cost" : "tokens");
  const measure = measures[shown];
  const options = [
    { value: "cost", label: "Cost" },
    { value: "tokens", label: "Tokens" },
  ] as const;
  return (
    <>
      <Totals total={stats.total} />
      <Segmented label="What to chart" value={shown} options={options} onChange={setShown} />
      <Section title="By day">
        <DayChart days={stats.days} measure={measure} />
      </Section>
      <Section title="By model">
        <Ranking rows={stats.models} measure={measure} />
      </Section>
      <Section title="By folder">
        <Ranking rows={stats.folders} measure={measure} nameOf={baseName} />
      </Section>
      <Section title="By agent">
        <Ranking rows={stats.agents} measure={measure} nameOf={agentName} />
      </Section>
      <p class="muted small">Costs are the agents' own estimates, not a bill. Some agents report none.</p>
    </>
  );
}

export function Stats() {
  const query = filter.value;
  const stats = useResource(() => call(api.GET("/api/history/stats", { params: { query } })), [query], "history");
  return (
    <>
      <Filters filter={filter} archive={useArchive().data} />
      <Loaded of={stats}>
        {(stats) =>
          stats.days.length ? (
            <Charts stats={stats} />
          ) : (
            <Empty icon="chart" title="No usage here">
              <p>Tokens and cost show up once a tab has run or conversations are imported.</p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
