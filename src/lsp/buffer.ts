import type { Project } from "../notes/project.ts";
import type { SourceFile } from "../code/sources.ts";
import { LIMITS, refuseOversized } from "../limits.ts";
import { LiveOutline } from "../symbols/live.ts";
import type { Outline, Position, Reference } from "../symbols/types.ts";

/** The syntax tree of an open file. Nothing is parsed until something asks, so a file with no notes costs nothing. */
export class BufferSyntax {
  #live: Promise<LiveOutline> | null = null;
  #isClosed = false;

  constructor(private project: Project, private file: string) {}

  /** One version of the buffer, whose outline comes from the tree that is kept through edits. */
  source(text: string): SourceFile {
    const { sources } = this.project;
    const plain = sources.of(this.file, text);
    let outline: Promise<Outline> | undefined;
    const parse = async () => {
      const live = await this.#open(text);
      return await (this.#isClosed ? plain : sources.of(this.file, text, live!.update(text))).outline();
    };
    return { file: this.file, text: plain.text, blob: plain.blob, outline: () => outline ??= parse() };
  }

  /** The file on disk, if it has this text. Its outline is likely cached, and then needs no parser. */
  saved(text: string): SourceFile | null {
    try {
      const saved = this.project.sources.saved(this.file);
      return saved?.text === text ? saved : null;
    } catch {
      // A file that is too large is refused when its outline is asked for.
      return null;
    }
  }

  /** Parses now, so that the first keystroke need not. */
  async warm(text: string): Promise<void> {
    await this.#open(text);
  }

  async referenceAt(text: string, position: Position): Promise<Reference | null> {
    const live = await this.#open(text);
    live?.update(text);
    return live?.referenceAt(position) ?? null;
  }

  close(): void {
    this.#isClosed = true;
    this.#live?.then((live) => live.close(), () => {});
  }

  #open(text: string): Promise<LiveOutline> | null {
    refuseOversized(this.file, text.length, LIMITS.sourceBytes);
    return this.#isClosed ? null : this.#live ??= LiveOutline.open(this.file, text);
  }
}
