import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, Button, byId, Icon, type Schema, Spinner, type Tab } from "../kit";

function Steps({ steps }: { steps: Schema["Step"][] }) {
  return (
    <ol class="steps">
      {steps.map(({ text, status }, index) => (
        <li key={index} data-status={status}>
          <span class="step-mark" role="img" aria-label={status}>
            {status === "done" && <Icon name="check" size={12} />}
          </span>
          {text}
        </li>
      ))}
    </ol>
  );
}

/** The strip above the message box: what the agent is at, the steps of its plan, and Stop. */
export function Activity({
  tab,
  steps,
  children,
}: {
  tab: Tab;
  steps: Schema["Step"][];
  children?: ComponentChildren;
}) {
  const [open, setOpen] = useState(false);
  const [asked, setAsked] = useState(false);
  const busy = tab.state !== "idle";
  const done = steps.filter(({ status }) => status === "done").length;
  if (!busy && done === steps.length) return null;

  async function stop() {
    setAsked(true);
    await api.POST("/api/tabs/{id}/stop", byId(tab.id)).finally(() => setAsked(false));
  }
  const stopping = asked || tab.stopping;
  const step = steps.find(({ status }) => status === "running") ?? steps.find(({ status }) => status === "pending");
  const text = stopping ? "Stopping…" : tab.state === "waiting" ? "Waiting for you" : (step?.text ?? "Working…");
  const summary = (
    <>
      {tab.state === "working" ? <Spinner /> : <Icon name={busy ? "clock" : "list"} size={16} />}
      <span class="truncate" role="status">
        {text}
      </span>
    </>
  );
  return (
    <div id="activity" data-state={tab.state}>
      {open && steps.length > 0 && <Steps steps={steps} />}
      <div class="activity-line">
        {steps.length ? (
          <button
            type="button"
            id="plan-strip"
            class="activity-summary"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            {summary}
            <span class="badge">
              {done}/{steps.length}
            </span>
          </button>
        ) : (
          <div class="activity-summary">{summary}</div>
        )}
        {children}
        {busy && (
          <Button id="stop" kind="ghost" icon="stop" onClick={stop}>
            Stop
          </Button>
        )}
      </div>
    </div>
  );
}
