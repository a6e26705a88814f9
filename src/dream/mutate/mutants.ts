/** The changes that are worth trying in a function. Those that would most likely change nothing are left out. */
import type { Node } from "../../symbols/mod.ts";
import { type Dialect, edited, statementsOf } from "../../symbols/splice.ts";
import { type Guard, guardOf, isConditional, isHousekeeping, statementsIn } from "./purpose.ts";

export type Kind = "abort" | "abort-branch" | "boundary" | "flip" | "drop-operand" | "drop" | "undo";

export interface Mutant {
  kind: Kind;
  file: string;
  symbol: string;
  /** The offset of `from` in the file. */
  at: number;
  from: string;
  to: string;
  /** What a note quotes besides: the operator, the dropped operand or the branch's condition. */
  part: string;
  /** The offset of the innermost traced block that it lies in; for an abort, of the block that aborts. */
  block: number;
  /** For the abort of a branch, the offset of the block that holds its `if`. */
  outer?: number;
  /** It is in the condition or the branch of an `if` that turns input away. */
  guard?: Guard;
  /** No test could catch it, or it may not be built. It is listed only so that old receipts find it. */
  isFutile?: boolean;
}

export interface Place {
  file: string;
  symbol: string;
  source: string;
  dialect: Dialect;
}

export const SHIFTED: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

const BLOCK = /^(?:statement_)?block$/;
const IF = /^(?:if_statement|if_expression|elif_clause)$/;
const CHOICE = /^(?:ternary|conditional)_expression$/;
/** Nodes whose blocks may not run although the code around them does. Loops are too hot to trace. */
const BRANCHING =
  /^(?:(?:else|except|catch|case)_clause|match_arm|arrow_function|function_(?:definition|declaration|expression)|method_definition|func_literal|closure_expression)$/;
const CALL = /^(?:call|call_expression|await|await_expression|try_expression|delete_statement|defer_statement)$/;
const UPDATE =
  /^(?:augmented_assignment(?:_expression)?|compound_assignment_expr|update_expression|(?:inc|dec)_statement)$/;
const ASSIGNMENT = /^assignment(?:_expression|_statement)?$/;
/** Statements that only log, print or assert. */
const TELLING =
  /^(?:(?:self|this|\w)\.)?_?(?:console|log|logger|logging|slog|warn|warnings|debug|trace|tracing|print|e?println|fmt\.Print\w*|\w*assert\w*)\b/i;
/** Conditions that one machine's tests cannot take both ways, or that nobody tests both ways. */
const SETTLED =
  /\berr [!=]= nil|TYPE_CHECKING|version_info|\bplatform\b|os\.name|GOOS|cfg!|NODE_ENV|typeof (?:window|process)/;
const EXCUSED = /pragma: no ?cover|(?:istanbul|c8|v8) ignore|unreachable/i;

/** The blocks in a function's body whose running is traced, the body first. */
export function tracedBlocks(body: Node): Node[] {
  return [body, ...descendantsOf(body).filter((node) => node.id !== body.id && isTraced(node))];
}

function isTraced(node: Node): boolean {
  const parent = node.parent!;
  if (IF.test(parent.type)) return BLOCK.test(node.type) || parent.childForFieldName("consequence")?.id === node.id;
  return BLOCK.test(node.type) && BRANCHING.test(parent.type);
}

/** In source order. It loops, since trees can be very deep. */
function descendantsOf(root: Node, skips: (node: Node) => boolean = () => false): Node[] {
  const found: Node[] = [];
  const open = [root];
  for (let node; (node = open.pop());) {
    if (skips(node) || /^(?:const_item|const_block|static_item|function_item)$/.test(node.type)) continue;
    found.push(node);
    open.push(...node.namedChildren.toReversed());
  }
  return found;
}

export function abortOnEntry(body: Node, place: Place): Mutant {
  const { source, dialect } = place;
  const edits = dialect.enter(body, dialect.abort, source);
  const at = edits[0]?.at ?? body.startIndex;
  // It takes in the line that follows, so that there is a text to find it by.
  const line = source.slice(at, Math.max(body.endIndex, at)).match(/^\s*.*/)![0];
  return line ? abortFrom(at, at + line.length, body, place) : abortFrom(at - 1, at, body, place);
}

