import { blank, type Grammar } from "../grammar.ts";
import { replace } from "../syntax.ts";

const MACRO = String.raw`(?:_*[A-Z][A-Z\d_]{2,}|__[a-z_]+)\b`;
const ARGUMENTS = String.raw`(?:\((?:[^()\n]|\([^()\n]*\))*\))?`;
const DEFINE = /^[ \t]*#[ \t]*define(?:.*\\\r?\n)*.*/gm;
const ANNOTATION = new RegExp(
  [
    // class EXPORT Kiln {
    String.raw`(\b(?:class|struct) +)(${MACRO}${ARGUMENTS})(?= +\w+(?: +final)?\s*(?:\{|:[^:]))`,
    // EXPORT int fire(
    String
      .raw`(^[ \t]*(?:(?:static|extern|inline) +)*)(${MACRO})(?=[ \t]+(?!const\b[ *]+\w+ *[(=;]|${MACRO} +\w+ *\()[\w:]+(?:[ \t*&]+\w|\s+\w+ ?\(|<|[ \t*]+\(\w+\) ?\())`,
    // int WINAPI fire(
    String
      .raw`(^(?:(?:static|extern) +)?(?!(?:static|extern|inline|const|struct|enum|union|typedef|virtual|explicit|constexpr)\b)\w+[ *]+)(${MACRO})(?= +\w+ ?\()`,
    // void fire() REQUIRES(lock) {
    String.raw`(\)(?: const)?(?: override)?\s+)(${MACRO}${ARGUMENTS})(?=\s*\{)`,
    // void fire() REQUIRES(lock);  and  int heat GUARDED_BY(lock);
    String
      .raw`(\)(?: const)?(?: override)?\s+|\w (?=\w*GUARDED_BY))(${MACRO}${ARGUMENTS})(?=;)(?<=^[^=#\n]*)(?<!\b(?:if|while|for|return)\b.*)`,
  ].join("|"),
  "gm",
);

/** Hides the macros that stand in declarations as annotations, which no grammar can know. */
export function maskMacros(source: string): string {
  // The grammar also ends a macro at the first comment in it.
  return source.replace(DEFINE, (text) => text.replace(/\/\*(?=.*?\*\/[ \t]*[^\s/])/g, "/ ")).replace(
    ANNOTATION,
    (...match) => {
      const [before, macro] = match.slice(1, -2).filter((group) => group !== undefined);
      return before + blank(macro);
    },
  );
}

export const tidy: Grammar["tidy"] = {
  // The grammar keeps a macro's value as plain text.
  preproc_arg(node) {
    const words = node.text.match(/\/\/.*|\/\*[^]*?\*\/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\w+|[^\s\\]/g) ?? [];
    node.text = words.filter((word) => !/^\/[/*]/.test(word)).join(" ");
  },
  // Formatters cut a long string into several.
  concatenated_string(node) {
    node.type = "string_literal";
    replace(node, node.children.map(({ text }) => text).join(" ").replace(/(?<!\\)" "/g, ""));
  },
};
