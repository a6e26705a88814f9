import type { TextDocument } from "vscode-languageserver-textdocument";
import { realPathOf, statOf } from "../files.ts";
import { isSafePath, SHADOW_FOLDER } from "../format/paths.ts";
import { symbolAt } from "../code/locate.ts";
import { committedVersion } from "../code/codebase.ts";
import { loadRenames } from "../code/renames/lazily.ts";
import { mayGuard } from "../notes/guard.ts";
import type { Project } from "../notes/project.ts";
import { linesOf, type SourceFile } from "../code/sources.ts";
import type { Finding } from "../plugin/api.ts";
import type { Position, Reference } from "../symbols/types.ts";
import { BufferSyntax } from "./buffer.ts";
import type { ServedShadow } from "./served_shadow.ts";
import { restsOn } from "./revision.ts";
import { StartingText } from "./starting_text.ts";
import { type View, viewOf } from "./view.ts";

/** A source file's buffer, as it is laid over one project. */
interface Overlay {
  project: Project;
  syntax: BufferSyntax;
  opened: SourceFile;
  /** The commit that was checked out then. */
  head: Promise<string | null>;
  source: SourceFile;
}

/** A file that is open in the editor: a source file, one of the shadow's own, or neither. */
export class Document {
  /** With no symlink in it. */
  readonly path: string;
  /** By `guardKey`: the guard's warnings that the user has dismissed, and those already shown on a save. */
  readonly dismissed = new Set<string>();
  readonly repeated = new Set<string>();

  #start: StartingText;
  #wasOnDisk = false;
  #overlay: Overlay | null = null;
  #view: Promise<View | null> | null = null;
  /** The last view, while nothing but typing has happened since. */
  #previous: View | null = null;
  /** Its text has changed since the last view. */
  #isEdited = false;
  #lastLook: Promise<void> | undefined;
  /** Counts the calls of `outdated`. */
  #era = 0;
  #isClosed = false;

  /** `spelledPath` is the editor's, which may lead through a symlink. */
  constructor(readonly buffer: TextDocument, readonly spelledPath: string, public served: ServedShadow) {
    this.path = realPathOf(spelledPath);
    this.#start = new StartingText(this.path, buffer.getText());
  }

  get uri(): string {
    return this.buffer.uri;
  }

  /** As anchors name it; null unless it can have notes. */
  get file(): string | null {
    const file = this.#below(this.served.shadow.root);
    return file && isSafePath(file) && !file.split("/").includes(SHADOW_FOLDER) ? file : null;
  }

  /** Its path within `.shadow/`, if it is there. */
  get shadowPath(): string | null {
    return this.#below(this.served.shadow.folder);
  }

  /** It was on disk, and has been deleted or renamed. A new file that is not saved yet is not gone. */
  get isGone(): boolean {
    const isThere = statOf(this.path) !== null;
    this.#wasOnDisk ||= isThere;
    return this.#wasOnDisk && !isThere;
  }

  /** Its notes and findings as of now; null unless it is a source file. */
  view(): Promise<View | null> {
    return this.#view ??= this.#look();
  }

  /** As `view`, with the notes of other files that involve this one or move to it, which the very first view goes without. */
  async fullView(): Promise<View | null> {
    await Promise.all([this.served.soonLinked(), this.served.lookout.soon()]);
    if ((await this.view())?.linked === false && this.served.isLinked) this.outdated();
    return await this.view();
  }

  /** Whether its notes, as last seen, rest on code in a file. */
  restsOn(file: string): boolean {
    return this.#previous?.notes.some((note) => restsOn(note).some((place) => place.file === file)) ?? true;
  }

  /** The files in which its notes, as last seen, involve code. */
  get involved(): string[] {
    return this.#previous?.notes.flatMap(({ refs }) => refs.map(({ file }) => file)) ?? [];
  }

  /** The guard's warnings that have not been dismissed: all, or those on the line or in the symbol at a position. */
  guardsIn({ guards, outline }: View, position?: Position): Finding[] {
    const nameAt = (place: Position) => outline && symbolAt(outline, place)?.name;
    const isHere = ({ range: { start, end } }: Finding) =>
      !position || (start.line <= position.line && position.line <= end.line) || nameAt(start) === nameAt(position);
    return guards.filter((guard) => !this.dismissed.has(guardKey(guard)) && isHere(guard));
  }

