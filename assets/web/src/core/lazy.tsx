import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { Button } from "../ui/Button";
import { Empty, Loading } from "../ui/layout";

/** A component whose code loads when it is first drawn, or on `preload`. */
export function lazy<P extends object>(load: () => Promise<{ default: FunctionComponent<P> }>) {
  const loaded = signal<FunctionComponent<P> | "failed">();
  let loading: Promise<void> | undefined;
  async function start() {
    loaded.value = await load().then(
      (module) => module.default,
      () => "failed" as const,
    );
  }
  function preload() {
    loading ??= start();
    return loading;
  }
  function Lazy(props: P) {
    preload();
    const Component = loaded.value;
    if (Component !== "failed") return Component ? <Component {...props} /> : <Loading />;
    // A browser remembers that an import failed, so only a reload tries again.
    return (
      <Empty icon="alert" title="This did not load">
        <p>Check the connection to the workstation, then reload.</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
  return Object.assign(Lazy, { preload });
}
