/** Follows an imported name into the package that offers it, through its re-exports. */
import type { Codebase } from "../codebase.ts";
import { loadUses } from "../uses/lazily.ts";
import { type Defined, type Imported, isImported } from "../uses/types.ts";
import { packageJsonIn } from "./npm.ts";
import type { Offer } from "./offers.ts";

/** For each language, a file within the package's own project that uses the name. The name ends its last line but one, or all but `()`. */
const CALLERS: Record<Offer["family"], (offer: Offer, used: Imported) => [file: string, text: string]> = {
  javascript({ name, project }, used) {
    // A package may be installed under another name than its own.
    const specifier = (packageJsonIn(project)?.name ?? ".") + used.package.slice(name.length);
    const member = used.symbol === "default" ? "" : `.${used.symbol}`;
    const binding = /^default\b/.test(used.symbol) ? "it" : "* as it";
    return ["_caller.js", `import ${binding} from "${specifier}";\nit${member.replace(/^\.default\b/, "")}\n();`];
  },
  python: (_, used) => ["_caller.py", `import ${used.package} as it\nit.${used.symbol}()\n`],
  go: (_, used) => ["_caller/main.go", `package main\nimport it "${used.package}"\nvar _ = it.${used.symbol}\n`],
  rust: (
    _,
    used,
  ) => ["examples/_caller.rs", `fn main() { ${`${used.package}.${used.symbol}`.replaceAll(".", "::")}\n(); }`],
  java({ name, project, code }, { package: imported, symbol }) {
    // A reference to a method fits any number of arguments.
    const use = /\.[a-z]\w*$/.test(symbol) ? `${symbol.replace(/\.(?=\w+$)/, "::")}\n` : `new ${symbol}\n()`;
    const text = `import ${imported}.${symbol.split(".")[0]};\nclass _Caller { Object it = ${use}; }`;
    return [`${code.slice(project.length + 1, -name.length)}_Caller.java`, text];
  },
};

/** The definition, and for a class its constructor too. `codebase` holds the offer's project. */
export async function definitionsOf(codebase: Codebase, offer: Offer, used: Imported): Promise<Defined[]> {
  const [file, text] = CALLERS[offer.family](offer, used);
  const source = codebase.sources.of(`${offer.project}/${file}`.slice(codebase.shadow.root.length + 1), text);
  const lines = text.split("\n");
  const position = { line: lines.length - 2, character: lines.at(-2)!.replace(/\(\)$/, "").length };
  const use = await (await loadUses()).useAt(codebase, source, position);
  return [use?.target, use?.initializer].flatMap((target) => target && !isImported(target) ? target : []);
}
