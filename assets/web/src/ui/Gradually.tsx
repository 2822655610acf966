import { type ComponentChildren, toChildArray } from "preact";
import { useEffect, useState } from "preact/hooks";

/** The least that a row takes. */
const ROW_PIXELS = 44;
const ROWS = Math.ceil(screen.height / ROW_PIXELS);

/** Draws a screenful of a long list at once, and another after each frame. */
export function Gradually({
  first = ROWS,
  step = first,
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
