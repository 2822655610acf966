import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import {
  AgentMark,
  ago,
  api,
  Button,
  baseName,
  Card,
  call,
  dollars,
  Empty,
  Gradually,
  Loaded,
  plural,
  Row,
  type Schema,
  useDebounced,
  useResource,
} from "../kit";
import { pastLink, sourceLabel, useArchive } from "./archive";
import { type Choice, type Filter, Filters, Picker } from "./Filters";
import { ImportOffer, ImportProgress } from "./Imports";

const PAGE = 30;
/** With their snippets, this many results fill a screen. */
const FIRST_HITS = 6;

type Sort = "newest" | "oldest" | "cost" | "title";

const sorts: Choice<Sort>[] = [
  { value: "newest", label: "Newest first" },
  { value: "oldest", label: "Oldest first" },
  { value: "cost", label: "Highest cost" },
  { value: "title", label: "By title" },
];

// These outlive the screen, so that Back from a conversation finds the search as it was.
const typed = signal("");
const filter = signal<Filter>({});
const sort = signal<Sort>();

const speakers: Record<string, string> = { user: "You", reply: "Reply", thought: "Thought", tool: "Tool" };

function Hit({ id, hit: { seq, kind, snippet } }: { id: string; hit: Schema["Hit"] }) {
  return (
    <a class="history-hit small" href={pastLink(id, seq)}>
      <span class="muted">{speakers[kind] ?? kind}</span>
      <span dir="auto">
        {snippet.map(({ text, match }, index) => (match ? <mark key={index}>{text}</mark> : text))}
      </span>
    </a>
  );
}

function Found({ found }: { found: Schema["Archived"] }) {
  const { id, agent, title, dir, updatedAt, usage, hits = [], matches = 0 } = found;
  const facts = [sourceLabel(found), baseName(dir), ago(updatedAt), usage.cost > 0 && `≈${dollars(usage.cost)}`];
  return (
    <div class="history-found">
      <Row
        lead={<AgentMark agent={agent} />}
        title={title || "Untitled"}
        detail={facts.filter(Boolean).join(" · ")}
        href={pastLink(id, hits[0]?.seq)}
      />
      {hits.map((hit) => (
        <Hit key={hit.item} id={id} hit={hit} />
      ))}
      {matches > hits.length && (
        <p class="history-more muted small">and {plural(matches - hits.length, "more message")}</p>
      )}
    </div>
  );
}

interface PageProps {
  query: Filter & { q: string; sort?: Sort };
  offset: number;
  /** Whether an empty first page should say so. */
  explainEmpty?: boolean;
}

/** One page of results, and a button that becomes the next. */
function Page({ query, offset, explainEmpty }: PageProps) {
  const [more, setMore] = useState(false);
  const params = { query: { ...query, offset, limit: PAGE + 1 } };
  const list = useResource(() => call(api.GET("/api/history/conversations", { params })), [], "history");
  return (
    <Loaded of={list}>
      {(page) => {
        if (page.length === 0) {
          return (
            explainEmpty && (
              <Empty icon="search" title="Nothing matches">
                <p>One message must hold every word. Try fewer words, or wider filters.</p>
              </Empty>
            )
          );
        }
        return (
          <>
            <Card>
              <Gradually first={query.q ? FIRST_HITS : undefined}>
                {page.slice(0, PAGE).map((found) => (
                  <Found key={found.id} found={found} />
                ))}
              </Gradually>
            </Card>
            {more && <Page query={query} offset={offset + PAGE} />}
            {!more && page.length > PAGE && <Button onClick={() => setMore(true)}>Show more</Button>}
          </>
        );
      }}
    </Loaded>
  );
}

export function Conversations() {
  const archive = useArchive().data;
  const q = useDebounced(typed.value.trim());
  const query = { ...filter.value, q, sort: sort.value };
  const narrowed = !!q || Object.values(filter.value).some(Boolean);
  return (
    <div class="stack">
      <input
        type="search"
        aria-label="Search conversations"
        placeholder="Search messages, commands and code"
        maxLength={500}
        value={typed}
        onInput={(event) => {
          typed.value = event.currentTarget.value;
        }}
      />
      <Filters filter={filter} archive={archive}>
        <Picker
          title="Order"
          any={q ? "Best match" : "Newest first"}
          value={sort.value}
          choices={q ? sorts : sorts.slice(1)}
          onChange={(order) => {
            sort.value = order;
          }}
        />
      </Filters>
      <ImportProgress />
      {archive?.imported === 0 && !narrowed && <ImportOffer />}
      <Page key={JSON.stringify(query)} query={query} offset={0} explainEmpty={narrowed} />
    </div>
  );
}
