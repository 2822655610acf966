import "./markdown.css";
import type { MarkedToken, Token } from "marked";
import { Component } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Blocks } from "./blocks";
import { type Mode, node } from "./nodes";

type BlockProps = Mode & { token: Token };

class Block extends Component<BlockProps> {
  override shouldComponentUpdate(next: BlockProps) {
    return next.token !== this.props.token || next.growing !== this.props.growing;
  }

  render() {
    return node(this.props.token as MarkedToken, this.props);
  }
}

/** Markdown as DOM nodes. While it is `growing`, only its last open block is parsed and drawn again. */
export function Markdown({ text, growing = false }: { text: string; growing?: boolean }) {
  const [parser] = useState(() => new Blocks());
  const [streamed] = useState(growing);
  const { blocks, final } = useMemo(() => parser.parse(text, growing), [parser, text, growing]);
  return (
    <div class="markdown">
      {blocks.map((token, index) => (
        <Block key={index} token={token} streamed={streamed} growing={index >= final} />
      ))}
    </div>
  );
}
