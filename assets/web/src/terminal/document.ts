/**
 * A document for xterm.js to make its elements with. It styles them through style tags and
 * attributes, which the page's CSP refuses; these take the same text through the CSSOM instead.
 */
export function documentUnderPolicy(): { document: Document; dispose: () => void } {
  const sheets: CSSStyleSheet[] = [];

  function styleTag(): HTMLElement {
    const sheet = new CSSStyleSheet();
    sheets.push(sheet);
    document.adoptedStyleSheets.push(sheet);
    return Object.defineProperty(document.createElement("template"), "textContent", {
      set: (css: string) => sheet.replaceSync(css),
    });
  }

  const createElement = (tag: string) => (tag === "style" ? styleTag() : document.createElement(tag));

  // Its cells come from the real document, whichever it is given.
  HTMLSpanElement.prototype.setAttribute = function (name, value) {
    if (name === "style") this.style.cssText = value;
    else Element.prototype.setAttribute.call(this, name, value);
  };

  return {
    document: new Proxy(document, {
      get(target, name) {
        if (name === "createElement") return createElement;
        const member: unknown = Reflect.get(target, name);
        return typeof member === "function" ? member.bind(target) : member;
      },
    }),
    dispose() {
      document.adoptedStyleSheets = document.adoptedStyleSheets.filter((sheet) => !sheets.includes(sheet));
    },
  };
}
