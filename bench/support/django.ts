/** Copies of the installed Django, as git repositories, with or without a large shadow. */
import { cpSync, existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Anchor, printAnchor } from "../../src/format/anchor.ts";
import { noteId, slugOf } from "../../src/format/claim.ts";
import { printCrossFile, titleOf } from "../../src/format/cross.ts";
import type { Content } from "../../src/format/entry.ts";
import { printEntry } from "../../src/format/entry_edit.ts";
import { LEDGER_VERSION, printEvent } from "../../src/format/ledger.ts";
import { crossPath, ledgerPathOf, shadowPathOf, STATE_PATH } from "../../src/format/paths.ts";
import { NEW_SHADOW_FILES } from "../../src/format/scaffold.ts";
import { addBackPointer, newShadowFile, NO_NOTES, printHeading } from "../../src/format/shadow_edit.ts";
import { LABELS } from "../../src/format/vocabulary.ts";
import { blobId } from "../../src/git/objects.ts";
import { git, gitFields } from "../../src/git/run.ts";
import { fingerprintIn } from "../../src/code/fingerprints.ts";
import { ALGORITHM } from "../../src/code/sources.ts";
import { outlineMany } from "../../src/symbols/mod.ts";
import { fillerNote, identifiersIn } from "./filler.ts";
import { Random } from "./random.ts";

export interface DjangoOptions {
  /** Notes for each copy of Django; with 0 there is no shadow. */
  notes?: number;
  /** Copies of Django in the one repository: `django/`, then `copy1/` and so on. */
  scale?: number;
  /** With `false` there is no ledger, as when ShadowFrog wrote the notes. */
  ledger?: boolean;
}

/** This file of the first copy has a shadow with no notes, and no note names it. */
export const FILE_WITHOUT_NOTES = "django/utils/duration.py";
/** About 2,000 lines, with notes. */
export const LARGE_FILE = "django/db/models/query.py";
/** About 300 lines, with notes. */
export const USUAL_FILE = "django/utils/datastructures.py";

/** A repository that benches share, made on first use. Leave it as it is; to change one, take `djangoCopy`. */
export async function django({ notes = 35_000, scale = 1, ledger = true }: DjangoOptions = {}): Promise<string> {
  const root = join(tmpdir(), "shadow-ls-bench", `django-${notes}-${scale}-${ledger ? ALGORITHM : "bare"}`);
  if (existsSync(root)) return root;
  const building = `${root}.${Deno.pid}`;
  const installed = installedDjango();
  for (let copy = 0; copy < scale; copy++) {
    const filter = (path: string) =>
      Deno.lstatSync(path).isDirectory
        ? !path.endsWith("__pycache__")
        : /\.(?:py|js)$/.test(path) && !Deno.lstatSync(path).isSymlink;
    cpSync(installed, join(building, copy === 0 ? "django" : `copy${copy}`), { recursive: true, filter });
  }
  await git(building, ["init", "-q", "-b", "main"]);
  await git(building, ["config", "user.name", "Bench"]);
  await git(building, ["config", "user.email", "bench@example.invalid"]);
  const head = await commitAll(building, "Add Django");
  if (notes > 0) {
    await writeShadow(building, head, notes * scale, ledger);
    await commitAll(building, "Add notes");
  }
  await git(building, ["gc", "-q"]);
  if (existsSync(root)) Deno.removeSync(building, { recursive: true });
  else Deno.renameSync(building, root);
  await git(root, ["update-index", "-q", "--refresh"]);
  return root;
}

/** A clone of `django(options)` for a bench to change: `using copy = await djangoCopy()`. */
export async function djangoCopy(options?: DjangoOptions): Promise<{ root: string } & Disposable> {
  const base = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "shadow-bench-" }));
  const root = join(base, "django");
  const identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid"];
  await git(base, ["clone", "-q", ...identity, await django(options), root]);
  return { root, [Symbol.dispose]: () => Deno.removeSync(base, { recursive: true }) };
}

export async function commitAll(root: string, message: string): Promise<string> {
  await git(root, ["add", "-A"]);
  await git(root, ["-c", "gc.auto=0", "commit", "-q", "--no-verify", "-m", message]);
  return await git(root, ["rev-parse", "HEAD"]);
}

/** Adds a statement to the first method of a file that has not had one added yet. */
export function editMethod(path: string): void {
  const text = Deno.readTextFileSync(path);
  Deno.writeTextFileSync(path, text.replace(/^ {4}def \w+\(self\):\n(?! +edited)/m, "$&        edited = True\n"));
}

