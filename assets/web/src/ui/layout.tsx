import type { ComponentChildren } from "preact";
import { IconButton } from "./Button";
import { Gradually } from "./Gradually";
import { Icon, type IconName } from "./Icon";
import { attempt } from "./toast";

interface Parent {
  children?: ComponentChildren;
}

export type Tone = "neutral" | "accent" | "ok" | "warn" | "danger";

interface TopBarProps {
  title: string;
  subtitle?: ComponentChildren;
  /** Where the back arrow leads: home, unless given. */
  back?: string;
  /** Drawn on the arrow. */
  backBadge?: ComponentChildren;
  actions?: ComponentChildren;
}

export function TopBar({ title, subtitle, back = "#/", backBadge, actions }: TopBarProps) {
  return (
    <header class="topbar">
      <IconButton class="back" icon="back" label="Back" href={back} />
      {backBadge}
      <div class="grow">
        <h1 class="truncate">{title}</h1>
        {subtitle && <div class="muted small truncate">{subtitle}</div>}
      </div>
      {actions}
    </header>
  );
}

/** A scrolling column of content. A tab's screen is one of these, under the tab's own bar. */
export function Pane({ wide, children }: Parent & { wide?: boolean }) {
  return (
    <div class="scroll">
      <div class={`column stack loose ${wide ? "wide" : ""}`}>{children}</div>
    </div>
  );
}

/** A whole screen: a bar above a Pane. */
export function Screen({ wide, children, ...bar }: TopBarProps & Parent & { wide?: boolean }) {
  return (
    <div class="screen">
      <TopBar {...bar} />
      <Pane wide={wide}>{children}</Pane>
    </div>
  );
}

export function Section({ title, actions, children }: Parent & { title: string; actions?: ComponentChildren }) {
  return (
    <section class="section stack">
      <header class="cluster">
        <h2 class="grow">{title}</h2>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A surface: a list of Rows with lines between, or, when padded, a stack of anything. */
export function Card({ padded, children }: Parent & { padded?: boolean }) {
  return (
    <div class={padded ? "card padded stack" : "card"}>
      <Gradually>{children}</Gradually>
    </div>
  );
}

export interface RowProps extends Parent {
  title: ComponentChildren;
  detail?: ComponentChildren;
  icon?: IconName;
  /** Drawn in the icon's place, such as an AgentMark. */
  lead?: ComponentChildren;
  href?: string;
  onClick?: () => unknown;
}

export function RowContent({ title, detail, icon, lead, children }: RowProps) {
  return (
    <>
      {icon ? <Icon name={icon} /> : lead}
      <span class="row-text">
        <span class="truncate">{title}</span>
        {detail && <span class="muted small">{detail}</span>}
      </span>
      {children}
    </>
  );
}

/** A line of a list. Its children go at the end: controls, unless the row itself is a link or a button. */
export function Row(props: RowProps) {
  const { href, onClick } = props;
  const content = <RowContent {...props} />;
  if (href) {
    return (
      <a class="row" href={href}>
        {content}
        <Icon name="forward" size={16} />
      </a>
    );
  }
  if (onClick) {
    return (
      <button type="button" class="row" onClick={() => attempt(onClick)}>
        {content}
      </button>
    );
  }
  return <div class="row">{content}</div>;
}

export function Badge({ tone = "neutral", children }: Parent & { tone?: Tone }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const noticeIcons: Record<Tone, IconName> = {
  neutral: "info",
  accent: "info",
  ok: "check",
  warn: "alert",
  danger: "alert",
};

/** A message that stays on the screen. */
export function Notice({ tone = "neutral", children }: Parent & { tone?: Tone }) {
  return (
    <div class={`notice ${tone}`}>
      <Icon name={noticeIcons[tone]} size={18} />
      <div class="grow">{children}</div>
    </div>
  );
}

/** What a screen shows when it has nothing to list. */
export function Empty({ icon, title, children }: Parent & { icon: IconName; title: string }) {
  return (
    <div class="empty">
      <Icon name={icon} size={24} />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Spinner() {
  return <span class="spinner" role="img" aria-label="In progress" />;
}

export function Loading() {
  return (
    <div class="empty loading">
      <Spinner />
    </div>
  );
}
