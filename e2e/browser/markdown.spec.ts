import { expect, test } from "@playwright/test";
import { Lexer } from "marked";
import { Blocks } from "../../assets/web/src/markdown/blocks.ts";

const text = [
  "# Title\n\nA paragraph\n#not a heading\n\nSetext\n======",
  "1. one\n\n2. two\n   - nested\n\n   more of two\n\n10. ten",
  "```js\nlet a;\n\n# no heading\n```\ntext\n| a | b |\n|---|---|\n| 1 | 2 |",
  "> quote\nlazy\n\n    indented\n\n    code\n\n---\n- [x] done\n-not an item",
  "<div>\nhtml\n</div>\n\nThe end.\r\n\r\nAfter CRLF.",
].join("\n\n");

test("Markdown read as it streams equals Markdown read whole, at every length", () => {
  for (const step of [1, 3, 17]) {
    const blocks = new Blocks();
    for (let length = 0; length <= text.length; length += step) {
      const start = text.slice(0, length);
      expect(blocks.parse(start, true).blocks, JSON.stringify(start)).toEqual([...Lexer.lex(start)]);
    }
  }
});

test("finished blocks are not parsed again", () => {
  const blocks = new Blocks();
  const before = blocks.parse(text, true);
  const after = blocks.parse(`${text} More.`, true);
  expect(before.blocks.length - before.final).toBeLessThanOrEqual(3);
  for (let index = 0; index < before.final; index++) expect(after.blocks[index]).toBe(before.blocks[index]);
});

test("a link defined after its use works once the reply has ended", () => {
  const linked = "See [it].\n\nMore.\n\nMore.\n\n[it]: https://example.com\n";
  const blocks = new Blocks();
  for (let length = 0; length <= linked.length; length++) blocks.parse(linked.slice(0, length), true);
  expect(blocks.parse(linked, false).blocks).toEqual([...Lexer.lex(linked)]);
});
