import { signal } from "@preact/signals";
import { api, call, token } from "../core/api";
import { navigate } from "../core/route";
import { errorText, toast } from "../ui/toast";

/** Whether a link's secret is being exchanged for a token. */
export const redeeming = signal(false);
/** Why the last link or code was refused. */
export const pairingError = signal("");

const systems = { iPhone: "iPhone", iPad: "iPad", Android: "Android", Mac: "Mac", Windows: "Windows", Linux: "Linux" };
const browsers = {
  Edg: "Edge",
  Firefox: "Firefox",
  FxiOS: "Firefox",
  Chrom: "Chrome",
  CriOS: "Chrome",
  Safari: "Safari",
};

/** A name by which the user will know this device in the list of devices. */
function deviceName(): string {
  const find = (names: Record<string, string>) =>
    Object.entries(names).find(([sign]) => navigator.userAgent.includes(sign))?.[1];
  const browser = matchMedia("(display-mode: standalone)").matches ? "Reins app" : (find(browsers) ?? "Browser");
  return `${browser} on ${find(systems) ?? "a device"}`;
}

export async function pair(proof: { secret: string } | { code: string }) {
  pairingError.value = "";
  try {
    token.value = (await call(api.POST("/api/pair", { body: { ...proof, name: deviceName() } }))).token;
  } catch (error) {
    pairingError.value = errorText(error);
  }
}

async function redeemLink() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const secret = fragment.get("pair");
  if (!secret) return;
  redeeming.value = true;
  // The secret leaves the address bar and the history before anything else happens.
  navigate(`#${fragment.get("next") ?? "/"}`, { replace: true });
  await pair({ secret });
  if (pairingError.value && token.value) toast(pairingError.value);
  redeeming.value = false;
}

/** Signs in from a `#pair=` link, also one opened over a page that is already there. */
export function watchPairingLinks() {
  redeemLink();
  addEventListener("hashchange", redeemLink);
}
