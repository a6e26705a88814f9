/** Which sentences of the documents are new, and where a quotation stands among them. */
import { hash } from "../../hash.ts";
import type { Document } from "./documents.ts";

/** What an agent is given in one go. */
export interface Batch {
  documents: { name: string; text: string }[];
  /** The digests of its new sentences. */
  sentences: string[];
}

const BATCH_CHARACTERS = 100_000;
/** Less would be found in any text. */
const LEAST_QUOTED = 8;
const ESCAPE = /\\+(?:u([\da-f]{4})|[nrt])/gi;

/** What is left of a text without its wrapping, JSON escapes, case, quotation marks and Markdown's emphasis. */
export function keyOf(text: string): string {
  return text.replace(ESCAPE, (_, code) => code ? String.fromCharCode(parseInt(code, 16)) : "\n").normalize("NFKC")
    .replace(/^[ \t]*(?:>[ \t]*)+/gm, "").replace(/[\s*_`\\"'‘’“”]+/g, "").replace(/[–—]/g, "-").toLowerCase();
}

function sentencesOf(passage: string): string[] {
  return passage.split(/(?<=[.!?]\s|。)|\n(?=\s*(?:[-*+|#]+|\d+\.) )/).map(keyOf).filter(Boolean);
}

const digestOf = (sentence: string): string => hash(sentence).slice(-9);

export class Reading {
  #searched;

  /** `known` has the digests of the sentences that earlier runs have read. */
  constructor(private documents: Document[], private known: Set<string>) {
    this.#searched = documents.map(({ name, passages }) => {
      const sentences = passages.flatMap(sentencesOf);
      const isNew = sentences.map((sentence) => (known.has(digestOf(sentence)) ? "0" : "1").repeat(sentence.length));
      return { name, key: sentences.join(""), isNew: isNew.join("") };
    });
  }

  /** The passages that have a new sentence, each after the one that it follows. */
  batches(): Batch[] {
    const batches: Batch[] = [];
    const seen = new Set(this.known);
    let size = Infinity;
    for (const { name, passages } of this.documents) {
      let last = -1;
      for (const [index, passage] of passages.entries()) {
        const fresh = sentencesOf(passage).map(digestOf).filter((digest) => !seen.has(digest) && seen.add(digest));
        if (fresh.length === 0) continue;
        const text = last === index - 1 ? passage : `[…]\n\n${passages[index - 1]}\n\n${passage}`;
        last = index;
        if ((size += text.length) > BATCH_CHARACTERS) {
          batches.push({ documents: [], sentences: [] });
          size = text.length;
        }
        const { documents, sentences } = batches.at(-1)!;
        sentences.push(...fresh);
        if (documents.at(-1)?.name === name) documents.at(-1)!.text += `\n\n${text}`;
        else documents.push({ name, text });
      }
    }
    return batches;
  }

  /** The document that has a quotation, and whether any of it is new there. */
  find(quotation: string): { name: string; isNew: boolean } | null {
    const wanted = keyOf(quotation).replace(/^\.+|[.,;:]+$/g, "");
    const found = this.#searched.flatMap(({ name, key, isNew }) => {
      const at = wanted.length < LEAST_QUOTED ? -1 : key.indexOf(wanted);
      return at < 0 ? [] : [{ name, isNew: isNew.slice(at, at + wanted.length).includes("1") }];
    });
    return found.find(({ isNew }) => isNew) ?? found[0] ?? null;
  }
}
