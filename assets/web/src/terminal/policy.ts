import type { Terminal } from "@xterm/xterm";

// xterm.js styles itself through style tags and attributes, which the page's CSP refuses.
// This hands the browser the same text through the CSSOM instead.

HTMLSpanElement.prototype.setAttribute = function (name, value) {
  if (name === "style") this.style.cssText = value;
  else Element.prototype.setAttribute.call(this, name, value);
};

/** Opens a terminal, which is when it makes its style tags. Returns a function that removes their styles. */
export function openUnderPolicy(terminal: Terminal, host: HTMLElement): () => void {
  const sheets: CSSStyleSheet[] = [];
  const create = document.createElement.bind(document);

  function styleTag(): HTMLElement {
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(create("template"), "textContent", { set: (css: string) => sheet.replaceSync(css) });
  }

  Object.assign(document, { createElement: (tag: string) => (tag === "style" ? styleTag() : create(tag)) });
  try {
    terminal.open(host);
  } finally {
    Reflect.deleteProperty(document, "createElement");
  }
  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
  };
}
