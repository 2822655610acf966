import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** Scroll positions are rounded, so the end is never exact. */
const AT_END = 2;
/** A scroll down that stops this near the end was meant to reach it. */
const NEAR_END = 40;
const FOLDED = '[aria-expanded="false"]:not([aria-haspopup])';

/** Keeps a scrolling element at its end as it grows, unless the user has scrolled up or is selecting text. */
export function useFollow(wanted: boolean) {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(wanted);
  /** Where the user or this hook last put it. Anywhere above that, the user has scrolled up. */
  const lastTop = useRef(0);
  const [away, setAway] = useState(false);

  function jump() {
    following.current = true;
    setAway(false);
    if (!scroller.current) return;
    scroller.current.scrollTop = scroller.current.scrollHeight;
    lastTop.current = scroller.current.scrollTop;
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!wanted || !element?.firstElementChild) return;
    const distance = () => element.scrollHeight - element.scrollTop - element.clientHeight;

    const scrolled = () => {
      const top = element.scrollTop;
      // Growth also moves the end away, so only a move upward counts as leaving it.
      if (distance() < AT_END || (top > lastTop.current && distance() < NEAR_END)) following.current = true;
      else if (top < lastTop.current) following.current = false;
      lastTop.current = top;
      setAway(!following.current && distance() > NEAR_END);
    };
    const resized = new ResizeObserver(() => {
      scrolled();
      if (following.current) jump();
    });
    resized.observe(element);
    resized.observe(element.firstElementChild);

    const listening = new AbortController();
    const options = { passive: true, capture: true, signal: listening.signal };
    const stayIf = (condition: unknown) => {
      if (condition) following.current = false;
    };
    element.addEventListener("scroll", scrolled, options);
    // A fast stream would undo a small turn of the wheel before it showed as a scroll.
    element.addEventListener("wheel", ({ deltaY }) => stayIf(deltaY < 0 && element.scrollTop > 0), options);
    // What the user unfolds or selects should stay under their finger.
    element.addEventListener(
      "click",
      ({ target }) => stayIf(target instanceof Element && target.closest(FOLDED)),
      options,
    );
    const selected = (selection: Selection | null) =>
      selection?.type === "Range" && element.contains(selection.anchorNode);
    // Each key moves the message box's own selection, and asking about the page's would lay it out.
    document.addEventListener(
      "selectionchange",
      ({ target }) => stayIf(target === document && selected(getSelection())),
      options,
    );
    return () => {
      resized.disconnect();
      listening.abort();
    };
  }, []);

  return { scroller, following, away, jump };
}