/** Debian's `python3-django`, or the package's folder that `DJANGO` names. */
export function installedDjango(): string {
  const folder = Deno.env.get("DJANGO") ?? "/usr/lib/python3/dist-packages/django";
  if (!existsSync(folder)) {
    throw new Error("The benches need Django; install python3-django, or set DJANGO to its folder.");
  }
  return folder;
}

/** Spreads notes evenly over symbols. One in five has a label, one in ten involves another file, one in 350 two others. */
async function writeShadow(root: string, commit: string, count: number, hasLedger: boolean): Promise<void> {
  const random = new Random(1);
  const written = new Map(Object.entries(NEW_SHADOW_FILES));
  const at = new Date().toISOString();
  const sources = (await gitFields(root, ["ls-files", "-z"])).map((path) => ({
    path,
    text: Deno.readTextFileSync(join(root, path)),
  }));
  const outlines = await outlineMany(sources);
  const files = new Map(
    await Promise.all(sources.map(async ({ path, text }, index) => {
      const blob = await blobId(Deno.readFileSync(join(root, path)));
      return [path, {
        outline: outlines[index],
        words: identifiersIn(text),
        blob,
        lines: text.split("\n").length - 1,
      }] as const;
    })),
  );
  const places = [...files].filter(([file]) => file !== FILE_WITHOUT_NOTES)
    .flatMap(([file, { outline }]) =>
      outline.symbols.filter(({ kind }) => kind !== "class").map(({ name }): Anchor => ({ file, symbol: name }))
    );

  const entries = new Map<string, string[]>();
  const pointers: [string, string][] = [];
  const ids = new Set<string>();
  while (ids.size < count) {
    const anchor = random.pick(places);
    const isCross = ids.size % 350 === 349;
    const text = fillerNote(random, files.get(anchor.file)!.words);
    const slug = `${slugOf(text)}-${ids.size}`;
    const refs = isCross
      ? [anchor, random.pick(places), random.pick(places)]
      : random.next() < 0.1
      ? [random.pick(places)]
      : [];
    const id = noteId(isCross ? `_cross/${slug}` : printAnchor(anchor), text);
    if (ids.has(id)) continue;
    ids.add(id);
    const source = random.next() < 0.05 ? "user" : "exploration";
    const labels = random.next() < 0.2 ? [random.pick(LABELS)] : [];
    const status = source === "user" || random.next() < 0.85
      ? "verified"
      : random.pick(["uncertain", "uncertain", "refuted"] as const);
    const content: Content = { text, status, source, labels, refs, extra: [], dream: null };
    if (isCross) {
      written.set(crossPath(slug), printCrossFile({ ...content, title: titleOf(text), category: "behavior" }));
      pointers.push(...refs.map(({ file }): [string, string] => [file, slug]));
    } else entries.set(printAnchor(anchor), [...entries.get(printAnchor(anchor)) ?? [], ...printEntry(content)]);
    if (!hasLedger) continue;
    const fingerprints = (isCross ? refs : [anchor, ...refs]).map((place) => {
      const { outline, blob } = files.get(place.file)!;
      return { anchor: printAnchor(place), hash: fingerprintIn(outline, place.symbol), algo: ALGORITHM, blob, commit };
    });
    const ledger = ledgerPathOf(isCross ? crossPath(slug) : shadowPathOf(anchor.file));
    written.set(
      ledger,
      `${written.get(ledger) ?? ""}${printEvent({ v: LEDGER_VERSION, at, id, type: "recorded", fingerprints })}\n`,
    );
  }

  for (const [file, { outline, lines }] of files) {
    let text = newShadowFile(file, outline.symbols, { lines, modified: at.slice(0, 10) });
    for (const [name, [symbol]] of Map.groupBy(outline.symbols, ({ name }) => name)) {
      const notes = entries.get(`${file}::${name}`);
      if (!notes) continue;
      const heading = `\n${printHeading(symbol)}\n`;
      // A symbol that holds others has no placeholder.
      const empty = text.includes(`${heading}\n${NO_NOTES}`) ? `${heading}\n${NO_NOTES}\n` : heading;
      text = text.replace(empty, () => `${heading}\n${notes.join("\n")}\n`);
    }
    written.set(shadowPathOf(file), text);
  }
  for (const [file, slug] of pointers) {
    written.set(shadowPathOf(file), addBackPointer(written.get(shadowPathOf(file))!, file, slug));
  }
  const state = { version: 1, initialized_at: at, last_update_at: at, last_commit: commit, last_update_type: "init" };
  written.set(STATE_PATH, `${JSON.stringify(state, null, 2)}\n`);
  for (const [path, text] of written) {
    Deno.mkdirSync(dirname(join(root, ".shadow", path)), { recursive: true });
    Deno.writeTextFileSync(join(root, ".shadow", path), text);
  }
}
