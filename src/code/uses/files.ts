import { realPathOf, stampOf, statOf } from "../../files.ts";
import { LARGE_SOURCE } from "../../limits.ts";
import { Memo } from "../../memo.ts";
import type { Files } from "../../symbols/bindings.ts";
import { decode } from "../../text.ts";
import type { Codebase } from "../codebase.ts";
import type { SourceFile } from "../sources.ts";

const listings = new Memo<string[]>(500);
const manifests = new Memo<unknown>(1000);

/** The repository as one question sees it: each path is looked at once. What cannot be read is not there. */
export class Repository implements Files {
  #infos = new Map<string, Deno.FileInfo | null>();
  #sources = new Map<string, SourceFile | null>();
  #root: string;

  /** `edited` are texts that stand in for their files. */
  constructor(private codebase: Codebase, edited: SourceFile[]) {
    this.#root = codebase.shadow.root;
    for (const source of edited) this.#sources.set(source.file, source);
  }

  isFile(path: string): boolean {
    return Boolean(this.#sources.get(path) ?? this.#info(path)?.isFile);
  }

  list(folder: string): string[] {
    const info = this.#info(folder);
    if (!info?.isDirectory) return [];
    const path = `${this.#root}/${folder}`;
    return listings.get(
      path,
      stampOf(info),
      () => orNull(() => [...Deno.readDirSync(path)])?.map(({ name }) => name) ?? [],
    );
  }

  sourceFile(path: string): SourceFile | null {
    if (!this.#sources.has(path)) {
      const isSmall = (this.#info(path)?.size ?? 0) <= LARGE_SOURCE;
      this.#sources.set(path, isSmall ? orNull(() => this.codebase.sources.get(path)) : null);
    }
    return this.#sources.get(path)!;
  }

  source(path: string): string {
    return this.sourceFile(path)?.text ?? "";
  }

  read<T>(path: string, parse: (text: string) => T): T | null {
    const info = this.#info(path);
    if (!info?.isFile || info.size > LARGE_SOURCE) return null;
    const whole = `${this.#root}/${path}`;
    const load = () => orNull(() => parse(decode(Deno.readFileSync(whole))));
    return manifests.get(`${parse.name} ${whole}`, stampOf(info), load) as T | null;
  }

  real(path: string): string | null {
    return this.#info(path) && this.codebase.shadow.relative(realPathOf(`${this.#root}/${path}`));
  }

  #info(path: string): Deno.FileInfo | null {
    if (!this.#infos.has(path)) {
      this.#infos.set(path, /^\.\.(?:\/|$)/.test(path) ? null : orNull(() => statOf(`${this.#root}/${path}`)));
    }
    return this.#infos.get(path)!;
  }
}

function orNull<T>(read: () => T): T | null {
  try {
    return read();
  } catch {
    return null;
  }
}
