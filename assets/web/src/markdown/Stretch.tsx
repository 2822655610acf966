import { type ComponentChild, createContext } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { afterPaint } from "../kit";

/** Set for a transcript's first frame, which needs only what shows at its end. */
export const OnlyTheEnd = createContext(false);

/** A part of something long. Once drawn its height is known, and the browser may skip it while it is off the screen. */
export function Stretch({ children }: { children: ComponentChild[] }) {
  const stretch = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // While it is skipped it keeps its old height, whatever it gains.
    stretch.current?.classList.remove("drawn");
    let outgrown = false;
    afterPaint(() => outgrown || stretch.current?.classList.add("drawn"));
    return () => {
      outgrown = true;
    };
  }, [children.length]);
  return (
    <div class="stretch" ref={stretch}>
      {children}
    </div>
  );
}
