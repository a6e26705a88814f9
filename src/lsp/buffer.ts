import type { Project } from "../notes/project.ts";
import type { SourceFile } from "../code/sources.ts";
import { LARGE_SOURCE, LIMITS, refuseOversized } from "../limits.ts";
import { LiveOutline } from "../symbols/live.ts";
import { hasGrammar } from "../symbols/registry.ts";
import { type Request, Thread } from "../symbols/thread.ts";
import type { Outline, Position, Reference } from "../symbols/types.ts";

/** A large file's tree is kept on a thread, which is ended after this long unused, to give its memory back. */
const THREAD_KEPT_MS = 10_000;

/** The syntax tree of an open file. Nothing is parsed until something asks, so a file with no notes costs nothing. */
export class BufferSyntax {
  #live: Promise<LiveOutline> | null = null;
  #thread: Thread | null = null;
  #idleTimer: ReturnType<typeof setTimeout> | undefined;
  #isClosed = false;

  constructor(private project: Project, private file: string) {}

  /** One version of the buffer, whose outline comes from the tree that is kept through edits. */
  source(text: string): SourceFile {
    const { sources } = this.project;
    const plain = sources.of(this.file, text);
    let outline: Promise<Outline> | undefined;
    const parse = async () => await sources.of(this.file, text, await this.#outlineOf(text)).outline();
    return {
      file: this.file,
      text: plain.text,
      blob: plain.blob,
      outline: () => outline ??= parse(),
      withLiveTree: async (use) => {
        const live = await this.#open(text);
        live?.update(text);
        return live?.root && use(live.root);
      },
    };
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
    if (text.length <= LARGE_SOURCE) await this.#open(text);
  }

  async referenceAt(text: string, position: Position): Promise<Reference | null> {
    if (this.#isClosed) return null;
    if (this.#needsThread(text)) {
      return await this.#ask({ job: "liveReference", file: { path: this.file, text }, position });
    }
    const live = await this.#open(text);
    live?.update(text);
    return live?.referenceAt(position) ?? null;
  }

  close(): void {
    this.#isClosed = true;
    this.#live?.then((live) => live.close(), () => {});
    this.#stopIdleThread();
  }

  /** Undefined once the file is closed. */
  async #outlineOf(text: string): Promise<Outline | undefined> {
    if (this.#isClosed) return undefined;
    if (this.#needsThread(text)) return await this.#ask({ job: "liveOutline", file: { path: this.file, text } });
    const live = await this.#open(text);
    return this.#isClosed ? undefined : live!.update(text);
  }

  #open(text: string): Promise<LiveOutline> | null {
    return this.#isClosed ? null : this.#live ??= LiveOutline.open(this.file, text);
  }

  #needsThread(text: string): boolean {
    refuseOversized(this.file, text.length, LIMITS.sourceBytes);
    return text.length > LARGE_SOURCE && hasGrammar(this.file);
  }

  #ask<T>(request: Request): Promise<T> {
    return (this.#thread ??= new Thread()).run<T>(request).finally(() => {
      clearTimeout(this.#idleTimer);
      this.#idleTimer = setTimeout(() => this.#stopIdleThread(), this.#isClosed ? 0 : THREAD_KEPT_MS);
    });
  }

  #stopIdleThread(): void {
    if (!this.#thread?.isIdle) return;
    this.#thread.stop();
    this.#thread = null;
  }
}
