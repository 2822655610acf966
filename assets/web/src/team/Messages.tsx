import { useState } from "preact/hooks";
import { ago, api, Button, Card, Field, Form, type Schema, Section } from "../kit";
import type { TeamProps } from "./Members";

/** Older ones are a tap away. */
const SHOWN = 8;

function Message({ from, to, text, at }: Schema["TeamMessage"]) {
  const heading = from === "reins" ? "Reins" : `${from === "user" ? "You" : from} to ${to ?? "all"}`;
  return (
    <div class={from === "reins" ? "team-message report" : "team-message"}>
      <span class="muted small">
        {heading} · {ago(at)}
      </span>
      <p class="team-words">{text}</p>
    </div>
  );
}

function Compose({ team }: TeamProps) {
  const [to, setTo] = useState("");
  const [text, setText] = useState("");
  async function send() {
    await api.POST("/api/teams/messages", { body: { team: team.id, to, text } });
    setText((typed) => (typed === text ? "" : typed));
  }
  return (
    <Form onSubmit={send}>
      <Field label="Message" hint="An agent reads it with its next prompt, or sooner if it has hooks.">
        <textarea rows={2} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </Field>
      <div class="cluster">
        <select class="grow" aria-label="To" value={to} onChange={(event) => setTo(event.currentTarget.value)}>
          <option value="">To all agents</option>
          {/* One that has left stays chosen, so that its message cannot go to all. */}
          {[...new Set([...team.members.map(({ id }) => id), to])].filter(Boolean).map((id) => (
            <option key={id} value={id}>
              To {id}
            </option>
          ))}
        </select>
        <Button kind="primary" type="submit" disabled={!text.trim()}>
          Send
        </Button>
      </div>
    </Form>
  );
}

export function Messages({ team }: TeamProps) {
  const [whole, setWhole] = useState(false);
  const shown = whole ? team.messages : team.messages.slice(-SHOWN);
  const earlier = shown.length < team.messages.length && (
    <Button kind="ghost" onClick={() => setWhole(true)}>
      Show earlier
    </Button>
  );
  return (
    <Section title="Messages" actions={earlier}>
      {shown.length > 0 && (
        <Card>
          {shown.map((message) => (
            <Message key={message.id} {...message} />
          ))}
        </Card>
      )}
      <Card padded>
        <Compose team={team} />
      </Card>
    </Section>
  );
}
