import { type ComponentChildren, type CSSProperties, createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import { Icon } from "./Icon";
import { RowContent, type RowProps } from "./layout";
import { Sheet } from "./Sheet";
import { attempt } from "./toast";

const MARGIN = 6;

const CloseMenu = createContext(() => {});

/** Places a menu on the roomier side of its button. A phone ignores this and shows a bottom sheet. */
function anchor(button: Element): CSSProperties {
  const { top, right, bottom, left } = button.getBoundingClientRect();
  const below = top < innerHeight / 2;
  const fromLeft = left < innerWidth * 0.6;
  const edges = [
    below && bottom + MARGIN,
    !fromLeft && innerWidth - right,
    !below && innerHeight - top + MARGIN,
    fromLeft && left,
  ];
  return {
    "--anchor": edges.map((edge) => (edge === false ? "auto" : `${edge}px`)).join(" "),
    "--room": `${(below ? innerHeight - bottom : top) - 3 * MARGIN}px`,
  };
}

function moveFocus(event: KeyboardEvent & { currentTarget: Element }) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(".row:enabled")];
  const at = items.findIndex((item) => item.matches(":focus"));
  items.at(event.key === "ArrowDown" ? (at + 1) % items.length : Math.max(at, 0) - 1)?.focus();
}

interface MenuProps {
  title: string;
  /** What the button shows; three dots unless given. */
  trigger?: ComponentChildren;
  onOpen?: () => void;
  id?: string;
  class?: string;
  /** MenuItems, with `<h3>` for a group's name and `<hr />` between groups. */
  children: ComponentChildren;
}

/** A button that opens a list of choices. */
export function Menu({ title, trigger, onOpen, id, class: style = "button ghost square", children }: MenuProps) {
  const [place, setPlace] = useState<CSSProperties>();
  const close = () => setPlace(undefined);
  return (
    <>
      <button
        type="button"
        id={id}
        class={style}
        title={title}
        aria-haspopup="dialog"
        aria-expanded={!!place}
        onClick={(event) => {
          setPlace(anchor(event.currentTarget));
          onOpen?.();
        }}
      >
        <span class="visually-hidden">{title} </span>
        {trigger ?? <Icon name="more" />}
      </button>
      {place && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it only passes on the arrow keys
        <div style={{ display: "contents" }} onKeyDown={moveFocus}>
          <Sheet class="menu" title={title} style={place} onClose={close}>
            <CloseMenu.Provider value={close}>{children}</CloseMenu.Provider>
          </Sheet>
        </div>
      )}
    </>
  );
}

interface MenuItemProps extends RowProps {
  checked?: boolean;
  /** Why the item cannot be used. It is then off, and says this. */
  off?: string;
}

export function MenuItem({ checked, off, href, onClick, ...row }: MenuItemProps) {
  const close = useContext(CloseMenu);
  function choose() {
    close();
    if (href) location.hash = href;
    if (onClick) attempt(onClick);
  }
  return (
    <button type="button" class="row" disabled={!!off} aria-pressed={checked} onClick={choose}>
      <RowContent {...row} detail={off || row.detail} />
      {checked && <Icon name="check" size={18} class="checked" />}
    </button>
  );
}
