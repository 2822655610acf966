import { useEffect, useRef, useState } from "preact/hooks";
import { Button, live, Spinner } from "../kit";
import { whenNear } from "../ui/near";

/** Loads the next page when it scrolls near. Give it a new key for each page. */
export function Edge({ load, label }: { load: () => Promise<void>; label: string }) {
  const edge = useRef<HTMLDivElement>(null);
  const [failed, setFailed] = useState(false);
  const connected = live.value;
  useEffect(() => {
    if (!edge.current || !connected) return;
    return whenNear(edge.current, () => load().catch(() => setFailed(true)));
  }, [connected]);
  return (
    <div class="earlier" ref={edge}>
      {failed || !connected ? <Button onClick={load}>{label}</Button> : <Spinner />}
    </div>
  );
}
