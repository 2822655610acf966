import { useEffect, useRef, useState } from "preact/hooks";
import { api, Button, byId, CopyButton, errorText, Form, lazy, Notice, type Schema, Spinner } from "../kit";
import { TimeLeft } from "../ui/time";
import { Trouble } from "./Trouble";

const TerminalView = lazy(() => import("../terminal/TerminalView"));

interface FlowProps {
  agent: Schema["AgentStatus"];
  flow: Schema["LoginFlow"];
}

function PasteStep({ agent, flow }: FlowProps) {
  const [text, setText] = useState("");
  const [refusal, setRefusal] = useState("");
  const isAddress = flow.paste === "address";
  async function submit() {
    setRefusal("");
    await api
      .POST("/api/agents/{id}/login/paste", { ...byId(agent.id), body: { text } })
      .catch((error) => setRefusal(errorText(error)));
  }
  return (
    <Form onSubmit={submit}>
      <p>
        {isAddress
          ? "The page ends on a localhost address, which will not load on a phone. Copy that whole address and paste it here. On the workstation's own browser, the login completes by itself."
          : "Paste the code that the page shows."}
      </p>
      <div class="cluster">
        <input
          class="grow"
          aria-label={isAddress ? "The whole address" : "The code"}
          placeholder={isAddress ? "http://localhost:…" : "Code"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit" disabled={!text.trim()}>
          Submit
        </Button>
      </div>
      {refusal && <Notice tone="danger">{refusal}</Notice>}
    </Form>
  );
}

function LinkSteps({ agent, flow }: FlowProps) {
  const { link = "", code } = flow;
  return (
    <ol class="agent-steps">
      {code && (
        <li class="stack">
          <p>Copy this code.</p>
          <div class="cluster">
            <code class="agent-code">{code}</code>
            <CopyButton text={code} label="Copy the code" />
          </div>
        </li>
      )}
      <li class="stack">
        <p>{code ? "Open the link, enter the code and approve." : "Open the link and approve."}</p>
        <div class="cluster">
          <Button kind="primary" icon="external" href={link}>
            Open {link.split("/")[2]}
          </Button>
          <CopyButton text={link} label="Copy the link" />
        </div>
      </li>
      {flow.paste && (
        <li>
          <PasteStep agent={agent} flow={flow} />
        </li>
      )}
    </ol>
  );
}

/** A login or logout under way. All of its state is on the workstation, so a reload loses nothing. */
export function LoginSteps({ agent, flow }: FlowProps) {
  const self = useRef<HTMLDivElement>(null);
  useEffect(() => {
    self.current?.parentElement?.scrollIntoView({ block: "nearest" });
  }, [flow.state]);
  const cancel = () => api.DELETE("/api/agents/{id}/login", byId(agent.id));
  const again = () => api.POST(flow.out ? "/api/agents/{id}/logout" : "/api/agents/{id}/login", byId(agent.id));
  return (
    <div class="agent-part stack" ref={self}>
      {flow.state === "link" && <LinkSteps agent={agent} flow={flow} />}
      {flow.terminal && (
        <>
          <p>{flow.text}</p>
          <div class="agent-terminal">
            <TerminalView key={flow.terminal} id={flow.terminal} />
          </div>
        </>
      )}
      {flow.state === "failed" && <Trouble text={flow.text ?? ""} />}
      <div class="cluster">
        {flow.state === "starting" && <Spinner />}
        <span class="grow muted small">
          {flow.state === "starting" && `Waiting for ${agent.name}…`}
          {flow.expiresAt && (
            <>
              <TimeLeft until={flow.expiresAt} /> left
            </>
          )}
        </span>
        <Button kind="ghost" onClick={cancel}>
          {flow.state === "failed" || flow.terminal ? "Close" : "Cancel"}
        </Button>
        {flow.state === "failed" && <Button onClick={again}>Start again</Button>}
      </div>
    </div>
  );
}
