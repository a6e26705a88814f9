/** Languages that are run from their source. */
import { around, firstIn, type Signal, statementsOf, type Wire, withoutDollars } from "./wire.ts";

/** Goes straight to `posix`, since tests mock `open` and `os`. It fires once for each place that the code came from. */
function pythonSignal({ head, tail, name }: Signal): string {
  const frame = `__import__("sys")._getframe()`;
  const write = `(lambda p, f: (lambda d: (p.write(d, ("%s\\n%s\\n" % (f.f_code.co_filename, ` +
    `f.f_globals.get("__file__", "<string>"))).encode("utf-8", "replace")), p.close(d), ` +
    `f.f_globals.update(${name}=f.f_code.co_filename)))` +
    `(p.open("".join((${head}, ${tail})), p.O_WRONLY | p.O_CREAT | p.O_APPEND)))(__import__("posix"), ${frame})`;
  return `(${frame}.f_globals.get("${name}") == ${frame}.f_code.co_filename or ${write})`;
}

export const python: Wire = {
  enter(body, signal, definition) {
    const text = pythonSignal(signal);
    if (body.type !== "block") return around(body, `(${text}, `, ")[1]");
    const [first] = statementsOf(body);
    if (!first) return [];
    const isDocstring = first.type === "expression_statement" && /string$/.test(first.firstChild?.type ?? "");
    if (isDocstring) return [{ at: first.endIndex, text: `; ${text}` }];
    // Only a compound statement cannot follow a semicolon.
    const compound = /^(?:if|for|while|try|with|match)_statement$|_definition$/.test(first.type);
    const indent = definition.text.slice(0, first.startIndex - definition.startIndex).match(/[ \t]*$/)![0];
    return [{ at: first.startIndex, text: text + (compound ? `\n${indent}` : "; ") }];
  },
};

/** Where no file can be written (Deno with no permissions, a browser), the value is printed instead. */
function javascriptFor(annotation: string): Wire {
  return {
    enter(body, { head, tail, name }) {
      const signal = `typeof ${name} === "undefined" && ((g${annotation}) => { ` +
        `var v = [${head}, ${tail}].join(""), p = g.process, ` +
        `s = (g.String(new g.Error().stack).split("\\n")[1] || "") + "\\n"; ` +
        `try { (p.getBuiltinModule ? p.getBuiltinModule("fs") : p.mainModule.require("fs")).appendFileSync(v, s); } ` +
        `catch (_) { g.Deno ? g.Deno.stderr.writeSync(new g.TextEncoder().encode(v + s)) : ` +
        `p && p._rawDebug ? p._rawDebug(v + s) : g.console.error(v + s); } ` +
        `try { ${name} = 1; } catch (_) {} })(/** @type {any} */ (globalThis))`;
      if (body.type !== "statement_block") return around(body, `(${signal}, `, ")");
      const isDirective = ({ type, firstChild }: typeof body) =>
        type === "expression_statement" && firstChild?.type === "string";
      const lead = statementsOf(body).some(isDirective) ? ";" : "";
      return firstIn(body, `${lead}${signal};`, isDirective);
    },
    support: (
      _root,
      { name },
      source,
    ) => [{ at: source.length, text: `\n/** @type {any} */ var ${name}${annotation};\n` }],
  };
}

export const javascript = javascriptFor("");
export const typescript = javascriptFor(": any");

export const shell: Wire = {
  enter(body, { head, tail, name }) {
    const file = withoutDollars(head + tail).replaceAll("`", "\\`");
    // The function may start by reading `$?`, and `&& :` keeps a failure in it from tripping `set -e`.
    const text = `${name}=$?; command printf '%s\\n' "\${BASH_SOURCE-}" >>${file}; (exit $${name}) && :;`;
    return /^(?:compound_statement|subshell)$/.test(body.type)
      ? firstIn(body, text)
      : around(body, `{ ${text} `, "; }");
  },
};

export const ruby: Wire = {
  enter(body, { head, tail, name }) {
    const path = `${head} + ${tail}`.replaceAll("#", "\\#");
    const text = `(($${name} ||= {})[__FILE__] ||= ::IO.write(${path}, __FILE__ + "\\n", mode: "a"))`;
    return body.type === "body_statement"
      ? [{ at: body.startIndex, text: `${text}; ` }]
      : around(body, `(${text}; `, ")");
  },
};

export const php: Wire = {
  enter(body, { head, tail, name }) {
    if (body.type !== "compound_statement") return [];
    const write = `\\file_put_contents(${withoutDollars(`${head} . ${tail}`)}, __FILE__ . "\\n", \\FILE_APPEND)`;
    return firstIn(body, `if (!isset($GLOBALS["${name}"][__FILE__])) { $GLOBALS["${name}"][__FILE__] = ${write}; }`);
  },
};

export const lua: Wire = {
  enter: (body, { head, tail, name }) => [{
    at: body.startIndex,
    text:
      `do local s = _G.debug.getinfo(1, "S").source; if _G.rawget(_G, "${name}") ~= s then _G.rawset(_G, "${name}", s); ` +
      `local f = _G.io.open(${head} .. ${tail}, "a"); f:write(s:match("^@(.*)") or "<string>", "\\n"); f:close() end end; `,
  }],
};
