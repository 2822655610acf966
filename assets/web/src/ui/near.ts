/** Acts once, when an element is on the screen or about to scroll onto it. Returns a function that cancels this. */
export function whenNear(element: Element, act: () => void, pixels = 400): () => void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      act();
    },
    { root: element.closest(".scroll, .sheet-body"), rootMargin: `${pixels}px` },
  );
  observer.observe(element);
  return () => observer.disconnect();
}
