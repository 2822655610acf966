/** Acts once the next frame is on the screen. An effect is no such promise: Preact runs it early if it must draw again. */
export function afterPaint(act: () => void) {
  requestAnimationFrame(() => setTimeout(act));
}
