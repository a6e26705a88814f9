/** How a language puts code of ours into a function: a tripwire for evidence, and a trace or an abort for `mutate`. */
import type { Node } from "web-tree-sitter";

/** Text to put at an offset, in place of what runs to `end` if that is given. */
export interface Splice {
  at: number;
  end?: number;
  text: string;
}

/**
 * A wire signals by making the file `head + tail` and writing in it where its own code was loaded from. The one-time
 * value spans the two halves, so that no source text holds it. Both are ready quoted, as in JSON.
 */
export interface Signal {
  head: string;
  tail: string;
  /** An identifier that nothing else uses. */
  name: string;
}

/** How to set a tripwire in one language. Edits add no line where they can help it, so line numbers stay true. */
export interface Wire {
  /** Edits that signal on entry to a function. None if nothing runs there. */
  enter(body: Node, signal: Signal, definition: Node): Splice[];
  /** What the file needs once, such as an import. */
  support?(root: Node, signal: Signal, source: string): Splice[];
}

/** The first word of a line in a trace's log. The file's number, the block's and the running test follow. */
export const TRACE_MARK = "shadow-trace";

export interface Trace {
  /** The log's path, quoted. */
  log: string;
  /** The file's number, which is also in the names that we add to it. */
  file: number;
  blocks: number;
}

/** How `mutate` changes and traces one language. */
export interface Dialect {
  /** Ends the test process. An exception would not do, since a test that expects one would take it for a pass. */
  abort: string;
  /** What stands in for a dropped statement. */
  nothing: string;
  /** Where a build may leave code out: a statement that the compiler refuses, with `name` in its message. */
  refusal?(name: string): string;
  /** The default is `!`. */
  not?: string;
  /** Edits that run a statement first in a block, a lone statement or a function's lone expression. */
  enter(body: Node, statement: string, source: string): Splice[];
  /** A statement that logs a block's number. */
  trace(block: number, trace: Trace): string;
  /** What a traced file needs once. */
  support?(root: Node, source: string, trace: Trace): Splice[];
  /** A function that is to be left as it is. */
  skips?(definition: Node): boolean;
}

/** A docstring or a directive, which has to stay first. */
export function isProse({ type, firstChild }: Node): boolean {
  return type === "expression_statement" && /string$/.test(firstChild?.type ?? "");
}

export function statementsOf(block: Node): Node[] {
  return block.namedChildren.filter((node) => !node.type.includes("comment"));
}

/** Puts a statement first in a block with braces, but after the leading statements that `staysFirst`. */
export function firstIn(block: Node, text: string, staysFirst?: (node: Node) => boolean): Splice[] {
  let last: Node | undefined;
  for (const node of statementsOf(block)) {
    if (!staysFirst?.(node)) break;
    last = node;
  }
  return [{ at: last?.endIndex ?? block.startIndex + 1, text: ` ${text} ` }];
}

/** Puts a statement first in a closure, whose parameters, if it has any, end at this token. */
export function afterToken(closure: Node, token: string, text: string): Splice[] {
  const end = closure.children.find((node) => node.type === token)?.endIndex;
  return [{ at: end ?? closure.startIndex + 1, text: ` ${text} ` }];
}

export function around(node: Node, before: string, after: string): Splice[] {
  return [{ at: node.startIndex, text: before }, { at: endOfCode(node), text: after }];
}

/** A statement with no semicolon takes in the comment that follows it on its line. */
function endOfCode(node: Node): number {
  const last = node.lastChild?.endIndex === node.endIndex &&
    node.children.findLast(({ type }) => !type.includes("comment"));
  return last ? endOfCode(last) : node.endIndex;
}

export function atTop(source: string, text: string): Splice {
  return { at: source.startsWith("\uFEFF") ? 1 : 0, text };
}

/** Makes edits that do not overlap. */
export function edited(source: string, edits: Splice[]): string {
  let result = "";
  let done = 0;
  for (const { at, end = at, text } of edits.toSorted((a, b) => a.at - b.at)) {
    result += source.slice(done, at) + text;
    done = end;
  }
  return result + source.slice(done);
}

/** For languages in which `$` starts an interpolation. */
export function withoutDollars(quoted: string): string {
  return quoted.replaceAll("$", "\\$");
}
