import "./changes.css";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { DiffCounts, DiffLines, FileName } from "../diff/DiffView";
import { api, Badge, call, Gradually, Icon, Loaded, plural, type Schema, useResource } from "../kit";
import type { Choice } from "./choice";

type Comparison = Schema["Comparison"];
type Change = Schema["FileChange"];
type Line = Schema["DiffLine"];

/** Diffs open by themselves until this many lines or files are on the screen; the rest wait for a tap. */
const OPEN_LINES = 300;
const OPEN_FILES = 8;
const SCREEN_LINES = 60;
const PAGE = 100;

function Tick({ label, checked, onChange }: { label: string; checked: boolean; onChange: (on: boolean) => void }) {
  return (
    <label class="file-tick">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
    </label>
  );
}

interface ListProps {
  tab: string;
  comparison: Comparison;
  choice: Choice;
  /** Leaves every diff closed at first. */
  folded?: boolean;
  draw?: (path: string, lines: Line[], hunk: Line[]) => ComponentChildren;
}

function Lines({ tab, comparison: { from, to }, path, draw }: ListProps & { path: string }) {
  const params = { path: { id: tab }, query: { from, to, path } };
  const diff = useResource(() => call(api.GET("/api/tabs/{id}/changes/diff", { params })), [tab, from, to, path]);
  return (
    <Loaded of={diff}>
      {(diff) =>
        diff.hunks || diff.binary || diff.truncated ? (
          <DiffLines diff={diff} firstLines={SCREEN_LINES} draw={draw && ((lines, hunk) => draw(path, lines, hunk))} />
        ) : (
          <p class="diff-note">{diff.created || diff.deleted ? "An empty file." : "Only its mode changed."}</p>
        )
      }
    </Loaded>
  );
}

function File({ change, opens, ...list }: ListProps & { change: Change; opens: boolean }) {
  const [open, setOpen] = useState(opens);
  const { path } = change;
  return (
    <div class="diff changed-file" data-path={path}>
      <div class="changed-head">
        <Tick label={path} checked={list.choice.has(path)} onChange={(on) => list.choice.set([path], on)} />
        <button type="button" class="diff-head grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <FileName path={path} />
          {change.created && <Badge tone="ok">New</Badge>}
          {change.deleted && <Badge tone="danger">Deleted</Badge>}
          <DiffCounts {...change} />
          <Icon name={open ? "up" : "down"} size={16} />
        </button>
      </div>
      {open && <Lines {...list} path={path} />}
    </div>
  );
}

function total(files: Change[], side: "added" | "removed") {
  return files.reduce((sum, file) => sum + file[side], 0);
}

/** Changed files, each with a tick and its diff. */
export function FileList(props: ListProps) {
  const { comparison, choice, folded } = props;
  const { files } = comparison;
  const [shown, setShown] = useState(PAGE);
  const all = files.map(({ path }) => path);
  let lines = 0;
  function opens(change: Change, index: number) {
    const size = change.added + change.removed;
    if (folded || index >= OPEN_FILES || change.deleted || lines + size > OPEN_LINES) return false;
    lines += size;
    return true;
  }
  return (
    <div class="stack changed-files">
      <div class="changed-head changed-total">
        <Tick label="All files" checked={choice.paths.length === all.length} onChange={(on) => choice.set(all, on)} />
        <span class="grow">
          {choice.paths.length < all.length && `${choice.paths.length} of `}
          {plural(all.length, "file")}
        </span>
        <DiffCounts added={total(files, "added")} removed={total(files, "removed")} />
      </div>
      <Gradually>
        {files.slice(0, shown).map((change, index) => (
          <File key={change.path} {...props} change={change} opens={opens(change, index)} />
        ))}
      </Gradually>
      {files.length > shown && (
        <button type="button" class="button" onClick={() => setShown(shown + PAGE)}>
          Show more of the other {files.length - shown}
        </button>
      )}
    </div>
  );
}
