import { useContext } from "preact/hooks";
import { DiffViews } from "../diff/DiffView";
import { CopyButton, type Item } from "../kit";
import { Markdown } from "../markdown/Markdown";
import { Fold } from "./Fold";
import { Place } from "./place";
import { ShowAll } from "./ShowAll";

/** More of a folded thought than its one line can show. */
const GIST_LENGTH = 200;

export function Reply({ item }: { item: Item }) {
  const { dir } = useContext(Place);
  const growing = item.status === "running";
  return (
    <div class="reply">
      <Markdown text={item.text} growing={growing} />
      <DiffViews diffs={item.diffs} dir={dir} />
      <ShowAll item={item} />
      {!growing && <CopyButton text={item.text} label="Copy reply" />}
    </div>
  );
}

export function Thought({ item }: { item: Item }) {
  const gist = item.text
    .slice(0, GIST_LENGTH)
    .replace(/\*\*|`/g, "")
    .trim();
  return (
    <Fold class="thought" icon="spark" title={gist || "Thinking"}>
      <Markdown text={item.text} growing={item.status === "running"} />
    </Fold>
  );
}