function abortFrom(at: number, end: number, block: Node, { file, symbol, source, dialect }: Place): Mutant {
  const edits = dialect.enter(block, dialect.abort, source);
  const from = source.slice(at, Math.max(end, ...edits.map((edit) => edit.at)));
  const to = edited(from, edits.map((edit) => ({ ...edit, at: edit.at - at })));
  return { kind: "abort", file, symbol, at, from, to, part: "", block: block.startIndex };
}

export function mutantsIn(body: Node, place: Place): Mutant[] {
  const { file, symbol, source, dialect } = place;
  const blocks = tracedBlocks(body);
  const mutants: Mutant[] = [];
  const blockOf = (node: Node) =>
    blocks.findLast((block) => block.startIndex <= node.startIndex && node.endIndex <= block.endIndex)!.startIndex;
  const textOf = (node: Node) => source.slice(node.startIndex, node.endIndex);
  const add = (kind: Kind, node: Node, to: string, part = "") => {
    const change = { kind, at: node.startIndex, from: textOf(node), to, part };
    mutants.push({ ...change, file, symbol, block: blockOf(node), ...purposeOf(kind, node, body) });
  };

  for (const node of descendantsOf(body, isNoise)) {
    const condition = conditionOf(node);
    const branch = IF.test(node.type) && node.childForFieldName("consequence");
    if (condition && !SETTLED.test(condition.text)) {
      if (branch && !EXCUSED.test(source.slice(node.startIndex, branch.endIndex))) {
        const abort = abortFrom(node.startIndex, branch.startIndex, branch, place);
        const purpose = purposeOf("abort-branch", condition, body);
        mutants.push({ ...abort, kind: "abort-branch", part: condition.text, outer: blockOf(condition), ...purpose });
      }
      if (!/^let_|^named_expression$/.test(condition.type)) {
        add("flip", condition, `${dialect.not ?? "!"}(${textOf(condition)})`);
      }
    }
    const [left, operator, right, more] = /^(?:binary_expression|(?:comparison|boolean)_operator)$/.test(node.type)
      ? node.children.filter(({ type }) => !/comment|line_continuation/.test(type))
      : [];
    if (operator && !more && !SETTLED.test(node.text)) {
      if (operator.type in SHIFTED && !isClamp(node, left.text, right.text)) {
        const shift = { at: operator.startIndex - node.startIndex, end: operator.endIndex - node.startIndex };
        add("boundary", node, edited(textOf(node), [{ ...shift, text: SHIFTED[operator.type] }]), operator.type);
      } else if (/^(?:&&|\|\||and|or)$/.test(operator.type) && isInCondition(node)) {
        add("drop-operand", node, textOf(left), right.text);
        if (!guards(left.text, right.text) && !/&&|\|\||\b(?:and|or)\b/.test(left.text)) {
          add("drop-operand", node, textOf(right), left.text);
        }
      }
    }
    const effect = node.type === "expression_statement" ? node.firstNamedChild : isStatement(node) ? node : null;
    if (effect && isDroppable(effect)) add("drop", effect, dialect.nothing);
  }
  return mutants;
}

/** An empty list mostly takes the long way to the same result. */
const NOT_EMPTY = /^(?:len\(.*\)|.*\.(?:length|size|len\(\))) > 0$/;

function purposeOf(kind: Kind, node: Node, body: Node): Pick<Mutant, "guard" | "isFutile"> {
  const decider = kind !== "drop" && isInCondition(node) ? deciderOf(node) : null;
  const branch = decider && IF.test(decider.type) && decider.childForFieldName("consequence");
  const guard = branch ? guardOf(conditionOf(decider)!, branch) : undefined;
  const statement = decider ?? (node.parent!.type === "expression_statement" ? node.parent! : node);
  const isIdle = isHousekeeping(statement) || (kind === "boundary" && NOT_EMPTY.test(node.text));
  return { guard, isFutile: isConditional(node, body) || (!guard && isIdle) };
}

function isStatement({ type, parent }: Node): boolean {
  return type.endsWith("_statement") && /block$|^statement_list$/.test(parent!.type);
}

