import { useEffect, useRef, useState } from "preact/hooks";
import { Button, live, Spinner } from "../kit";
import { whenNear } from "../ui/near";

/** About what a flick scrolls while a page loads. */
const AHEAD_PIXELS = 1500;

interface EdgeProps {
  load: () => Promise<void>;
  label: string;
  /** The user is already scrolling this way. */
  ahead?: boolean;
}

/** Loads the next page when it scrolls near. Give it a new key for each page. */
export function Edge({ load, label, ahead }: EdgeProps) {
  const edge = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  const connected = live.value;
  useEffect(() => {
    if (!edge.current || !connected) return;
    return whenNear(edge.current, () => load().catch(() => setFailed(true)), ahead ? AHEAD_PIXELS : undefined);
  }, [connected]);
  return (
    <div class="earlier" ref={edge}>
      {failed || !connected ? <Button onClick={load}>{label}</Button> : <Spinner />}
    </div>
  );
}
