import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { Empty, Loading, Notice } from "../ui/layout";
import { errorText } from "../ui/toast";
import { topicChanges } from "./events";
import { reconnects } from "./stream";

interface Resource<T> {
  /** The latest answer. It stays while a newer one is fetched, until the inputs change. */
  data?: T;
  error?: string;
  reload: () => void;
}

/** Fetches when the inputs change, when the stream announces the topic, and after a reconnect. */
export function useResource<T>(fetcher: () => Promise<T>, inputs: unknown[], topic?: string): Resource<T> {
  const state = useMemo((): { data?: T; error?: string } => ({}), inputs);
  const [, redraw] = useState({});
  const [reloads, setReloads] = useState(0);
  const changes = topic && topicChanges(topic).value;
  useLayoutEffect(() => {
    let wanted = true;
    const settle = (result: typeof state) => wanted && redraw({ ...Object.assign(state, result) });
    fetcher().then(
      (data) => settle({ data, error: undefined }),
      (error) => settle({ error: errorText(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [state, reloads, changes, reconnects.value]);
  return { ...state, reload: () => setReloads((count) => count + 1) };
}

/** Draws a resource: a spinner, then its data, or its error with a way to try again. */
export function Loaded<T>({ of, children }: { of: Resource<T>; children: (data: T) => ComponentChildren }) {
  if (of.data !== undefined) {
    return (
      <>
        {of.error && <Notice tone="warn">{of.error}</Notice>}
        {children(of.data)}
      </>
    );
  }
  if (!of.error) return <Loading />;
  return (
    <Empty icon="alert" title="This did not load">
      <p>{of.error}</p>
      <Button onClick={of.reload}>Try again</Button>
    </Empty>
  );
}

/** The value, once it has stopped changing for a moment: for searching as the user types. */
export function useDebounced<T>(value: T, delay = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delay);
    return () => clearTimeout(timer);
  }, [value, delay]);
  return settled;
}
