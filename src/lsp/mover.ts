/** Moves notes after their code once that is saved. With auto-save, a save is any pause, so only what is certain moves. */
import { fingerprintIn } from "../code/fingerprints.ts";
import { lastPart } from "../code/renames/words.ts";
import { UserError } from "../errors.ts";
import { type Anchor, parseAnchor, printAnchor } from "../format/anchor.ts";
import { lazy } from "../lazy.ts";
import type { Project } from "../notes/project.ts";
import type { Outline } from "../symbols/types.ts";
import type { Display } from "./display.ts";
import type { Document } from "./document.ts";
import type { ServedShadow } from "./served_shadow.ts";
import type { View } from "./view.ts";

/** A refactoring saves its files one after the other, and gets one message. */
const PAUSE_MS = 250;

const renaming = () => lazy<typeof import("./commands/renames.ts")>("./commands/renames.ts", import.meta);

export class Mover {
  /** By a symbol's name, the last saved version of a file that had it. */
  #sightings = new WeakMap<Document, Map<string, Outline>>();
  #saved = new Set<Document>();
  #last: Promise<unknown> = Promise.resolve();

  constructor(private display: Display) {}

  /** Call with a file as it was opened or saved. */
  see(document: Document, { outline }: View): void {
    const seen = this.#sightings.get(document) ?? this.#sightings.set(document, new Map()).get(document)!;
    for (const { name } of outline?.symbols ?? []) seen.set(name, outline!);
  }

  /** Settles once the notes have moved. */
  async saved(document: Document): Promise<void> {
    if (document.file === null || !document.served.shadow.exists()) return;
    this.#saved.add(document);
    this.display.follow(document.served);
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    await (this.#last = Promise.allSettled([this.#last]).then(async () => {
      const groups = Map.groupBy(this.#saved, ({ served }) => served);
      this.#saved.clear();
      for (const [served, documents] of groups) await this.#move(served, documents);
    }));
  }

  async #move(served: ServedShadow, saved: Document[]): Promise<void> {
    const project = await served.project;
    if (!project.settings.moveOnSave) return;
    await served.lookout.done();
    const { files, symbols } = served.lookout.moves;
    const isSaved = (file: string) => saved.some((document) => document.file === file);
    const moves = [...files].filter(([, to]) => isSaved(to));
    for (const [place, to] of symbols) {
      const from = parseAnchor(place);
      const goesAlong = moves.some(([file]) => file === from.file);
      const isDue = goesAlong || (!files.has(from.file) && (isSaved(from.file) || isSaved(to.file)) &&
        await this.#isCertain(project, from, to, saved));
      if (isDue) moves.push([place, printAnchor(to)]);
    }
    if (moves.length === 0) return;
    await (await renaming()).followCode(this.display, served, moves).catch((error) => {
      if (!(error instanceof UserError)) throw error;
      project.warn(error.message);
    });
  }

  /** Code that was cut may be on its way back, so a look-alike that stood beside it, or elsewhere, is not its heir. */
  async #isCertain({ shadow, sources }: Project, from: Anchor, to: Anchor, saved: Document[]): Promise<boolean> {
    const [left, now] = await Promise.all([from, to].map(({ file }) => sources.get(file)?.outline()));
    if (!now || now.broken || left?.broken) return false;
    const document = saved.find(({ file }) => file === from.file) ??
      this.display.workspace.at(`${shadow.root}/${from.file}`);
    const before = document && this.#sightings.get(document)?.get(from.symbol!);
    if (from.file === to.file) return !before?.symbols.some(({ name }) => name === to.symbol);
    return lastPart(from.symbol!) === lastPart(to.symbol!) ||
      (before !== undefined && fingerprintIn(before, from.symbol) === fingerprintIn(now, to.symbol));
  }
}
