import "./diff.css";
import { type ComponentChildren, Fragment } from "preact";
import { Badge, baseName, Gradually, type Schema } from "../kit";
import { Exact } from "./Exact";

type Diff = Schema["Diff"];
type Line = Schema["DiffLine"];

/** The rest of a wrapped line hangs under its start, unless that leaves a phone too little room. */
const MAX_INDENT = 12;

/** A transcript's previews are shorter than this, so none grows above what the user is reading. */
const PREVIEW_LINES = 250;
/** As many as a phone draws without a pause. */
const PIECE_LINES = 50;

const signs = { same: " ", added: "+", removed: "−" };

/** One line. It is a span, so that it may stand in a button. */
export function DiffLine({ line }: { line: Line }) {
  const indent = Math.min(line.text.search(/[^ ]|$/), MAX_INDENT);
  return (
    <span class={`diff-line ${line.kind}`}>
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
    </span>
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

/** Leaves room for the longest line number. */
export function gutterFor(lines: Line[] = []) {
  const last = lines.at(-1);
  return { "--digits": String(Math.max(last?.new ?? 0, last?.old ?? 0)).length };
}

export function eachLine(lines: Line[]) {
  return lines.map((line, index) => <DiffLine key={index} line={line} />);
}

/** Draws some lines of a hunk. */
type DrawLines = (lines: Line[], hunk: Line[]) => ComponentChildren;

interface DiffLinesProps {
  diff: Diff;
  draw?: DrawLines;
  /** How many are in the first frame. */
  firstLines?: number;
}

/** A diff's numbered lines, with no frame. Long lines wrap, so a phone needs no sideways scrolling. */
export function DiffLines({ diff, draw = eachLine, firstLines = PREVIEW_LINES }: DiffLinesProps) {
  const pieces = (diff.hunks ?? []).flatMap(({ lines: hunk }) =>
    Array.from({ length: Math.ceil(hunk.length / PIECE_LINES) }, (_, at) => ({
      hunk,
      lines: hunk.slice(at * PIECE_LINES, (at + 1) * PIECE_LINES),
    })),
  );
  let count = 0;
  const first = pieces.filter(({ lines }) => {
    count += lines.length;
    return count <= firstLines;
  }).length;
  return (
    <div class="diff-lines" style={gutterFor(pieces.at(-1)?.lines)}>
      <Gradually first={first} step={1}>
        {pieces.map(({ lines, hunk }, index) => (
          <div class={lines[0] === hunk[0] ? "diff-hunk" : undefined} key={index}>
            {draw(lines, hunk)}
          </div>
        ))}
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
export function DiffView({ diff, dir }: { diff: Diff; dir?: string }) {
  return (
    <div class="diff">
      <div class="diff-head">
        <FileName path={relativePath(diff.path, dir)} />
        {diff.created && <Badge tone="ok">New</Badge>}
        {diff.deleted && <Badge tone="danger">Deleted</Badge>}
        <DiffCounts {...diff} />
      </div>
      <DiffLines diff={diff} />
    </div>
  );
}

export function DiffViews({ diffs, dir }: { diffs?: Diff[] | null; dir?: string }) {
  return (
    <>
      {diffs?.map((diff, index) => (
        <DiffView key={index} diff={diff} dir={dir} />
      ))}
    </>
  );
}
