import { createParser } from "eventsource-parser";
import { api, byId, hasStatus, request, type Schema } from "../kit";

const RETRY_MS = 1000;
/** Reins sends a heartbeat every 15 s, so this is two missed. */
const SILENCE_MS = 35_000;

export type LinkState = "connecting" | "live" | "ended";

interface Screen {
  write: (bytes: Uint8Array, reset: boolean, isPast: boolean) => void;
  onState: (state: LinkState) => void;
}

/** Joins a screen to a terminal on the workstation, and carries on from where it was after any gap. */
export class TerminalLink {
  private offset = 0;
  private closed = false;
  private stream = new AbortController();
  private pending?: Schema["TerminalInput"];
  private sending = false;

  constructor(
    private readonly id: string,
    private readonly screen: Screen,
  ) {
    document.addEventListener("visibilitychange", this.redial);
    this.follow();
  }

  close() {
    this.closed = true;
    document.removeEventListener("visibilitychange", this.redial);
    this.stream.abort();
  }

  /** Sends input in order: what is typed during one request goes in the next. */
  async send(input: Schema["TerminalInput"]) {
    this.pending = { ...this.pending, ...input, text: (this.pending?.text ?? "") + (input.text ?? "") };
    if (this.sending) return;
    this.sending = true;
    for (let body: typeof this.pending | undefined = this.pending; body; body = this.pending) {
      this.pending = undefined;
      // Keys are never sent again: a command could run twice. The screen shows what arrived.
      await api.POST("/api/terminals/{id}/input", { ...byId(this.id), body }).catch(() => {
        this.pending = undefined;
        this.redial();
      });
    }
    this.sending = false;
  }

  /** A connection that slept may be dead without having closed. */
  private redial = () => this.stream.abort();

  private async follow() {
    while (!this.closed) {
      this.stream = new AbortController();
      try {
        await this.read(this.stream.signal);
      } catch (error) {
        if (hasStatus(error, 404) || hasStatus(error, 401)) this.end();
      }
      if (this.closed || this.stream.signal.aborted) continue;
      this.screen.onState("connecting");
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  private async read(signal: AbortSignal) {
    let isPast = this.offset === 0;
    const parser = createParser({
      onEvent: ({ data }) => {
        const output: Schema["TerminalOutput"] = JSON.parse(data);
        const bytes = Uint8Array.from(atob(output.data ?? ""), (character) => character.charCodeAt(0));
        this.screen.write(bytes, !!output.reset, isPast);
        this.offset = output.offset ?? 0;
        isPast = false;
        if (output.ended) this.end();
        else this.screen.onState("live");
      },
    });
    let silence = setTimeout(this.redial, SILENCE_MS);
    try {
      const response = await request(`api/terminals/${this.id}/output`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify({ offset: this.offset }),
        signal,
      });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        clearTimeout(silence);
        silence = setTimeout(this.redial, SILENCE_MS);
        parser.feed(chunk.value);
      }
    } finally {
      clearTimeout(silence);
    }
  }

  private end() {
    this.close();
    this.screen.onState("ended");
  }
}
