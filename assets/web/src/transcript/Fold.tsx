import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Icon, type IconName } from "../kit";

interface FoldProps {
  icon: IconName;
  title: ComponentChildren;
  /** Drawn at the end of the line, such as a status. */
  end?: ComponentChildren;
  /** Whether it is open until the user says otherwise. */
  open?: boolean;
  class?: string;
  /** Drawn only while it is open. With none, it is a plain line. */
  children?: ComponentChildren;
}

/** A line of the transcript that opens to show more. */
export function Fold({ icon, title, end, open: initially = false, class: extra = "", children }: FoldProps) {
  const [chosen, setChosen] = useState<boolean>();
  const open = !!children && (chosen ?? initially);
  return (
    <div class={`fold ${extra} ${open ? "open" : ""}`}>
      <button
        type="button"
        class="fold-head"
        disabled={!children}
        aria-expanded={children ? open : undefined}
        onClick={() => setChosen(!open)}
      >
        <Icon name={icon} size={16} />
        <span class="fold-title">{title}</span>
        {end}
        {children && <Icon name={open ? "up" : "down"} size={14} />}
      </button>
      {open && <div class="fold-body">{children}</div>}
    </div>
  );
}
