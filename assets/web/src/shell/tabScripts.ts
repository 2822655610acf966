/** Asks for all of a tab's scripts at once, which saves the round trip in which the browser would discover them. */
export function fetchTabScripts() {
  for (const script of document.querySelectorAll<HTMLLinkElement>(".tab-script")) script.rel = "modulepreload";
}
