import { cutOff, failures } from "../core/stream";
import { api, Button, call, Spinner, useResource } from "../kit";

/** After this many failed dials the cause may be a certificate warning, which only a reload shows again. */
const FAILURES_BEFORE_RELOAD = 3;

export function Banners() {
  const banner = useResource(() => call(api.GET("/api/status")), []).data?.banner;
  return (
    <>
      {banner && (
        <aside class="banner" aria-label="About this Reins">
          {banner}
        </aside>
      )}
      {cutOff.value && (
        <div id="connection" class="banner warn" role="status">
          <Spinner />
          {navigator.onLine ? "Reconnecting to the workstation…" : "Offline. Messages will wait."}
          {failures.value >= FAILURES_BEFORE_RELOAD && navigator.onLine && (
            <Button kind="ghost" onClick={() => location.reload()}>
              Reload
            </Button>
          )}
        </div>
      )}
    </>
  );
}
