import { useState } from "preact/hooks";
import { api, type Conversation, call, useDebounced, useResource } from "../kit";

/** The one command that is the page's own: it opens the agent's login. */
export const LOGIN = "/login";

const TYPING_PAUSE_MS = 80;

interface Suggestion {
  /** What takes the place of the word being typed. */
  text: string;
  detail?: string;
}

function commands(conversation: Conversation, typed: string): Suggestion[] {
  const offered = (conversation.detail.value?.offer.commands ?? []).map(({ name, description, hint }) => ({
    text: `/${name}`,
    detail: hint ? `${description} (${hint})` : description,
  }));
  return [...offered.filter(({ text }) => text !== LOGIN), { text: LOGIN, detail: "Log in to this agent" }]
    .filter(({ text }) => text.includes(typed.slice(1).toLowerCase()))
    .sort((a, b) => Number(b.text.startsWith(typed)) - Number(a.text.startsWith(typed)));
}

/** Completes `/commands` at the start of a message and `@files` anywhere, given the text before the caret. */
export function useSuggestions(
  conversation: Conversation,
  typed: string,
  replaceWord: (word: string, text: string) => void,
) {
  const [chosen, setChosen] = useState({ word: "", index: 0 });
  const [dismissed, setDismissed] = useState<string>();
  const last = typed.slice(-300).split(/\s/).at(-1) ?? "";
  const word = typed !== dismissed && (last.startsWith("@") || (last.startsWith("/") && last === typed)) ? last : "";

  const mention = useDebounced(word.startsWith("@") ? word : "", TYPING_PAUSE_MS);
  const params = { path: { id: conversation.id }, query: { q: mention.slice(1) } };
  const files = useResource(
    async () => (mention ? call(api.GET("/api/tabs/{id}/completions", { params })) : []),
    [mention],
  );

  let suggestions: Suggestion[] = [];
  if (word.startsWith("/")) suggestions = commands(conversation, word);
  else if (word)
    suggestions = (files.data ?? []).map((path) => ({ text: /\s/.test(path) ? `@"${path}"` : `@${path}` }));
  const index = chosen.word === word ? chosen.index : 0;

  /** Reports whether the list took the key. */
  function onKey({ key }: KeyboardEvent): boolean {
    const current = suggestions[index];
    if (!current) return false;
    if (key === "ArrowDown" || key === "ArrowUp") {
      const next = (index + (key === "ArrowDown" ? 1 : suggestions.length - 1)) % suggestions.length;
      setChosen({ word, index: next });
      document.getElementById(`suggestion-${next}`)?.scrollIntoView({ block: "nearest" });
    } else if (key === "Escape") setDismissed(typed);
    else if (key === "Tab" || (key === "Enter" && current.text !== word)) replaceWord(word, `${current.text} `);
    else return false;
    return true;
  }

  const list = suggestions.length > 0 && (
    <div id="suggestions" role="listbox" aria-label="Suggestions" tabIndex={0}>
      {suggestions.map(({ text, detail }, at) => (
        <button
          type="button"
          role="option"
          class="row"
          id={`suggestion-${at}`}
          key={text}
          tabIndex={-1}
          aria-selected={at === index}
          onClick={() => replaceWord(word, `${text} `)}
        >
          <span class="row-text">
            <span class="truncate">{text}</span>
            {detail && <span class="muted small truncate">{detail}</span>}
          </span>
        </button>
      ))}
    </div>
  );
  return { list, onKey, active: list ? `suggestion-${index}` : undefined };
}
