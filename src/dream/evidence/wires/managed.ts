/** Languages of the JVM and .NET, which cannot say where their source was. */
import type { Node } from "../../../symbols/mod.ts";
import {
  afterToken,
  around,
  firstIn,
  type Signal,
  type Splice,
  statementsOf,
  type Wire,
  withoutDollars,
} from "./wire.ts";

export const java: Wire = {
  enter(body, { head, tail, name }) {
    if (!body.text.startsWith("{")) return [];
    const text =
      `if (java.lang.System.getProperty("${name}") == null) { java.lang.System.setProperty("${name}", ""); ` +
      `try { new java.io.File(${head}.concat(${tail})).createNewFile(); } catch (java.io.IOException ${name}) {} }`;
    return firstIn(body, text, (node) => node.type === "explicit_constructor_invocation");
  },
};

export const kotlin: Wire = {
  enter(body, { head, tail }) {
    const text = `java.io.File(${withoutDollars(`${head}.plus(${tail})`)}).createNewFile();`;
    if (body.type === "block") {
      const isContract = (node: Node) => /^contract\s*\{/.test(node.text);
      return firstIn(body, statementsOf(body).some(isContract) ? `;${text}` : text, isContract);
    }
    if (body.parent?.type === "function_body") return around(body, `kotlin.run { ${text} `, " }");
    return afterToken(body, "->", text);
  },
};

export const scala: Wire = {
  enter(body, { head, tail }) {
    const text = `new _root_.java.io.File(${head}.concat(${tail})).createNewFile();`;
    if (body.type === "block") return firstIn(body, text);
    const [first] = statementsOf(body);
    return body.type === "indented_block" && first
      ? [{ at: first.startIndex, text: `${text} ` }]
      : around(body, `{ ${text} `, " }");
  },
};

export const csharp: Wire = { enter: enterCsharp };

function enterCsharp(body: Node, signal: Signal): Splice[] {
  const path = `string.Concat(${signal.head}, ${signal.tail})`;
  const owner = body.parent!;
  const text = `if (!global::System.IO.File.Exists(${path})) { ` +
    `try { global::System.IO.File.WriteAllText(${path}, ""); } catch (global::System.IO.IOException) {} }`;
  if (body.type === "block") return firstIn(body, text);
  if (body.type === "accessor_list") {
    return statementsOf(body).flatMap((accessor) => accessor.childForFieldName("body") ?? [])
      .flatMap((each) => enterCsharp(each, signal));
  }
  if (owner.type === "lambda_expression") {
    const action = /\b(?:Action|EventHandler)\b/.test(owner.parent?.parent?.firstChild?.text ?? "");
    return around(body, `{ ${text} ${action ? "" : "return "}`, "; }");
  }
  const [value] = statementsOf(body);
  const semicolon = owner.lastChild;
  if (body.type !== "arrow_expression_clause" || !value || semicolon?.type !== ";") return [];
  const header = owner.text.slice(0, body.startIndex - owner.startIndex);
  const givesNothing = /structor/.test(owner.type) || value.type === "throw_expression" ||
    /\bvoid\s+[^(]*\(|\basync\s+[\w.]*Task\s|\b(?:set|init|add|remove)\s*$/.test(header);
  const getter = /^(?:property|indexer)_/.test(owner.type);
  return [
    {
      at: body.startIndex,
      end: value.startIndex,
      text: `{ ${getter ? "get { " : ""}${text} ${givesNothing ? "" : "return "}`,
    },
    { at: semicolon.endIndex, text: getter ? " } }" : " }" },
  ];
}