  /** The name at a position. That takes a syntax tree, so a line that names none of the file's symbols is not read. */
  async referenceAt({ source, outline }: View, position: Position): Promise<Reference | null> {
    const line = linesOf(source)[position.line] ?? "";
    if (outline?.symbols.every(({ name }) => !line.includes(name.slice(name.lastIndexOf(".") + 1)))) return null;
    return await this.#overlay?.syntax.referenceAt(source.text, position) ?? null;
  }

  /** Does now what the first keystroke would have to. */
  async warm({ project, source, notes }: View): Promise<void> {
    await this.#overlay?.syntax.warm(source.text);
    await loadRenames();
    if (notes.some(mayGuard)) await (await committedVersion(project, source.file).catch(project.warnOfGit))?.outline();
  }

  /** Call when its text has changed. */
  edited(): void {
    this.#view = null;
    this.#isEdited = true;
    if (!this.#overlay) return;
    const { project, syntax } = this.#overlay;
    const source = this.#overlay.source = syntax.source(this.buffer.getText());
    project.sources.setBuffer(source.file, source);
  }

  /** Call when it has been saved. Says whether it must be shown anew. */
  saved(): boolean {
    if (!this.#start.correct()) return false;
    if (this.#overlay) this.#overlay.opened = this.#overlay.syntax.source(this.#start.text);
    return true;
  }

  /** Call when anything else that it shows may have changed: notes, settings or other files. */
  outdated(): void {
    this.#view = this.#previous = null;
    this.#era++;
  }

  /** Lays its text over the file in its project, which may have been opened anew. */
  async attach(): Promise<Overlay | null> {
    const project = await this.served.project;
    const { file } = this;
    if (this.#isClosed || file === null || this.isGone) return this.#detach();
    if (this.#overlay?.project !== project) {
      this.#detach();
      const syntax = new BufferSyntax(project, file);
      const text = this.buffer.getText();
      const opened = syntax.saved(this.#start.text) ?? syntax.source(this.#start.text);
      const source = text === this.#start.text ? opened : syntax.source(text);
      this.#overlay = { project, syntax, opened, source, head: project.past.head().catch(project.warnOfGit) };
      project.sources.setBuffer(file, source);
    }
    return this.#overlay;
  }

  close(): void {
    this.#isClosed = true;
    this.outdated();
    this.#detach();
  }

  async #look(): Promise<View | null> {
    // The first diagnostics need no other file's notes, but the guard does.
    if (this.#isEdited) await this.served.soonLinked();
    // One version is parsed at a time, so that those typed during a long parse are skipped.
    await this.#lastLook;
    const overlay = await this.attach();
    const era = this.#era;
    const linked = this.served.isLinked;
    if (!overlay) return null;
    const { project, source } = overlay;
    const previous = this.#previous?.linked === linked ? this.#previous : null;
    if (this.#isEdited && await this.#isCheckedOut(overlay).catch(project.warnOfGit)) {
      overlay.opened = source;
      overlay.head = project.past.head().catch(project.warnOfGit);
      this.#start.text = source.text;
    }
    const looking = viewOf(project, source, {
      opened: overlay.opened,
      linked,
      moves: this.served.lookout.moves,
      doubts: this.served.lookout.doubts,
      previous,
    });
    this.#lastLook = looking.then(() => {}, () => {});
    const view = await looking;
    // The text or the notes changed meanwhile, so this view may hold some of each.
    if (era !== this.#era || source !== overlay.source) return await this.view();
    this.#isEdited = false;
    if (!view.notes.some(({ gitFailure }) => gitFailure)) return this.#previous = view;
    // Git is asked again for the next view.
    this.#view = this.#previous = null;
    return view;
  }

  /** Whether the editor has reloaded the buffer with another commit's version, which is no edit of the user's. */
  async #isCheckedOut({ project: { past }, syntax, source, head }: Overlay): Promise<boolean> {
    const saved = syntax.saved(source.text);
    const now = saved && await past.head();
    return Boolean(now) && now !== await head && await past.idAt(now!, source.file) === await saved!.blob();
  }

  #detach(): null {
    this.#overlay?.project.sources.setBuffer(this.#overlay.source.file, null);
    this.#overlay?.syntax.close();
    return this.#overlay = this.#previous = null;
  }

  #below(folder: string): string | null {
    return this.path.startsWith(`${folder}/`) ? this.path.slice(folder.length + 1) : null;
  }
}

/** Names a warning by its note and not by its place, so that a dismissal outlasts further edits. */
export function guardKey({ id, message }: Finding): string {
  return id ?? message;
}
