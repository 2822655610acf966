import {
  api,
  askText,
  Button,
  byId,
  type Conversation,
  Icon,
  IconButton,
  type Item,
  isQueued,
  type Outgoing,
  release,
  type Tab,
  takeBack,
} from "../kit";
import { Bubble } from "../transcript/Message";
import { byItem } from "./actions";

function Queued({ tab, item }: { tab: Tab; item: Item }) {
  const named = byItem(tab.id, item.id);
  const save = (text: string) => api.PATCH("/api/tabs/{id}/messages/{item}", { ...named, body: { text } });
  const edit = () =>
    askText({
      title: "Edit queued message",
      label: "Message",
      action: "Save",
      value: item.text,
      multiline: true,
      save,
    });
  return (
    <div class="message waiting" data-kind="user" data-status="pending">
      <Bubble message={item} tab={tab.id} />
      <div class="message-foot">
        <Icon name="clock" size={14} />
        Queued
        <IconButton icon="edit" label="Edit queued message" onClick={edit} />
        <IconButton
          icon="trash"
          label="Remove queued message"
          onClick={() => api.DELETE("/api/tabs/{id}/messages/{item}", named)}
        />
      </div>
    </div>
  );
}

function Unsent({ tab, message }: { tab: Tab; message: Outgoing }) {
  return (
    <div class={message.waiting ? "message waiting" : "message sending"} data-outbox>
      <Bubble message={message} tab={tab.id} />
      {message.waiting && (
        <div class="message-foot">
          <Icon name="clock" size={14} />
          {message.held ?? "Waiting for the connection"}
          <IconButton icon="edit" label="Move back to the message box" onClick={() => takeBack(message)} />
        </div>
      )}
      {message.held && (
        <Button kind="primary" onClick={() => release(message, tab)}>
          Send anyway
        </Button>
      )}
    </div>
  );
}

interface Props {
  tab: Tab;
  conversation: Conversation;
  outgoing: Outgoing[];
}

/** The messages that the agent has yet to get: those queued on the workstation, then those still on this device. */
export function Waiting({ tab, conversation, outgoing }: Props) {
  const queued = conversation.items.value.filter((item) => isQueued(item.peek()));
  return (
    <>
      {queued.map(({ value: item }) => (
        <Queued key={item.id} tab={tab} item={item} />
      ))}
      {tab.paused && queued.length > 0 && (
        <div class="message-foot">
          The queue is paused.
          <Button onClick={() => api.POST("/api/tabs/{id}/resume", byId(tab.id))}>Resume queue</Button>
        </div>
      )}
      {outgoing.map(
        (message) => !conversation.has(message.id) && <Unsent key={message.id} tab={tab} message={message} />,
      )}
    </>
  );
}
