import { Lexer, type Token } from "marked";

/** Splits growing Markdown into blocks, parsing again only what could still change. */
export class Blocks {
  private settled: Token[] = [];
  private settledText = "";
  private hasDefinitions = false;

  /** Returns the blocks of a text, and how many are final. A final block is the same object every time. */
  parse(source: string, growing: boolean): { blocks: Token[]; final: number } {
    const text = source.replace(/\r\n?/g, "\n");
    // A link's definition reaches into other blocks, so a text with any is read whole at its end.
    if (!text.startsWith(this.settledText) || (this.hasDefinitions && !growing)) {
      this.settled = [];
      this.settledText = "";
    }
    const tail = text.slice(this.settledText.length);
    const open = Lexer.lex(tail);
    this.hasDefinitions ||= Object.keys(open.links).length > 0;

    // A block is final once another has begun on a whole line: "2" may yet become a list's "2. next".
    const wholeLines = tail.lastIndexOf("\n");
    let offset = 0;
    let cut = { count: 0, offset };
    for (const [count, block] of open.entries()) {
      if (offset >= wholeLines) break;
      if (block.type !== "space") cut = { count, offset };
      if (!tail.startsWith(block.raw, offset)) break;
      offset += block.raw.length;
    }
    const blocks = this.settled.concat(open);
    this.settled = blocks.slice(0, this.settled.length + cut.count);
    this.settledText = text.slice(0, this.settledText.length + cut.offset);
    return { blocks, final: growing ? this.settled.length : blocks.length };
  }
}
