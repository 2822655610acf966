/** How far a sheet must be pulled down to close. */
const CLOSING_PULL = 90;

/** Lets a thumb pull a bottom sheet down to close it, from wherever its content is scrolled to the top. */
export function closeOnSwipe(sheet: HTMLElement, close: () => void) {
  let startY: number | undefined;
  let pull = 0;
  sheet.addEventListener(
    "touchstart",
    (event) => {
      const path = event.composedPath().filter((part) => part instanceof Element);
      // A sheet with fields in it may hold typing that a slip of the thumb should not lose.
      const stays = path.some((part) => part.scrollTop > 0) || sheet.querySelector("input, textarea");
      startY = stays ? undefined : event.touches[0]?.clientY;
      pull = 0;
    },
    { passive: true },
  );
  sheet.addEventListener(
    "touchmove",
    ({ touches }) => {
      if (startY === undefined) return;
      pull = (touches[0]?.clientY ?? startY) - startY;
      if (pull < 0) startY = undefined;
      sheet.style.translate = `0 ${Math.max(pull, 0)}px`;
    },
    { passive: true },
  );
  for (const type of ["touchend", "touchcancel"]) {
    sheet.addEventListener(type, () => {
      sheet.style.translate = "";
      if (pull > CLOSING_PULL && type === "touchend") close();
    });
  }
}
