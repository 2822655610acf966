import { signal } from "@preact/signals";
import type { ComponentChildren, CSSProperties } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "./Button";
import { closeOnSwipe } from "./swipe";
import { dismiss, toasts } from "./toast";

/** The open sheets, topmost last. A modal dialog makes the rest inert, so toasts are drawn inside it. */
const openSheets = signal<object[]>([]);

export function Toasts({ owner }: { owner?: object }) {
  if (openSheets.value.at(-1) !== owner) return null;
  return (
    <div class="toasts" role="status">
      {toasts.value.map((shown) => (
        <div class="toast" key={shown.text}>
          <span>{shown.text}</span>
          {shown.action && (
            <Button
              kind="ghost"
              onClick={async () => {
                await shown.action?.run();
                dismiss(shown);
              }}
            >
              {shown.action.label}
            </Button>
          )}
          <IconButton icon="close" label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  );
}

interface SheetProps {
  title: string;
  onClose: () => void;
  /** Buttons that stay below the scrolling content. */
  footer?: ComponentChildren;
  /** `wide` makes room for a diff on a large screen. */
  class?: "wide" | "menu";
  style?: CSSProperties;
  children: ComponentChildren;
}

/** A modal panel, open while it is rendered: at the bottom of a phone, in the middle of a large screen. */
export function Sheet({ title, onClose, footer, children, style, class: variant }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [self] = useState({});
  useLayoutEffect(() => {
    const element = dialog.current;
    if (!element) return;
    closeOnSwipe(element, () => element.close());
    element.showModal();
    if (!element.querySelector("[autofocus]")) element.focus();
    openSheets.value = [...openSheets.peek(), self];
    return () => {
      // Closing, unlike removal, hands the focus back to the opener.
      element.close();
      openSheets.value = openSheets.peek().filter((sheet) => sheet !== self);
    };
  }, [self]);

  // A drag that selects text and ends on the backdrop is no tap on it.
  const pressed = useRef<EventTarget>(null);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a dialog natively
    <dialog
      ref={dialog}
      class={`sheet ${variant ?? ""}`}
      style={style}
      tabIndex={-1}
      aria-label={title}
      onClose={(event) => event.currentTarget.isConnected && onClose()}
      onPointerDown={(event) => {
        pressed.current = event.target;
      }}
      onClick={(event) => event.target === dialog.current && pressed.current === event.target && onClose()}
    >
      <header>
        <h2 class="grow">{title}</h2>
        <IconButton icon="close" label="Close" onClick={onClose} />
      </header>
      <div class="sheet-body stack">{children}</div>
      {footer && <footer>{footer}</footer>}
      <Toasts owner={self} />
    </dialog>
  );
}
