/** What the exports of notes share: which notes may be published, and a folder of Markdown files. */
import { join, resolve } from "node:path";
import { describeReceipt, readReceipt } from "../../dream/archive/mod.ts";
import { unlessRefused, UserError } from "../../errors.ts";
import { statOf } from "../../files.ts";
import { oneLine } from "../../format/claim.ts";
import { toDiscovery } from "../../notes/describe.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import { listNotes } from "../../notes/list.ts";
import type { Project } from "../../notes/project.ts";
import { plural } from "../../text.ts";
import type { Context } from "./context.ts";
import { headOf, openOutput } from "./output.ts";

export interface Publishable {
  project: Project;
  notes: Note[];
  /** How many were left out for their `security` label. */
  withheld: number;
  /** A note's receipt as Markdown under a heading of the second level; null where it has none to show. */
  receiptOf(note: Note): Promise<string | null>;
}

export async function publishable(
  context: Context,
  publishSecurity: boolean,
  isWanted = (_note: Note) => true,
): Promise<Publishable> {
  const project = await context.project();
  const all = (await listNotes(project, {}, context.counting())).notes;
  const isSecret = (note: Note) => !publishSecurity && note.labels.includes("security");
  // The notes of one dream may share a probe's file, and so the exploit.
  const secretDreams = new Set(all.filter(isSecret).flatMap((note) => [note.dream, note.history.receipt?.dream]));
  const wanted = all.filter(isWanted);
  return {
    project,
    notes: wanted.filter((note) => !isSecret(note)),
    withheld: wanted.filter(isSecret).length,
    async receiptOf(note) {
      const { receipt: ref } = note.history;
      if (!ref || (ref.dream && secretDreams.has(ref.dream))) return null;
      const receipt = await readReceipt(project, ref).catch(unlessRefused(null));
      if (!receipt || receipt.problem) return null;
      return describeReceipt(receipt, { dream: toDiscovery(note).dream ?? undefined }).replace(
        /^.*/,
        "## Reproduction",
      );
    },
  };
}

export function withheldRemark(withheld: number): string | false {
  return withheld > 0 && `Left out ${plural(withheld, "security note")}; --publish-security takes them in.`;
}

/** Anyone's text as one line in which Markdown finds no syntax but code spans, and a forge no mention. */
export function asProse(text: string): string {
  return oneLine(text).replace(
    /(?<!`)`[^`]+`(?!`)|[\\`*_[\]<>|&~$#!@]|^[-+=]|(?<=^\d+)[.)]/g,
    (found) => found.length > 1 ? found : found === "@" ? "@\u2060" : `\\${found}`,
  );
}

/**
 * Writes all of some files, or none if one would replace the user's. What an earlier export wrote there and this one does
 * not is removed, so that a note that has since been fixed or withheld does not linger.
 */
export function writeFolder(
  context: Context,
  given: string,
  files: Map<string, string>,
  isOurs: (head: string) => boolean,
): string {
  const folder = resolve(context.cwd, given);
  if (given === "" || given === "-" || statOf(folder)?.isDirectory === false) {
    throw new UserError(`${JSON.stringify(given)} is no folder; name one after -o.`);
  }
  if (`${folder}/`.startsWith(`${context.shadow.folder}/`)) {
    throw new UserError("An export inside .shadow/ would be read as notes; name another folder.");
  }
  const outputs = [...files].map(([name, text]) => ({ text, output: openOutput(context, join(folder, name), isOurs) }));
  Deno.mkdirSync(folder, { recursive: true });
  for (const { name, isFile } of [...Deno.readDirSync(folder)]) {
    const isLeftOver = isFile && /^[0-9a-z]{12}\.md$/.test(name) && !files.has(name);
    if (isLeftOver && isOurs(headOf(join(folder, name)))) Deno.removeSync(join(folder, name));
  }
  for (const { output, text } of outputs) output.write(text);
  return folder;
}
