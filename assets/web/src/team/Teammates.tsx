import {
  api,
  askText,
  Badge,
  Button,
  Card,
  CopyButton,
  call,
  confirmAction,
  IconButton,
  Row,
  type Schema,
  Section,
  Sheet,
  showDialog,
} from "../kit";
import type { TeamProps } from "./Members";

async function invite(dir: string) {
  const { url, expiresAt } = await call(api.POST("/api/teams/invite", { body: { dir } }));
  const command = `reins team join "${url}"`;
  showDialog((close) => (
    <Sheet title="Invite a teammate" onClose={close}>
      <p>
        Your teammate runs this in their clone, on the same network. It works once, until{" "}
        {new Date(expiresAt).toLocaleTimeString(undefined, { timeStyle: "short" })}.
      </p>
      <div class="cluster team-link">
        <code class="grow team-words">{command}</code>
        <CopyButton text={command} />
      </div>
      <p class="muted small">They will see this repository's agents, tasks, claims and messages, and nothing else.</p>
    </Sheet>
  ));
}

function join(dir: string) {
  askText({
    title: "Join a teammate",
    label: "The link that they sent",
    action: "Join",
    save: (link) => api.POST("/api/teams/join", { body: { dir, link } }),
  });
}

async function unlink(team: Schema["Team"], { name }: Schema["Teammate"]) {
  const question = {
    title: `Unlink ${name}?`,
    body: "It takes a new invitation to link again.",
    action: "Unlink",
    danger: true,
  };
  if (await confirmAction(question)) await api.POST("/api/teams/part", { body: { team: team.id, name } });
}

export function Teammates({ team }: TeamProps) {
  const mates = team.teammates ?? [];
  return (
    <Section title="Teammates">
      {mates.length > 0 && (
        <Card>
          {mates.map((mate) => (
            <Row
              key={mate.name}
              icon="monitor"
              title={mate.name}
              detail={mate.problem ? `Working with local claims: ${mate.problem}` : mate.inviter && "Invited you"}
            >
              <Badge tone={mate.online ? "ok" : "neutral"}>{mate.online ? "Online" : "Offline"}</Badge>
              <IconButton icon="close" label={`Unlink ${mate.name}`} onClick={() => unlink(team, mate)} />
            </Row>
          ))}
        </Card>
      )}
      <div class="cluster">
        {!mates.some((mate) => mate.inviter) && (
          <Button icon="plus" onClick={() => invite(team.dir)}>
            Invite a teammate
          </Button>
        )}
        {mates.every((mate) => mate.inviter) && <Button onClick={() => join(team.dir)}>Join by link</Button>}
      </div>
    </Section>
  );
}
