import { useState } from "preact/hooks";
import { Button, Card, type Schema } from "../kit";

type Usage = Schema["Usage"];
type StatsRow = Schema["StatsRow"];

/** What a chart draws of each usage. */
export interface Measure {
  total: (usage: Usage) => number;
  format: (amount: number) => string;
  parts: (keyof Usage)[];
}

const DAY_MS = 86_400_000;
/** A chart has at least a fortnight, so that one day is no wall, and at most two years. */
const FEWEST_DAYS = 14;
const MOST_DAYS = 730;
const RANKED = 8;

function Bar({ usage, measure, most }: { usage: Usage; measure: Measure; most: number }) {
  return (
    <span class="history-bar" style={{ "--share": `${(100 * measure.total(usage)) / (most || 1)}%` }}>
      {measure.parts.map((part) => (
        <i key={part} data-part={part} style={{ flexGrow: (100 * usage[part]) / (measure.total(usage) || 1) }} />
      ))}
    </span>
  );
}

/** Dates are the workstation's, so they are handled as UTC to keep the browser's zone out of it. */
function dayLabel(day: string): string {
  return new Date(day).toLocaleDateString(undefined, { dateStyle: "medium", timeZone: "UTC" });
}

function everyDay(first: string, last: string): string[] {
  const end = Date.parse(last);
  const count = Math.min(MOST_DAYS, Math.max(FEWEST_DAYS, 1 + (end - Date.parse(first)) / DAY_MS));
  return Array.from({ length: count }, (_, i) => new Date(end - (count - 1 - i) * DAY_MS).toISOString().slice(0, 10));
}

/** A column for each day. Pointing at one, or the arrow keys, reads it out above. */
export function DayChart({ days, measure }: { days: StatsRow[]; measure: Measure }) {
  const all = everyDay(days[0]?.name ?? "", days.at(-1)?.name ?? "");
  const [picked, setPicked] = useState(all.length - 1);
  const usageOf = new Map(days.map(({ name, usage }) => [name, usage]));
  const most = Math.max(...days.map(({ usage }) => measure.total(usage)));
  const day = all[picked] ?? "";
  const usage = usageOf.get(day);
  const amount = measure.format(usage ? measure.total(usage) : 0);
  return (
    <Card padded>
      <p class="cluster small">
        <span class="grow">
          <b>{amount}</b> on {dayLabel(day)}
        </span>
        <span class="muted">Peak {measure.format(most)}</span>
      </p>
      <div class="history-days">
        {all.map((name, index) => {
          const usage = usageOf.get(name);
          return (
            <span key={name} class={index === picked ? "picked" : ""}>
              {usage && <Bar usage={usage} measure={measure} most={most} />}
            </span>
          );
        })}
        <input
          type="range"
          aria-label="Day"
          aria-valuetext={`${dayLabel(day)}: ${amount}`}
          max={all.length - 1}
          value={picked}
          onInput={(event) => setPicked(event.currentTarget.valueAsNumber)}
          onPointerMove={({ offsetX, currentTarget }) =>
            setPicked(
              Math.max(0, Math.min(all.length - 1, Math.floor((all.length * offsetX) / currentTarget.clientWidth))),
            )
          }
        />
      </div>
      <p class="cluster muted small">
        <span class="grow">{dayLabel(all[0] ?? "")}</span>
        {dayLabel(all.at(-1) ?? "")}
      </p>
    </Card>
  );
}

interface RankingProps {
  rows: StatsRow[];
  measure: Measure;
  nameOf?: (name: string) => string;
}

/** A bar for each row, the largest first. */
export function Ranking({ rows, measure, nameOf = (name) => name }: RankingProps) {
  const [all, setAll] = useState(false);
  const ranked = rows.toSorted((a, b) => measure.total(b.usage) - measure.total(a.usage));
  const most = ranked[0] ? measure.total(ranked[0].usage) : 0;
  return (
    <Card padded>
      {ranked.slice(0, all ? undefined : RANKED).map(({ name, maker, usage }) => (
        <div key={name} class="history-rank" title={name}>
          <span class="truncate">
            {nameOf(name)} <span class="muted small">{maker}</span>
          </span>
          <span class="small">{measure.format(measure.total(usage))}</span>
          <Bar usage={usage} measure={measure} most={most} />
        </div>
      ))}
      {!all && ranked.length > RANKED && (
        <Button kind="ghost" onClick={() => setAll(true)}>
          Show all {ranked.length}
        </Button>
      )}
    </Card>
  );
}
