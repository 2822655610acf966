import { useState } from "preact/hooks";
import {
  api,
  attempt,
  Button,
  byId,
  Card,
  type Conversation,
  compact,
  dollars,
  Icon,
  Row,
  Section,
  Sheet,
  sendMessage,
  type Tab,
} from "../kit";

/** From this share of the window, the ring turns amber. */
const NEARLY_FULL = 80;

interface Props {
  tab: Tab;
  conversation: Conversation;
}

function UsageSheet({ tab, conversation, onClose }: Props & { onClose: () => void }) {
  const detail = conversation.detail.value;
  const { used, size } = tab.context;
  function compactNow() {
    sendMessage(tab, { text: "/compact" });
    onClose();
  }
  return (
    <Sheet title="Context and usage" onClose={onClose}>
      <Card padded>
        <p>
          <b>{compact(used)}</b> {size > 0 && `of ${compact(size)} `}tokens in context
        </p>
        {size > 0 && <progress aria-label="Context in use" value={used} max={size} />}
        <div class="cluster">
          <p class="grow muted small">
            {detail?.autoCompact
              ? `Compacts by itself at ${compact(detail.autoCompact)}.`
              : "Never compacts by itself."}{" "}
            Change that with <code>/autocompact</code>.
          </p>
          <Button disabled={!used || tab.closed} onClick={compactNow}>
            Compact now
          </Button>
        </div>
      </Card>
      {detail && (
        <Section title="This tab">
          <Card>
            {detail.usage.cost > 0 && <Row title="Cost">{dollars(detail.usage.cost)}</Row>}
            <Row title="Input tokens">{compact(detail.usage.input)}</Row>
            <Row title="Cache read / written">
              {compact(detail.usage.cacheRead)} / {compact(detail.usage.cacheWrite)}
            </Row>
            <Row title="Output tokens">{compact(detail.usage.output)}</Row>
          </Card>
        </Section>
      )}
      {detail?.meters && (
        <Section title="Account">
          <Card>
            {detail.meters.map(({ name, text }) => (
              <Row key={name} title={name} detail={<span class="lines">{text}</span>} />
            ))}
          </Card>
        </Section>
      )}
    </Sheet>
  );
}

/** A ring that shows how full the context is, and opens the tab's usage. */
export function Meter({ tab, conversation }: Props) {
  const [open, setOpen] = useState(false);
  const { used, size } = tab.context;
  const percent = size ? Math.min(100, Math.round((100 * used) / size)) : 0;
  function show() {
    setOpen(true);
    attempt(() => api.POST("/api/tabs/{id}/measure", byId(tab.id)));
  }
  return (
    <>
      <Button
        id="meter"
        kind="ghost"
        class={percent >= NEARLY_FULL ? "full" : ""}
        label={size ? `Context ${percent}% full` : "Context and usage"}
        onClick={show}
      >
        {size === 0 && <Icon name="chart" />}
        {size > 0 && (
          <svg width="20" height="20" viewBox="0 0 20 20" aria-hidden="true">
            <circle cx="10" cy="10" r="7.5" />
            <circle cx="10" cy="10" r="7.5" pathLength="100" stroke-dasharray={`${percent} 100`} />
          </svg>
        )}
        {size > 0 && `${percent}%`}
      </Button>
      {open && <UsageSheet tab={tab} conversation={conversation} onClose={() => setOpen(false)} />}
    </>
  );
}
