/** What the planner knows of a file's functions: how much each one branches, and whether it does anything at all. */
import type { Codebase } from "../../code/codebase.ts";
import { type LineRange, touches } from "../../git/changed_lines.ts";
import { type Definition, hasGrammar, type Node, withTree } from "../../symbols/mod.ts";
import { isProse, statementsOf } from "../../symbols/splice.ts";
import type { FunctionFacts } from "./types.ts";

/** The tokens at which a run can go two ways, which are much the same in every language. */
const BRANCHES =
  "if elif elsif elseif unless guard for foreach while until case when catch except rescue && || and or ? ??"
    .split(" ");
const PLACEHOLDER =
  /^(?:\.\.\.|pass|\?\?\?|(?:raise|throw|panic|fatalError)\b.*not.?(?:yet.)?implemented.*|(?:todo|unimplemented)!?\(.*)$/is;
/** A statement that only stores or returns what it was given, or hands it to the parent class. */
const PLUMBING =
  /^(?:(?:(?:self|this|\$this)(?:\.|->)|@)#?\w+(?:\s*:[^=]+)?\s*=\s*[\w.$]+|super\b[^\n]*|return(?:\s+(?:(?:self|this)\.)?[#@]?\w+)?);?$/;

/** A file's functions and methods, or only those with `changed` lines. Null where we cannot outline its language. */
export async function functionsAt(
  { past, sources }: Codebase,
  commit: string,
  file: string,
  changed?: LineRange[],
): Promise<FunctionFacts[] | null> {
  const blob = await past.idAt(commit, file);
  const source = blob && await sources.at(file, blob);
  const symbols = source ? (await source.outline()).symbols : [];
  const functions = symbols.filter(({ kind, name }) =>
    (kind === "function" || kind === "method") && !/^tests?\.|`/.test(name)
  );
  if (functions.length === 0 || !source) return hasGrammar(file) ? [] : null;
  const bodies = hasGrammar(file) ? await withTree(file, source.text, (_, all) => bodiesAmong(all)) : null;
  const wanted = functions.filter(({ range }) =>
    !changed || touches(changed, [range.start.line + 1, range.end.line + 1])
  );
  const facts = wanted.map(({ name, range }) => (
    { name, lines: range.end.line - range.start.line + 1, branches: 0, isStub: false, ...bodies?.get(name) }
  ));
  // Of overloads, the longest stands for all.
  return [...new Map(facts.sort((a, b) => a.lines - b.lines).map((each) => [each.name, each])).values()];
}

function bodiesAmong(definitions: Definition[]): Map<string, Pick<FunctionFacts, "branches" | "isStub">> {
  const functions = definitions.filter(({ symbol }) => symbol.kind === "function" || symbol.kind === "method");
  return new Map([...Map.groupBy(functions, ({ symbol }) => symbol.name)].map(([name, overloads]) => {
    const bodies = overloads.flatMap(({ body }) => body ?? []);
    const branches = bodies.flatMap((body) => body.descendantsOfType(BRANCHES)).filter(({ isNamed }) => !isNamed);
    return [name, { branches: branches.length, isStub: bodies.every(isStub) }];
  }));
}

function isStub(body: Node): boolean {
  const statements = /block|body|compound|statements/.test(body.type) ? statementsOf(body) : [body];
  return statements.every((each) => isProse(each) || PLACEHOLDER.test(each.text) || PLUMBING.test(each.text.trim()));
}
