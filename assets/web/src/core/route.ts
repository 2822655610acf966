import { signal } from "@preact/signals";

interface Route {
  /** The decoded segments after `#/`. */
  path: string[];
  query: URLSearchParams;
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function read(): Route {
  const [, path = "", query] = /^#\/([^?]*)\??(.*)/.exec(location.hash) ?? [];
  return { path: path.split("/").filter(Boolean).map(decode), query: new URLSearchParams(query) };
}

export const route = signal(read());

addEventListener("hashchange", () => {
  route.value = read();
});

/** The address of a screen: `link("tabs", id, "files")`. */
export function link(...segments: string[]): string {
  return `#/${segments.map(encodeURIComponent).join("/")}`;
}

/** Goes to an address. With `replace`, Back skips the present screen. */
export function navigate(address: string, { replace = false } = {}) {
  if (replace) location.replace(address);
  else location.hash = address;
}
