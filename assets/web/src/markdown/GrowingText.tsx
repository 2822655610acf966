import { useLayoutEffect, useRef } from "preact/hooks";

/** Text that is edited in place as it streams. Assigning it anew, as Preact would, drops the user's selection. */
export function GrowingText({ text }: { text: string }) {
  const span = useRef<HTMLSpanElement>(null);
  const shown = useRef("");
  useLayoutEffect(() => {
    const node = span.current?.firstChild;
    const old = shown.current;
    shown.current = text;
    if (!(node instanceof Text)) return span.current?.append(text);
    let same = text.startsWith(old) ? old.length : 0;
    while (same < old.length && old[same] === text[same]) same++;
    node.replaceData(same, old.length - same, text.slice(same));
  }, [text]);
  return <span ref={span} />;
}
