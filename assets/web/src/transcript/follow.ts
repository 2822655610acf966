import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** How near the end still counts as being there. */
const NEAR_END = 40;

/** Keeps a scrolling element at its end as it grows, unless the user has scrolled up or is selecting text. */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const [away, setAway] = useState(false);

  function jump() {
    following.current = true;
    setAway(false);
    if (scroller.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  }

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const distance = () => element.scrollHeight - element.scrollTop - element.clientHeight;
    let lastTop = 0;

    function scrolled() {
      const top = element?.scrollTop ?? 0;
      // Growth also moves the end away, so only a move upward counts as leaving it.
      if (top < lastTop && distance() > 2) following.current = false;
      else if (distance() < NEAR_END) following.current = true;
      lastTop = top;
      setAway(!following.current && distance() > NEAR_END);
    }

    const resized = new ResizeObserver(() => {
      scrolled();
      const selection = getSelection();
      if (selection?.type === "Range" && element.contains(selection.anchorNode)) following.current = false;
      if (following.current) element.scrollTop = element.scrollHeight;
      lastTop = element.scrollTop;
    });
    resized.observe(element);
    resized.observe(element.firstElementChild);

    // What the user unfolds should stay under their finger.
    const unfolded = ({ target }: Event) => {
      if (target instanceof Element && target.closest('[aria-expanded="false"]:not([aria-haspopup])'))
        following.current = false;
    };
    element.addEventListener("scroll", scrolled, { passive: true });
    element.addEventListener("click", unfolded, { capture: true });
    return () => resized.disconnect();
  }, []);

  return { scroller, following, away, jump };
}
