import { Fragment } from "preact";
import { Card, compact, dollars, plural, Row, type Schema, Section, Sheet, showDialog } from "../kit";
import { moment } from "../ui/time";
import { tokens } from "./archive";

type Detail = Schema["ArchivedDetail"];

function figures({ usage, dir, sessionId, createdAt, updatedAt, models, unknown = {}, badLines }: Detail) {
  const unread = Object.entries(unknown).map(([kind, count]) => `${kind} (${count})`);
  return Object.entries({
    Folder: dir,
    Session: sessionId,
    Started: moment(createdAt),
    "Last active": moment(updatedAt),
    Models: models.join(", "),
    Input: plural(usage.input, "token"),
    "Cache read": plural(usage.cacheRead, "token"),
    "Cache write": plural(usage.cacheWrite, "token"),
    Output: plural(usage.output, "token"),
    "Estimated cost": dollars(usage.cost),
    "Unknown records": unread.join(", "),
    "Unreadable lines": badLines,
  }).filter(([, value]) => value);
}

function Facts({ detail }: { detail: Detail }) {
  const { commits, children } = detail;
  return (
    <>
      <dl class="history-facts small">
        {figures(detail).map(([name, value]) => (
          <Fragment key={name}>
            <dt class="muted">{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
      {commits && (
        <Section title="Commits">
          <Card>
            {commits.map(({ hash, branch, subject }) => (
              <Row key={hash} icon="branch" title={subject} detail={`${hash} on ${branch}`} />
            ))}
          </Card>
        </Section>
      )}
      {children && (
        <Section title="Child agents, included above">
          <Card>
            {children.map(({ item, name, usage }) => (
              <Row
                key={item}
                icon="team"
                title={name || "Child agent"}
                detail={`${compact(tokens(usage))} tokens · ≈${dollars(usage.cost)}`}
              />
            ))}
          </Card>
        </Section>
      )}
    </>
  );
}

export function showFacts(detail: Detail) {
  showDialog((close) => (
    <Sheet title="Details" onClose={close}>
      <Facts detail={detail} />
    </Sheet>
  ));
}
