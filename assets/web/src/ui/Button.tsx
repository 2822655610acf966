import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "./Icon";
import { attempt } from "./toast";

interface ButtonProps {
  kind?: "plain" | "primary" | "danger" | "ghost";
  icon?: IconName;
  /** While a returned promise is pending the button is busy; a rejection shows as a toast. */
  onClick?: () => unknown;
  /** Makes the button a link. One that leaves the page opens in a new window. */
  href?: string;
  type?: "button" | "submit";
  /** The accessible name and tooltip, where the content is not enough. */
  label?: string;
  disabled?: boolean;
  id?: string;
  class?: string;
  children?: ComponentChildren;
}

export function Button({ kind = "plain", icon, onClick, href, type = "button", label, ...rest }: ButtonProps) {
  const [busy, setBusy] = useState(false);
  const shared = { id: rest.id, class: `button ${kind} ${rest.class ?? ""}`, title: label, "aria-label": label };
  const content = (
    <>
      {busy ? <span class="spinner" /> : icon && <Icon name={icon} size={rest.children ? 18 : 20} />}
      {rest.children}
    </>
  );
  if (href) {
    return (
      <a {...shared} href={href} target={href.startsWith("#") ? undefined : "_blank"} rel="noreferrer">
        {content}
      </a>
    );
  }
  async function click() {
    if (busy || !onClick) return;
    setBusy(true);
    await attempt(onClick);
    setBusy(false);
  }
  return (
    <button {...shared} type={type} disabled={rest.disabled} aria-busy={busy} onClick={click}>
      {content}
    </button>
  );
}

/** A square button that shows only an icon. */
export function IconButton(props: ButtonProps & { icon: IconName; label: string }) {
  return <Button kind="ghost" {...props} class={`square ${props.class ?? ""}`} />;
}
