/** Less height than this is a phone with its keyboard up, or on its side. */
const SHORT = 560;

/** Keeps the page within what the on-screen keyboard leaves visible. iOS resizes only the visual viewport. */
export function followViewport() {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const fit = () => {
    // A pinch shrinks the visual viewport too, and should magnify the page as it is.
    if (viewport.scale > 1.01) return;
    const { style, classList } = document.documentElement;
    classList.toggle("short", viewport.height < SHORT);
    style.setProperty("--height", `${viewport.height}px`);
    style.setProperty("--top", `${viewport.offsetTop}px`);
    style.setProperty("--keyboard", `${Math.max(0, innerHeight - viewport.height - viewport.offsetTop)}px`);
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
  // Neither fires for a change made while the page was hidden.
  document.addEventListener("visibilitychange", fit);
}
