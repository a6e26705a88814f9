/** A cross-cutting note's refs and the back-pointers to it must agree. `check` reports what this finds and repairs. */
import { statOf } from "../../files.ts";
import { linesOf, splice } from "../../format/lines.ts";
import { crossPath, isSafePath, SHADOW_FOLDER, shadowPathOf, slugOfPath, sourceOf } from "../../format/paths.ts";
import { addBackPointer, backLink, newShadowFile, removeBackPointer } from "../../format/shadow_edit.ts";
import type { Shadow } from "../../store/shadow.ts";
import type { NoteFile } from "../../notes/stored.ts";
import type { Tidy } from "./tidy.ts";

export interface PointerFault {
  /** The line that shows the fault, in the file that was asked about. */
  line: number;
  problem: string;
  /** The shadow file that the repair changes, and how. */
  path: string;
  repair(text: string | null): string;
}

/** `read` gives null for a file about which nothing can be said. */
export function pointerFaults(shadow: Shadow, path: string, read: (path: string) => NoteFile | null): PointerFault[] {
  const own = read(path)!;
  const slug = slugOfPath(path);
  const source = sourceOf(path);
  if (slug !== null) {
    const files = new Set(own.notes.flatMap(({ refs }) => refs.map(({ file }) => file)).filter(isSafePath));
    return [...files].flatMap((file) => {
      const target = shadowPathOf(file);
      const pointsBack = read(target)?.pointsTo.includes(path) ?? true;
      if (pointsBack || shadow.checkout.isLeftOut(`${SHADOW_FOLDER}/${target}`)) return [];
      if (!(shadow.info(target) || statOf(`${shadow.root}/${file}`)?.isFile)) return [];
      const repair = (text: string | null) => addBackPointer(text || newShadowFile(file), file, slug);
      return [{ line: 0, problem: `The shadow of ${file} does not point back to ${path}`, path: target, repair }];
    });
  }
  return own.backPointers.flatMap(({ slug, link, start: line }) => {
    const target = crossPath(slug);
    const cross = read(target);
    const right = backLink(source!, slug);
    const fault = (problem: string, repair = (text: string | null) => removeBackPointer(text!, slug)) => [
      { line, problem, path, repair },
    ];
    if (!cross || cross.problems.length > 0 || shadow.checkout.isLeftOut(`${SHADOW_FOLDER}/${target}`)) return [];
    if (cross.notes.length === 0) return fault(`The pointer to ${target} leads to no note`);
    if (!cross.notes[0].refs.some(({ file }) => file === source)) return fault(`${target} has no ref to ${source}`);
    if (link.replace(/^\.\//, "") === right) return [];
    return fault(`The link to ${target} must be ${right}`, (text) => {
      const lines = linesOf(text!);
      const at = lines.findIndex((line) => line.includes(`(${link})`) || line.includes(`<${link}>`));
      if (at < 0) return addBackPointer(removeBackPointer(text!, slug), source!, slug);
      const start = lines[at].lastIndexOf(link);
      const mended = lines[at].slice(0, start) + right + lines[at].slice(start + link.length);
      return splice(text!, { start: at, end: at + 1 }, [mended]);
    });
  });
}

export function repairPointers(tidy: Tidy): void {
  const { tx } = tidy;
  for (const [path] of tidy.files()) {
    for (const fault of pointerFaults(tx.shadow, path, (path) => tidy.read(path))) {
      tx.write(fault.path, fault.repair(tx.read(fault.path)));
      tidy.did("pointer", fault.path, `${fault.problem}: repaired.`);
    }
  }
}
