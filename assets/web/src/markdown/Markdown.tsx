import "./markdown.css";
import type { MarkedToken, Token } from "marked";
import { Component } from "preact";
import { useContext, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { Blocks } from "./blocks";
import { node } from "./nodes";
import { OnlyTheEnd, Stretch } from "./Stretch";

interface BlockProps {
  token: Token;
  growing: boolean;
}

class Block extends Component<BlockProps> {
  private readonly streamed = this.props.growing;

  override shouldComponentUpdate(next: BlockProps) {
    return next.token !== this.props.token || next.growing !== this.props.growing;
  }

  render() {
    return node(this.props.token as MarkedToken, { streamed: this.streamed, growing: this.props.growing });
  }
}

/** About a phone's screenful. Half of them are the gaps between blocks. */
const STRETCH_TOKENS = 16;
/** The last may have only just begun, and the others still fill a screen. */
const END_STRETCHES = 4;

interface RunProps {
  tokens: Token[];
  /** How many of them are final. */
  final: number;
}

/** A stretch of blocks. Only the last of a text change, so a streamed word costs the same however long the text is. */
class Run extends Component<RunProps> {
  override shouldComponentUpdate({ tokens, final }: RunProps) {
    return tokens.at(-1) !== this.props.tokens.at(-1) || final !== this.props.final;
  }

  render({ tokens, final }: RunProps) {
    return (
      <Stretch>
        {tokens.map((token, index) => (
          <Block key={index} token={token} growing={index >= final} />
        ))}
      </Stretch>
    );
  }
}

interface MarkdownProps {
  text: string;
  growing?: boolean;
}

function Parsed({ text, growing = false }: MarkdownProps) {
  const [parser] = useState(() => new Blocks());
  const { blocks, final } = useMemo(() => parser.parse(text, growing), [parser, text, growing]);
  const runs = Array.from({ length: Math.ceil(blocks.length / STRETCH_TOKENS) }, (_, index) => {
    const start = index * STRETCH_TOKENS;
    const tokens = blocks.slice(start, start + STRETCH_TOKENS);
    return <Run key={index} tokens={tokens} final={Math.min(final - start, tokens.length)} />;
  });
  return <div class="markdown">{useContext(OnlyTheEnd) ? runs.slice(-END_STRETCHES) : runs}</div>;
}

/** Markdown as DOM nodes. While it is `growing`, only its last open block is parsed and drawn again. */
export function Markdown(props: MarkdownProps) {
  // Text nested thousands deep overflows the stack, and must not take its tab down with it.
  const [failed] = useErrorBoundary();
  return failed ? <p class="lines">{props.text}</p> : <Parsed {...props} />;
}
