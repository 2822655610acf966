import { type ComponentChildren, toChildArray } from "preact";
import { useEffect, useState } from "preact/hooks";

/** More rows than a tall screen holds, and as many as a phone draws without a pause. */
const ROWS = 50;

/** Draws the start of a long list at once, and some more after each frame. */
export function Gradually({
  first = ROWS,
  step = ROWS,
  children,
}: {
  first?: number;
  step?: number;
  children: ComponentChildren;
}) {
  const all = toChildArray(children);
  const [drawn, setDrawn] = useState(first);
  const more = drawn < all.length;
  useEffect(() => {
    if (more) setDrawn(drawn + step);
  }, [drawn, more]);
  // A short list keeps its empty places, by which Preact tells apart children that have no keys.
  return <>{all.length > first ? all.slice(0, drawn) : children}</>;
}
