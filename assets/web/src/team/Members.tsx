import { AgentMark, ago, api, Badge, Button, baseName, Card, link, Notice, Row, type Schema, Section } from "../kit";

export interface TeamProps {
  team: Schema["Team"];
}

function placeOf({ tab, checkout }: Schema["TeamMember"], team: Schema["Team"]) {
  if (!checkout) return "On a teammate's machine";
  const kind = tab ? "Tab" : "Terminal or IDE";
  const alone = team.members.every((other) => !other.checkout || other.checkout === checkout);
  return alone ? kind : `${kind} in ${baseName(checkout)}`;
}

export function Members({ team }: TeamProps) {
  const unguarded = team.members.filter((member) => member.unguarded).map(({ id }) => id);
  return (
    <Section title="Members">
      <Card>
        {team.members.map((member) => (
          <Row
            key={member.id}
            lead={<AgentMark agent={member.agent} />}
            title={member.id}
            detail={[placeOf(member, team), member.task].filter(Boolean).join(" · ")}
            href={member.tab && link("tabs", member.tab)}
          >
            {member.working && <Badge tone="accent">Working</Badge>}
          </Row>
        ))}
        {!team.members.length && <p class="row muted">No agent is here now.</p>}
      </Card>
      {unguarded.length > 0 && team.members.length > 1 && (
        <Notice tone="warn">
          Edits by {unguarded.join(", ")} cannot be stopped beforehand. Reins reports an overwrite afterwards.
        </Notice>
      )}
    </Section>
  );
}

/** Lets a long path wrap at its slashes. */
const breakable = (path: string) => path.split(/(?<=\/)/).map((part) => [part, <wbr key={part} />]);

export function Claims({ team }: TeamProps) {
  const isHere = (id: string) => team.members.some((member) => member.id === id && member.checkout);
  return (
    <Section title="Claims">
      <Card>
        {team.claims.map(({ member, path, reason, since }) => (
          <Row
            key={`${member} ${path}`}
            icon="file"
            title={<span class="mono team-words">{path === "." ? "All files" : breakable(path)}</span>}
            detail={`${member} · ${reason ?? "Editing"} · ${ago(since)}`}
          >
            {isHere(member) && (
              <Button
                label={`Release ${path}`}
                onClick={() => api.POST("/api/teams/release", { body: { member, path } })}
              >
                Release
              </Button>
            )}
          </Row>
        ))}
        {!team.claims.length && <p class="row muted">Nothing is claimed.</p>}
      </Card>
    </Section>
  );
}
