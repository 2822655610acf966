/** Safari reads the address some time after the click. */
const KEEP_MS = 60_000;

/** Hands content to the browser as a download. */
export function saveFile(content: Blob, name: string) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
