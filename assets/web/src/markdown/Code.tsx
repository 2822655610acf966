import "./code.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { CopyButton, pauseInTyping } from "../kit";
import { whenNear } from "../ui/near";
import { GrowingText } from "./GrowingText";

/** Colouring more than this would hold up a phone noticeably. */
const MAX_HIGHLIGHTED = 60_000;

interface CodeProps {
  text: string;
  /** A language's name, or a file extension. */
  language?: string;
  /** More text is coming, so colouring waits. */
  growing?: boolean;
}

async function colour(text: string, language: string) {
  const { highlight } = await import("./highlight");
  await pauseInTyping();
  return { text, nodes: highlight(text, language) };
}

/** A block of code that can be copied. It shows at once, and gains its colours as it scrolls near. */
export function Code({ text, language = "", growing }: CodeProps) {
  const [coloured, setColoured] = useState<{ text: string; nodes: ComponentChildren }>();
  const block = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (growing || !language || text.length > MAX_HIGHLIGHTED || !block.current) return;
    return whenNear(block.current, () => colour(text, language).then(setColoured, () => setColoured(undefined)));
  }, [text, language, growing]);
  return (
    <div class="code" ref={block}>
      <div class="code-bar">
        <span class="grow truncate">{language || "text"}</span>
        <CopyButton text={text} label="Copy code" />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <pre tabIndex={0}>
        <code>{(coloured?.text === text && coloured.nodes) || <GrowingText text={text} />}</code>
      </pre>
    </div>
  );
}
