import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { afterPaint } from "../kit";

/**
 * How many of the last items to draw. For the first frame that is as few as fill the screen, found by
 * adding some until they do. After it, and always if the transcript is not read from its end, it is all.
 */
export function useOpening(scroller: RefObject<HTMLElement | null>, fromEnd: boolean, held: number | undefined) {
  const [count, setCount] = useState(fromEnd ? 2 : Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || held === undefined || count === Number.POSITIVE_INFINITY) return;
    if (count < held && element.scrollHeight <= element.clientHeight) setCount(count + Math.ceil(count / 2));
    else afterPaint(() => setCount(Number.POSITIVE_INFINITY));
  }, [count, held]);
  return count;
}
