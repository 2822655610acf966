import "./diff.css";
import { type ComponentChildren, Fragment } from "preact";
import { Badge, baseName, Gradually, type Schema } from "../kit";
import { Exact } from "./Exact";

type Diff = Schema["Diff"];
type Line = Schema["DiffLine"];

interface DiffProps {
  diff: Diff;
  /** Makes each line a button. */
  onLine?: (line: Line) => void;
  /** Draws something under a line, such as a comment. */
  below?: (line: Line) => ComponentChildren;
}

/** The rest of a wrapped line hangs under its start, unless that leaves a phone too little room. */
const MAX_INDENT = 12;

/** A transcript's previews are shorter than this, so none grows above what the user is reading. */
const FIRST_LINES = 250;

const signs = { same: " ", added: "+", removed: "−" };

function DiffLine({ line, onLine }: { line: Line; onLine: DiffProps["onLine"] }) {
  const Tag = onLine ? "button" : "div";
  const indent = Math.min(line.text.search(/[^ ]|$/), MAX_INDENT);
  return (
    <Tag class={`diff-line ${line.kind}`} onClick={onLine && (() => onLine(line))}>
      <span class="diff-number">{line.new ?? line.old}</span>
      <span class="diff-sign">{signs[line.kind]}</span>
      <span class="diff-text" style={{ "--indent": indent }}>
        {(line.segments ?? [{ text: line.text, changed: false }]).map(({ text, changed }, index) => {
          const Piece = changed ? "mark" : Fragment;
          return (
            <Piece key={index}>
              <Exact text={text} />
            </Piece>
          );
        })}
        {line.noNewline && <span class="diff-eof"> no newline at end</span>}
      </span>
    </Tag>
  );
}

export function DiffCounts({ added, removed }: Pick<Diff, "added" | "removed">) {
  return (
    <span class="diff-counts">
      {added > 0 && <span class="added">+{added}</span>}
      {removed > 0 && <span class="removed">−{removed}</span>}
    </span>
  );
}

/** A diff's numbered lines, with no frame. Long lines wrap, so a phone needs no sideways scrolling. */
export function DiffLines({ diff, onLine, below }: DiffProps) {
  const last = diff.hunks?.at(-1)?.lines.at(-1);
  const digits = String(Math.max(last?.new ?? 0, last?.old ?? 0)).length;
  return (
    <div class="diff-lines" style={{ "--digits": digits }}>
      <Gradually first={FIRST_LINES}>
        {(diff.hunks ?? []).flatMap((hunk, at) => [
          <div class="diff-hunk" key={at} />,
          ...hunk.lines.map((line, index) => (
            <Fragment key={`${at} ${index}`}>
              <DiffLine line={line} onLine={onLine} />
              {below?.(line)}
            </Fragment>
          )),
        ])}
      </Gradually>
      {diff.binary && <p class="diff-note">A binary file.</p>}
      {diff.truncated && <p class="diff-note">Too large to show in full.</p>}
    </div>
  );
}

export function relativePath(path: string, dir?: string): string {
  const inside = dir && path.startsWith(dir) && /[\\/]/.test(path.charAt(dir.length));
  return inside ? path.slice(dir.length + 1) : path;
}

/** A path, with its folders quieter than its name. */
export function FileName({ path }: { path: string }) {
  const name = baseName(path);
  return (
    <span class="grow">
      <span class="muted">
        <Exact text={path.slice(0, path.lastIndexOf(name))} />
      </span>
      <Exact text={name} />
    </span>
  );
}

/** One file's diff under its name. A path inside `dir` is shown relative to it. */
export function DiffView({ dir, ...props }: DiffProps & { dir?: string }) {
  const { diff } = props;
  return (
    <div class="diff">
      <div class="diff-head">
        <FileName path={relativePath(diff.path, dir)} />
        {diff.created && <Badge tone="ok">New</Badge>}
        {diff.deleted && <Badge tone="danger">Deleted</Badge>}
        <DiffCounts {...diff} />
      </div>
      <DiffLines {...props} />
    </div>
  );
}
