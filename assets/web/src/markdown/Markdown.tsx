import "./markdown.css";
import type { MarkedToken, Token } from "marked";
import { Component } from "preact";
import { useErrorBoundary, useMemo, useState } from "preact/hooks";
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

interface MarkdownProps {
  text: string;
  growing?: boolean;
}

function Parsed({ text, growing = false }: MarkdownProps) {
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

/** Markdown as DOM nodes. While it is `growing`, only its last open block is parsed and drawn again. */
export function Markdown(props: MarkdownProps) {
  // Text nested thousands deep overflows the stack, and must not take its tab down with it.
  const [failed] = useErrorBoundary();
  return failed ? <p class="lines">{props.text}</p> : <Parsed {...props} />;
}