/** Logging, the wording of an error, and a loop's own condition, where a change mostly hangs. */
function isNoise(node: Node): boolean {
  if (/^(?:raise|throw|assert)_statement$|^for_clause$/.test(node.type)) return true;
  if (/^(?:while|for|do)_(?:statement|expression)$/.test(node.parent?.type ?? "")) return !BLOCK.test(node.type);
  if (node.type === "expression_statement") return TELLING.test(node.text);
  const branch = IF.test(node.type) && !node.childForFieldName("alternative") && node.childForFieldName("consequence");
  return branch ? statementsIn(branch).every(({ text }) => TELLING.test(text)) : false;
}

function conditionOf(node: Node): Node | null {
  if (!IF.test(node.type) && !CHOICE.test(node.type)) return null;
  const condition = node.childForFieldName("condition") ?? statementsOf(node)[1];
  return condition.type === "parenthesized_expression" ? statementsOf(condition)[0] : condition;
}

/** The node that an expression decides, through any brackets and logic around it. */
function deciderOf(node: Node): Node {
  let parent = node.parent!;
  while (/^(?:parenthesized_expression|binary_expression|boolean_operator|not_operator)$/.test(parent.type)) {
    parent = parent.parent!;
  }
  return parent;
}

/** Elsewhere `a || b` mostly picks a default. */
function isInCondition(node: Node): boolean {
  const condition = conditionOf(deciderOf(node));
  return condition !== null && condition.startIndex <= node.startIndex && node.endIndex <= condition.endIndex;
}

/** In `if (a > b) a = b` and `a > b ? a : b`, it makes no difference which way equal values go. */
function isClamp(comparison: Node, left: string, right: string): boolean {
  const decider = deciderOf(comparison);
  if (CHOICE.test(decider.type)) return decider.namedChildren.some(({ text }) => text === left || text === right);
  const [a, b] = [left, right].map((text) => RegExp.escape(text));
  const clamp = new RegExp(`(?:${a} = ${b}|${b} = ${a}|${a} = -${a}|return (?:-?${a}|${b}));?\\s*}?$`, "m");
  return clamp.test(decider.childForFieldName("consequence")?.text ?? "");
}

/** In `user && user.name`, the left side only keeps the right from crashing, and a type checker misses it at once. */
function guards(left: string, right: string): boolean {
  const subject = left.match(
    /^(?:!|not |typeof )?([\w$.]+)(?:$| (?:[!=]==?|is(?: not)?) (?:null|nil|None|undefined|["']))/,
  );
  return subject !== null && new RegExp(`(?<![\\w$.])${RegExp.escape(subject[1])}\\b`).test(right);
}

function isDroppable(effect: Node): boolean {
  if (/^super\b|^panic\(/.test(effect.text) || effect.text.split("\n").length > 4) return false;
  if (CALL.test(effect.type)) return true;
  // Without its step, a loop that has only a condition never ends.
  if (isInOpenLoop(effect)) return false;
  if (UPDATE.test(effect.type)) return true;
  const [left, right] = ["left", "right"].map((field) => effect.childForFieldName(field)?.text);
  if (!ASSIGNMENT.test(effect.type) || !left || !right || left === "_") return false;
  // A statement that only stores an argument is not worth a note.
  if (left.replace(/^(?:this|self)\.[_#]?/, "") === right) return false;
  // In Python, a first assignment is also the declaration.
  const reassigns = effect.type !== "assignment" || readsVariable(effect.childForFieldName("right")!, left);
  return reassigns || /[.[]/.test(left);
}

/** A string, an attribute or a keyword argument of the same name is not the variable. */
function readsVariable(python: Node, name: string): boolean {
  return python.descendantsOfType("identifier").some((node) =>
    node.text === name && !["attribute", "name"].some((field) => node.parent!.childForFieldName(field)?.equals(node))
  );
}

function isInOpenLoop(node: Node | null): boolean {
  for (; node; node = node.parent) {
    if (/^(?:while|do|loop)_(?:statement|expression)$/.test(node.type)) return true;
    if (node.type === "for_statement" && /^for [^;:]*\{/.test(node.text) && !/^for .* (?:in|range) /.test(node.text)) {
      return true;
    }
  }
  return false;
}

export function overlaps(a: Mutant, b: Mutant): boolean {
  return a.file === b.file && a.at < b.at + b.from.length && b.at < a.at + a.from.length;
}
