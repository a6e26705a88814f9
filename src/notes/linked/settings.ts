/** Adding a link to the settings, and taking one out. The rest of the file stays as it is, comments included. */
import { applyEdits, modify, parse } from "jsonc-parser";
import { userFolder } from "../../environment.ts";
import { readIfThere, realPathOf, writeAtomically } from "../../files.ts";
import { CONFIG_PATH } from "../../format/paths.ts";
import { readGrant, writeGrant } from "../../plugin/trust.ts";
import type { Shadow } from "../../store/shadow.ts";
import { transact } from "../../store/transaction.ts";
import type { Link } from "./links.ts";

export async function setLinked(shadow: Shadow, { source, scope }: Pick<Link, "source" | "scope">, isLinked: boolean) {
  if (scope === "user") {
    // Dotfiles are often symlinks, which must stay so.
    const file = realPathOf(`${userFolder("config")}/config.json`);
    return writeAtomically(file, withLink(readIfThere(file) ?? "", source, isLinked));
  }
  // The user has just named this link, and nothing else that the repository supplies. A server reads this first.
  const grant = readGrant(shadow) ?? { supplied: {}, modules: {}, digests: [], links: [] };
  const others = grant.links.filter((other) => other !== source);
  writeGrant(shadow, { ...grant, links: isLinked ? [...others, source] : others });
  await transact(shadow, (tx) => tx.write(CONFIG_PATH, withLink(tx.read(CONFIG_PATH) ?? "", source, isLinked)));
}

function withLink(original: string, source: string, isLinked: boolean): string {
  const bom = original.startsWith("\uFEFF") ? "\uFEFF" : "";
  const given = original.slice(bom.length);
  // It may be empty, or all comments.
  const text = parse(given) === undefined ? `${given.trimEnd()}\n{}\n`.trimStart() : given;
  const links: string[] = parse(text)?.links ?? [];
  if (links.includes(source) === isLinked) return original;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length };
  const wanted = isLinked ? [...links, source] : links.filter((other) => other !== source);
  const edits = isLinked
    ? modify(text, ["links", -1], source, { formattingOptions })
    : modify(text, ["links"], wanted.length > 0 ? wanted : undefined, { formattingOptions });
  return bom + applyEdits(text, edits);
}
