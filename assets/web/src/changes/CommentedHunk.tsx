import { Fragment } from "preact";
import { useState } from "preact/hooks";
import { DiffLine, eachLine, gutterFor } from "../diff/DiffView";
import { Button, baseName, Form, IconButton, type Schema, Sheet, showDialog } from "../kit";
import { type Comment, commentsOf, replaceComment } from "./comments";

type Line = Schema["DiffLine"];

interface Hunk {
  tab: string;
  path: string;
  lines: Line[];
}

function placeOf(path: string, line: Line): string {
  return line.kind === "removed" ? `${path}:${line.old} (removed)` : `${path}:${line.new}`;
}

/** Shows the line between its neighbours, each of a finger's height, for a tap that landed one line off. */
function CommentSheet({ hunk, first, old, close }: { hunk: Hunk; first: Line; old?: Comment; close: () => void }) {
  const { tab, path, lines } = hunk;
  const [line, setLine] = useState(first);
  const [text, setText] = useState(old?.text ?? "");
  const at = lines.indexOf(line);
  function save() {
    replaceComment(tab, old, { place: placeOf(path, line), quote: line.text, text: text.trim() });
    close();
  }
  return (
    <Sheet class="wide" title={`Comment on ${placeOf(baseName(path), line)}`} onClose={close}>
      <fieldset class="diff line-choice" aria-label="Line" style={gutterFor(lines)}>
        {lines.slice(Math.max(at - 1, 0), at + 2).map((near) => (
          <button
            type="button"
            class="diff-passage"
            key={near}
            aria-pressed={near === line}
            // The keyboard stays up.
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => setLine(near)}
          >
            <DiffLine line={near} />
          </button>
        ))}
      </fieldset>
      <Form onSubmit={save}>
        <textarea
          autofocus
          aria-label="Comment"
          rows={3}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button kind="primary" type="submit" disabled={!text.trim()}>
          Save comment
        </Button>
      </Form>
    </Sheet>
  );
}

/** The line under the pointer. From the keyboard, it is the first that changed. */
function lineAt(event: MouseEvent & { currentTarget: Element }, lines: Line[]): Line | undefined {
  const under = [...event.currentTarget.children].findIndex((row) => event.composedPath().includes(row));
  return lines[under] ?? lines.find(({ kind }) => kind !== "same") ?? lines[0];
}

/**
 * Part of a hunk that takes comments. Lines as tall as a finger would leave little code on a screen, and be hundreds of
 * stops for the Tab key, so each passage between comments is one button.
 */
export function CommentedHunk({ part: lines, ...hunk }: Hunk & { part: Line[] }) {
  const { tab, path } = hunk;
  const all = commentsOf(tab).value ?? [];
  const passages: { lines: Line[]; comments: Comment[] }[] = [];
  let start = 0;
  lines.forEach((line, index) => {
    const comments = all.filter(({ place, quote }) => quote === line.text && place === placeOf(path, line));
    if (!comments.length && index < lines.length - 1) return;
    passages.push({ lines: lines.slice(start, index + 1), comments });
    start = index + 1;
  });
  function write(line?: Line, old?: Comment) {
    if (line) showDialog((close) => <CommentSheet hunk={hunk} first={line} old={old} close={close} />);
  }
  return (
    <>
      {passages.map(({ lines, comments }, index) => (
        <Fragment key={index}>
          <button
            type="button"
            class="diff-passage"
            aria-haspopup="dialog"
            onClick={(event) => write(lineAt(event, lines))}
          >
            {eachLine(lines)}
          </button>
          {comments.map((comment, index) => (
            <div class="line-comment" key={index}>
              <button
                type="button"
                class="grow lines"
                title="Edit comment"
                onClick={() => write(lines.at(-1), comment)}
              >
                {comment.text}
              </button>
              <IconButton icon="trash" label="Remove comment" onClick={() => replaceComment(tab, comment)} />
            </div>
          ))}
        </Fragment>
      ))}
    </>
  );
}
