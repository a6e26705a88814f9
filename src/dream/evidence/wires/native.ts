/** Languages that are compiled to machine code. */
import type { Node } from "../../../symbols/mod.ts";
import { afterToken, atTop, firstIn, type Signal, type Splice, statementsOf, type Wire } from "./wire.ts";

export const go: Wire = {
  enter: (body, { name }) => firstIn(body, `${name}();`),
  support: (root, { head, tail, name }, source) => [{
    at: root.children.find((node) => node.type === "package_clause")?.endIndex ?? 0,
    text: `; import (${name}os "os"; ${name}runtime "runtime"; ${name}sync "sync")`,
  }, {
    at: source.length,
    text: `\nvar ${name}once ${name}sync.Once\nfunc ${name}() { ${name}once.Do(func() { ` +
      `_, file, _, _ := ${name}runtime.Caller(0); ` +
      `if f, _ := ${name}os.OpenFile(${head}+${tail}, ${name}os.O_WRONLY|${name}os.O_CREATE|${name}os.O_APPEND, 0600); ` +
      `f != nil { f.WriteString(file + "\\n"); f.Close() } }) }\n`,
  }],
};

/** A `const fn` can do no I/O, so it becomes a plain one. The compiler says so where that cannot be. */
export const rust: Wire = {
  enter(body, { head, tail }, definition) {
    const text = `{ extern crate std as shadow_std; ` +
      `static ONCE: shadow_std::sync::Once = shadow_std::sync::Once::new(); ONCE.call_once(|| { ` +
      `let _ = shadow_std::fs::write([${head}, ${tail}].concat(), file!()).is_ok(); }); };`;
    const keyword = definition.children.find((node) => node.type === "function_modifiers")?.children
      .find((node) => node.type === "const");
    return [
      ...keyword ? [{ at: keyword.startIndex, end: keyword.endIndex, text: "" }] : [],
      ...firstIn(body, text, (node) => node.type === "inner_attribute_item"),
    ];
  },
};

/** The signal is a declaration, as C89 wants first. It includes no header, which would come before `_GNU_SOURCE`. */
export const c: Wire = {
  enter: (body, { name }) =>
    body.type === "compound_statement"
      ? firstIn(body, `int ${name}_ __attribute__((unused)) = ${name}_AT_RUN_TIME;`)
      : [],
  support(_root, { head, tail, name }, source) {
    const link = (symbol: string) => `__asm__("${Deno.build.os === "darwin" ? "_" : ""}${symbol}")`;
    return [atTop(
      source,
      `#ifndef ${name}_AT_RUN_TIME
#ifdef __cplusplus
#define ${name}_AT_RUN_TIME (__builtin_is_constant_evaluated() ? 0 : ${name}())
#else
#define ${name}_AT_RUN_TIME ${name}()
#endif
extern int ${name}_creat(const char *, unsigned) ${link("creat")};
extern long ${name}_write(int, const void *, unsigned long) ${link("write")};
extern int ${name}_close(int) ${link("close")};
static __inline__ int ${name}(void) { static int done; if (!done) { int file = ${name}_creat(${head} ${tail}, 0600);
done = 1; ${name}_write(file, __FILE__, sizeof __FILE__ - 1); ${name}_close(file); } return 0; }
#endif
#line 1
`,
    )];
  },
};

export const swift: Wire = {
  enter: enterSwift,
  support: (_root, _signal, source) => [{ at: source.length, text: "\nimport Foundation\n" }],
};

function enterSwift(body: Node, signal: Signal): Splice[] {
  const accessors = body.namedChildren.filter((node) => /^computed_|^(?:will|did)set_clause$/.test(node.type));
  if (accessors.length > 0) return accessors.flatMap((accessor) => enterSwift(accessor, signal));
  const text = `_ = FileManager.default.createFile(atPath: ${signal.head} + ${signal.tail}, contents: nil);`;
  const edits = afterToken(body, body.children.some((node) => node.type === "in") ? "in" : "{", text);
  // A lone expression is returned without the word, but only while it is alone.
  const list = body.namedChildren.find((node) => node.type === "statements");
  const all = list ? statementsOf(list) : [];
  const returns = /^(?:computed_property|computed_getter|lambda_literal)$/.test(body.type) ||
    body.parent!.children.some((node) => node.type === "->");
  const lone = all.length === 1 && !/\b(?:return|throw)\b|^(?:for|while|repeat|do)\b/.test(all[0].text);
  return returns && lone ? [...edits, { at: all[0].startIndex, text: "return " }] : edits;
}
