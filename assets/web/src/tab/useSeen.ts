import { useEffect } from "preact/hooks";
import { afterPaint, api, byId, type Tab } from "../kit";

/** Reins holds back alerts for a minute after the user touches a tab; this keeps that fresh. */
const TOUCH_MS = 20_000;

/** Tells Reins that the user is looking at this tab. */
export function useSeen({ id, unread }: Tab) {
  useEffect(() => {
    // Nothing is lost if this fails: the tab stays unread, or alerts once too often.
    const report = (what: "seen" | "touch") => api.POST(`/api/tabs/{id}/${what}`, byId(id)).catch(() => {});
    let last = 0;
    const touched = () => {
      if (Date.now() - last < TOUCH_MS) return;
      last = Date.now();
      afterPaint(() => report("touch"));
    };
    const shown = () => unread && !document.hidden && report("seen");
    shown();
    const listening = new AbortController();
    document.addEventListener("visibilitychange", shown, listening);
    for (const type of ["pointerdown", "keydown"]) document.addEventListener(type, touched, listening);
    return () => listening.abort();
  }, [id, unread]);
}
