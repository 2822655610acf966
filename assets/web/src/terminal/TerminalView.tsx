import { FitAddon } from "@xterm/addon-fit";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { askText, touch } from "../kit";
import { type LinkState, TerminalLink } from "./link";
import { openUnderPolicy } from "./policy";
import "./terminal.css";

/** The keys that a phone's keyboard lacks. An arrow's letter is completed by the terminal's cursor mode. */
const KEYS = [
  { label: "Esc", text: "\x1b" },
  { label: "Tab", text: "\t" },
  { label: "←", name: "Left", arrow: "D" },
  { label: "↓", name: "Down", arrow: "B" },
  { label: "↑", name: "Up", arrow: "A" },
  { label: "→", name: "Right", arrow: "C" },
  { label: "⏎", name: "Enter", text: "\r" },
];

function openLink(_: MouseEvent, address: string) {
  if (/^https?:/i.test(address)) window.open(address, "_blank", "noreferrer");
}

function withControl(text: string): string {
  return /^[@-_a-z]$/.test(text) ? String.fromCharCode(text.charCodeAt(0) & 31) : text;
}

/** A terminal takes the Tab key for itself, which would trap the keyboard. Straight after Escape, it is the browser's. */
function leaveByTab() {
  let escaped = false;
  return ({ type, key }: KeyboardEvent): boolean => {
    if (type !== "keydown" || key === "Shift") return true;
    const leaves = escaped && key === "Tab";
    escaped = key === "Escape";
    return !leaves;
  };
}

/** A terminal that runs on the workstation. `ended` is shown below it once its program has exited. */
export default function TerminalView({ id, ended }: { id: string; ended?: ComponentChildren }) {
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const [state, setState] = useState<LinkState>("connecting");
  const [control, setControl] = useState(false);
  const held = useRef(false);
  held.current = control;

  useEffect(() => {
    if (!host.current) return;
    const styles = getComputedStyle(host.current);
    const term = new Terminal({
      fontFamily: styles.getPropertyValue("--mono"),
      fontSize: 13,
      scrollback: 5000,
      theme: { background: styles.backgroundColor, foreground: styles.color },
      linkHandler: { activate: openLink },
    });
    terminal.current = term;
    const fit = new FitAddon();
    term.loadAddon(fit);
    term.loadAddon(new WebLinksAddon(openLink));
    const removeStyles = openUnderPolicy(term, host.current);

    term.attachCustomKeyEventHandler(leaveByTab());

    // Old output may ask the terminal questions, whose answers would be typed into whatever runs now.
    let replaying = false;
    const link = new TerminalLink(id, {
      onState: setState,
      write(bytes, reset, isPast) {
        if (reset) term.reset();
        replaying ||= isPast || reset;
        term.write(bytes, () => {
          replaying = false;
        });
      },
    });
    term.onData((text) => {
      if (replaying && text.startsWith("\x1b")) return;
      // Screens share the terminal, and the one that types sets its size.
      link.send({ text: held.current ? withControl(text) : text, cols: term.cols, rows: term.rows });
      setControl(false);
    });
    const sizes = new ResizeObserver(() => {
      fit.fit();
      link.send({ cols: term.cols, rows: term.rows });
    });
    sizes.observe(host.current);
    if (!touch.value) term.focus();
    return () => {
      sizes.disconnect();
      link.close();
      term.dispose();
      removeStyles();
    };
  }, [id]);

  function press({ text, arrow }: { text?: string; arrow?: string }) {
    const prefix = terminal.current?.modes.applicationCursorKeysMode ? "\x1bO" : "\x1b[";
    terminal.current?.input(text ?? prefix + arrow);
  }

  function paste() {
    askText({
      title: "Paste",
      label: "Text for the terminal",
      action: "Paste",
      save: (text) => terminal.current?.paste(text),
    });
  }

  return (
    <div class="terminal-view">
      <div class="terminal-screen" ref={host} />
      {state === "connecting" && <p class="terminal-state loading">Connecting…</p>}
      {state === "ended" && ended}
      {state !== "ended" && !touch.value && (
        <p class="terminal-hint small">Esc, then Tab or Shift+Tab, leaves the terminal.</p>
      )}
      {state !== "ended" && (
        // Pressing a key must not take the focus, or the phone's keyboard would close.
        <div class="terminal-keys" role="toolbar" aria-label="Keys" onMouseDown={(event) => event.preventDefault()}>
          <button type="button" aria-pressed={control} onClick={() => setControl(!control)}>
            Ctrl
          </button>
          {KEYS.map((key) => (
            <button type="button" key={key.label} aria-label={key.name} onClick={() => press(key)}>
              {key.label}
            </button>
          ))}
          <button type="button" onClick={paste}>
            Paste
          </button>
        </div>
      )}
    </div>
  );
}
