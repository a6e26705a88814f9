/** What a piece of code is for, as far as its syntax tells: to refuse input, only to save time, or nothing any more. */
import type { Node } from "../../symbols/mod.ts";
import { statementsOf } from "../../symbols/splice.ts";

/** What a guard keeps out: an attack or an input past a limit, a wrong value, or only a wrong type or no value. */
export type Guard = "hostile" | "value" | "type";

const REFUSES =
  /^(?:raise|throw)\b|^(?:panic!?|bail!|reject)\(|^(?:return\b[^]*)?\b(?:Err\(|errors\.New\(|Errorf\(|[Ee]rr[A-Z]\w+|new \w*Error\(|createError\(|reject\()/;
const LEAVES = /^(?:return|continue|break)\b/;
/** An error that no caller can cause, or one that is only passed on. */
const NOT_THE_CALLERS =
  /unreachable|impossible|(?:should|can|must)(?:n't| ?not| never) (?:happen|occur|be reached|get)|internal|\bbug\b|NotImplemented|Assertion|ImportError|^(?:raise|throw (?:e|err|error));?$/i;
const HOSTILE =
  /__proto__|["'](?:constructor|prototype)["']|["']\.\.[/\\]*["']|\\0|\\x00|\\r|compare_digest|timingSafeEqual|ConstantTime|overflow|(?<![a-z])(?:max|limit|depth|unsafe|expir)|[a-z_](?:Max|Limit|Depth|Unsafe)|\b(?:MAX|Max)/;
const TYPE_TEST =
  /\btypeof\b|\binstanceof\b|\bis(?:instance|subclass|Array)\(|\b(?:callable|hasattr|Kind|Type(?:Of)?)\(|== ""$|\b(?:nil|None|null|undefined)\b|^(?:!|not )?[\w.$]+$/;
const EMPTY = /^(?:(?:len\([\w.]+\)|[\w.$]+\.(?:length|size|len\(\))) (?:===? 0|< 1)|[\w.]+\.is_empty\(\))$/;
const MOST_STATEMENTS = 4;

export function statementsIn(branch: Node): Node[] {
  return (/block$/.test(branch.type) ? statementsOf(branch) : [branch])
    .flatMap((each) => each.type === "statement_list" ? statementsOf(each) : each);
}

/** Undefined where the branch does not turn input away. */
export function guardOf(condition: Node, branch: Node): Guard | undefined {
  const statements = statementsIn(branch).map(({ text }) => text);
  const last = statements.at(-1) ?? "";
  if (statements.length > MOST_STATEMENTS || NOT_THE_CALLERS.test(last)) return undefined;
  if (/\b(?:err|error)\b/.test(condition.text)) return undefined;
  // A callback gets its error in the statement before the `return`.
  const refuses = REFUSES.test(last) || (LEAVES.test(last) && REFUSES.test(`return ${statements.at(-2) ?? ""}`));
  if (!refuses) return LEAVES.test(last) && /__proto__|["']\.\.["']/.test(condition.text) ? "hostile" : undefined;
  if (TYPE_TEST.test(condition.text) || EMPTY.test(condition.text)) return "type";
  return HOSTILE.test(condition.text) ? "hostile" : "value";
}

const FOR_SPEED =
  /\b(?:fast[- ]?path|short[- ]?(?:cut|circuit)|optimi[sz]|perf(?:ormance)?\b|speed|faster|pre-?alloc)/i;
const HOUSEKEEPING =
  /cache|memo|pool|\.(?:grow|reserve\w*|shrink_to_fit|r?(?:un)?lock|close|flush|helper|unref|captureStackTrace|sleep)\(/i;

/** Whether code only saves time or tidies up, so that the results are the same without it. */
export function isHousekeeping(statement: Node): boolean {
  const comments = [statement.previousNamedSibling, statement.childForFieldName("consequence")?.firstNamedChild];
  return HOUSEKEEPING.test(statement.text.split("\n")[0]) ||
    comments.some((node) => node?.type.includes("comment") && FOR_SPEED.test(node.text));
}

/** Rust leaves out of the build what stands under a `cfg` that does not hold. */
export function isConditional(node: Node, body: Node): boolean {
  for (let at: Node | null = node; at && at.id !== body.id; at = at.parent) {
    const attributes = [at.previousNamedSibling, at.firstNamedChild].filter((each) => each?.type === "attribute_item");
    if (attributes.some((each) => each!.text.startsWith("#[cfg("))) return true;
  }
  return false;
}

const DEPRECATED = /@deprecated\b|#\[deprecated\b|^\W*Deprecated:|\.\. deprecated::|^\s*@[\w.]*deprecat/im;

/** By the comments and attributes above a definition, its docstring, or a warning that it always gives. */
export function isDeprecated(definition: Node, body: Node | null): boolean {
  const head = [definition.text.slice(0, (body?.startIndex ?? definition.startIndex) - definition.startIndex)];
  const outer = definition.parent?.type.match(/^(?:export_statement|decorated_definition)$/);
  let above = (outer && !definition.previousNamedSibling ? definition.parent! : definition).previousNamedSibling;
  for (; above && /comment$|^(?:attribute_item|decorator)$/.test(above.type); above = above.previousNamedSibling) {
    head.push(above.text);
  }
  const own = body ? statementsIn(body).filter(({ type }) => type === "expression_statement") : [];
  return head.some((text) => DEPRECATED.test(text)) ||
    own.some(({ text }) => /^\s*\.\. deprecated::|^\W*deprecated\b|\bDeprecationWarning\b/im.test(text));
}

const MINIFIED_LINE = 300;

export function isMinified(text: string): boolean {
  return text.length / text.trim().split("\n").length > MINIFIED_LINE;
}

/** A file that is minified, or that its authors have taken out of their own checks. */
export function isUncared(text: string): boolean {
  return /^\s*\/[/*]+\s*@ts-nocheck\b/m.test(text) || isMinified(text);
}
