import { useEffect, useState } from "preact/hooks";
import { IconButton, toast } from "../kit";

/** The part of the Web Speech API in use here, which TypeScript's DOM types lack. */
interface Recognition {
  continuous: boolean;
  onresult: (event: { resultIndex: number; results: SpeechRecognitionResultList }) => void;
  onerror: (event: { error: string }) => void;
  onend: () => void;
  start(): void;
  stop(): void;
}

declare global {
  interface Window {
    SpeechRecognition?: new () => Recognition;
    webkitSpeechRecognition?: new () => Recognition;
  }
}

const problems: Record<string, string> = {
  "not-allowed": "The microphone is blocked. Allow it for this site in the browser's settings.",
  "audio-capture": "No microphone was found.",
  network: "The browser could not reach its speech service.",
  "no-speech": "Nothing was heard.",
};

/** A microphone button, where the browser has speech recognition. */
export function Dictate({ onWords }: { onWords: (words: string) => void }) {
  const [listening, setListening] = useState<Recognition>();
  useEffect(() => () => listening?.stop(), [listening]);
  const Speech = window.SpeechRecognition ?? window.webkitSpeechRecognition;
  if (!Speech) return null;

  const start = () => {
    const recognition = new Speech();
    recognition.continuous = true;
    recognition.onresult = ({ resultIndex, results }) => {
      for (const result of [...results].slice(resultIndex))
        if (result.isFinal) onWords(result[0]?.transcript.trim() ?? "");
    };
    recognition.onerror = ({ error }) => error !== "aborted" && toast(problems[error] ?? `Dictation failed: ${error}.`);
    recognition.onend = () => setListening(undefined);
    recognition.start();
    setListening(recognition);
  };
  return (
    <IconButton
      icon="mic"
      class={listening ? "listening" : ""}
      label={listening ? "Stop dictating" : "Dictate"}
      onClick={listening ? () => setListening(undefined) : start}
    />
  );
}
