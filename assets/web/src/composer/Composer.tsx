import "./composer.css";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  afterPaint,
  agentName,
  attempt,
  Button,
  type Conversation,
  type Draft,
  draftOf,
  IconButton,
  link,
  navigate,
  Spinner,
  sendMessage,
  type Tab,
  touch,
} from "../kit";
import { warmTab } from "../tab/actions";
import { missing } from "../tab/offer";
import { AttachmentView } from "../transcript/AttachmentView";
import { Activity } from "./Activity";
import { Attach, useUploads } from "./Attach";
import { Dictate } from "./Dictate";
import { AgentPick, LevelPick, ModelPick } from "./pickers";
import { LOGIN, useSuggestions } from "./suggestions";

/** The key code of a key that an input method has taken. Safari gives it to the Enter that ends a composition. */
const IME_KEY = 229;

const blank: Draft = { text: "", attachments: [] };

/** A tap on a button must not close the keyboard, which would move that button from under the finger. */
function keepFocus(event: MouseEvent) {
  if (event.target instanceof Element && event.target.closest("button") && !event.target.closest("dialog"))
    event.preventDefault();
}

export function Composer({ tab, conversation }: { tab: Tab; conversation: Conversation }) {
  const box = useRef<HTMLTextAreaElement>(null);
  const draft = draftOf(tab.id);
  const { text, attachments } = draft.value ?? blank;
  const [caret, setCaret] = useState(text.length);
  const { uploading, attach } = useUploads(tab.id);

  function edit(change: Partial<Draft>) {
    draft.value = { ...(draft.peek() ?? blank), ...change };
  }
  /** Puts text at the caret, in the place of a word just before it. */
  function replaceWord(word: string, replacement: string) {
    const element = box.current;
    if (!element) return;
    element.setRangeText(replacement, element.selectionStart - word.length, element.selectionEnd, "end");
    setCaret(element.selectionEnd);
    edit({ text: element.value });
  }
  function addWords(words: string) {
    const before = box.current?.value.slice(0, box.current.selectionStart) ?? "";
    replaceWord("", /\S$/.test(before) ? ` ${words}` : words);
  }
  function startWord(first: string) {
    if (first === "/") box.current?.setSelectionRange(0, 0);
    addWords(first);
    // The menu that asked for this still holds the focus.
    requestAnimationFrame(() => box.current?.focus());
  }
  const suggestions = useSuggestions(conversation, text.slice(0, caret), replaceWord);

  const busy = tab.state !== "idle";
  const steers = busy && !tab.stopping && !missing(conversation, "steer");
  const noImages = missing(conversation, "images");
  const ready = (!!text.trim() || attachments.length > 0) && !uploading;
  function send(queue: boolean) {
    if (!ready) return;
    if (text.trim() === LOGIN) navigate(link("agents", tab.agent));
    else sendMessage(tab, { text, attachments, queue });
    draft.value = undefined;
  }
  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing || event.keyCode === IME_KEY) return;
    if (suggestions.onKey(event)) return event.preventDefault();
    const newLine = event.shiftKey || (touch.value && !event.ctrlKey && !event.metaKey);
    if (event.key !== "Enter" || newLine) return;
    event.preventDefault();
    attempt(() => send(event.altKey || (busy && !steers)));
  }

  // An agent takes hundreds of megabytes, so merely looking through old tabs starts none.
  const browsing = useRef(false);
  useLayoutEffect(() => {
    browsing.current = !!tab.turn;
    if (!touch.peek()) box.current?.focus();
    browsing.current = false;
  }, []);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the focus where it is
    <div class="composer" onMouseDown={keepFocus}>
      {suggestions.list}
      <Activity tab={tab} steps={conversation.detail.value?.steps ?? []}>
        {steers && ready && (
          <Button id="queue" kind="ghost" onClick={() => send(true)}>
            Queue instead
          </Button>
        )}
      </Activity>
      <div class="composer-box">
        {attachments.length + uploading > 0 && (
          <div class="attached">
            {attachments.map((attachment) => (
              <div class="cluster" key={attachment.id}>
                <AttachmentView tab={tab.id} attachment={attachment} />
                <IconButton
                  icon="close"
                  label={`Remove ${attachment.name}`}
                  onClick={() => edit({ attachments: attachments.filter(({ id }) => id !== attachment.id) })}
                />
              </div>
            ))}
            {uploading > 0 && <Spinner />}
          </div>
        )}
        {/* Where the browser cannot fit the box to its text, the copy in data-text does, with no measuring. */}
        <div class="composer-text" data-text={text.slice(0, 4000)}>
          <textarea
            id="message"
            ref={box}
            rows={1}
            dir="auto"
            aria-label="Message"
            aria-autocomplete="list"
            aria-controls={suggestions.active && "suggestions"}
            aria-activedescendant={suggestions.active}
            placeholder={
              busy
                ? steers
                  ? `Steer ${agentName(tab.agent)}…`
                  : "Queue a message…"
                : `Message ${agentName(tab.agent)}…`
            }
            value={text}
            onFocus={() => browsing.current || warmTab(tab)}
            onKeyDown={onKeyDown}
            onKeyUp={(event) => setCaret(event.currentTarget.selectionStart)}
            onClick={(event) => setCaret(event.currentTarget.selectionStart)}
            onInput={({ currentTarget }) => {
              if (!text) afterPaint(() => warmTab(tab));
              setCaret(currentTarget.selectionStart);
              edit({ text: currentTarget.value });
            }}
            onPaste={(event) => {
              // Office programs put a picture of the text beside the text itself.
              if (!event.clipboardData?.files.length || event.clipboardData.types.includes("text/rtf")) return;
              event.preventDefault();
              attach(event.clipboardData.files);
            }}
          />
        </div>
        <div class="composer-tools">
          <Attach
            noImages={noImages}
            noFiles={tab.run === "oneshot" ? noImages : undefined}
            // Whether a first tab takes images is known only once its agent runs.
            onOpen={() => noImages && warmTab(tab)}
            onFiles={attach}
            onType={startWord}
          />
          <AgentPick tab={tab} />
          <ModelPick tab={tab} conversation={conversation} />
          <LevelPick tab={tab} conversation={conversation} />
          <span class="grow" />
          <Dictate onWords={addWords} />
          <Button
            id="send"
            kind="primary"
            icon={busy ? undefined : "send"}
            label={busy ? undefined : "Send"}
            disabled={!ready}
            onClick={() => send(busy && !steers)}
          >
            {busy && (steers ? "Steer" : "Queue")}
          </Button>
        </div>
      </div>
    </div>
  );
}
