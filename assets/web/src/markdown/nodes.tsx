import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChildren, h } from "preact";
import { Icon } from "../kit";
import { Code } from "./Code";
import { GrowingText } from "./GrowingText";

/** How a block is drawn: `streamed` if it arrived piece by piece, `growing` while it still does. */
interface Mode {
  streamed: boolean;
  growing: boolean;
}

function decodeEntities(text: string): string {
  return text.replace(
    /&#?\w+;/g,
    (entity) => new DOMParser().parseFromString(`<body>${entity}`, "text/html").body.textContent ?? entity,
  );
}

/** Only addresses that name another site: never a script, and never a route of this page. */
function Link({ href, children }: { href: string; children: ComponentChildren }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span title={href}>{children}</span>;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

function table({ header, rows }: Tokens.Table, mode: Mode) {
  const line = (tag: "th" | "td", cells: Tokens.TableCell[]) =>
    h(
      "tr",
      null,
      cells.map((cell) => h(tag, { style: { textAlign: cell.align } }, nodes(cell.tokens, mode))),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="table" tabIndex={0}>
      <table>
        <thead>{line("th", header)}</thead>
        <tbody>{rows.map((row) => line("td", row))}</tbody>
      </table>
    </div>
  );
}

function nodes(tokens: Token[], mode: Mode): ComponentChildren {
  return tokens.map((token) => node(token as MarkedToken, mode));
}

/** Builds DOM nodes for a token. No HTML in the text is ever interpreted, and no image is fetched. */
export function node(token: MarkedToken, mode: Mode): ComponentChildren {
  const words = (text: string) => (mode.streamed ? <GrowingText text={text} /> : text);
  switch (token.type) {
    case "paragraph":
      return <p>{nodes(token.tokens, mode)}</p>;
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, nodes(token.tokens, mode));
    case "heading":
      // The page's own title is the first level.
      return h(`h${Math.min(token.depth + 1, 6)}`, null, nodes(token.tokens, mode));
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{nodes(token.items, mode)}</ol>
      ) : (
        <ul>{nodes(token.items, mode)}</ul>
      );
    case "list_item":
      return <li class={token.task ? "task" : undefined}>{nodes(token.tokens, mode)}</li>;
    case "checkbox":
      return (
        <span class="tick" role="img" aria-label={token.checked ? "Done" : "To do"}>
          {token.checked && <Icon name="check" size={12} />}
        </span>
      );
    case "code":
      return <Code text={token.text} language={token.lang?.split(/\s/)[0]} growing={mode.growing} />;
    case "codespan":
      return <code>{words(token.text)}</code>;
    case "table":
      return table(token, mode);
    case "link":
      return <Link href={decodeEntities(token.href)}>{nodes(token.tokens, mode)}</Link>;
    case "image":
      return <Link href={token.href}>Image: {token.text || token.href}</Link>;
    case "hr":
    case "br":
      return h(token.type, null);
    case "text":
      return token.tokens ? nodes(token.tokens, mode) : words(decodeEntities(token.text));
    case "escape":
      return token.text;
    case "html":
      return token.block ? <p class="literal">{words(token.text.trimEnd())}</p> : words(token.text);
    default:
      return null;
  }
}
