import { type ComponentChildren, createContext } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { afterPaint } from "../kit";

/** Set for a transcript's first frame, which needs only what shows at its end. */
export const OnlyTheEnd = createContext(false);

/** A part of something long. Once drawn its height is known, and the browser may skip it while it is off the screen. */
export function Stretch({ children }: { children: ComponentChildren }) {
  const stretch = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => afterPaint(() => stretch.current?.classList.add("drawn")), []);
  return (
    <div class="stretch" ref={stretch}>
      {children}
    </div>
  );
}
