import { useEffect, useState } from "preact/hooks";
import { api, byId, call, errorText, type Schema } from "../kit";

const RETRY_MS = 2000;

type Pairing = Schema["Pairing"];

/** Resolves with the pairing once it has changed. A proxy or a sleeping phone may cut the wait short. */
async function nextChange(pairing: Pairing, signal: AbortSignal): Promise<Pairing> {
  const { id, state, code, expiresAt } = pairing;
  try {
    const body = { id, state, code, expiresAt };
    return { ...pairing, ...(await call(api.POST("/api/pairings/{id}/wait", { ...byId(id), body, signal }))) };
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return pairing;
  }
}

/** Keeps an invitation open while a screen shows it: a new one when it expires, and none afterwards. */
export function usePairing(away: boolean) {
  const [shown, setShown] = useState<{ data?: Pairing; error?: string }>({});
  const [renewals, setRenewals] = useState(0);
  const reload = () => setRenewals((count) => count + 1);
  useEffect(() => {
    const leaving = new AbortController();
    const { signal } = leaving;
    const left = new Promise((resolve) => signal.addEventListener("abort", resolve));
    async function invite() {
      let pairing = await call(api.POST("/api/pairings", { body: { away } }));
      // If this fails, the pairing still ends within minutes.
      left.then(() => api.DELETE("/api/pairings/{id}", byId(pairing.id))).catch(() => {});
      while (!signal.aborted) {
        if (pairing.state === "expired") return reload();
        setShown({ data: pairing });
        if (pairing.state === "used") return;
        pairing = await nextChange(pairing, signal);
      }
    }
    setShown({});
    invite().catch((error) => signal.aborted || setShown({ error: errorText(error) }));
    return () => leaving.abort();
  }, [away, renewals]);
  return { ...shown, reload };
}
