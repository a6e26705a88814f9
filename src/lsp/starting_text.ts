import { readIfThere, stampOf, statOf } from "../files.ts";
import { LIMITS } from "../limits.ts";

/** What the guard compares a buffer with. It is the saved text, since an editor may open a file with a restored edit. */
export class StartingText {
  text: string;
  /** Until the first save: the text that the editor gave, and the file that was read instead. */
  #given: { text: string; stamp: string } | null = null;

  constructor(private path: string, given: string) {
    this.text = given;
    try {
      const info = statOf(path);
      const saved = info && info.size <= LIMITS.sourceBytes ? readIfThere(path) : null;
      // An editor reads what is no UTF-8 in its own way.
      if (saved === null || saved === given || saved.includes("\uFFFD") || saved.includes("\0")) return;
      this.text = saved;
      this.#given = { text: given, stamp: stampOf(info) };
    } catch {
      // The editor may read a file that we may not.
    }
  }

  /** Call on a save. It may be what was read, where it overtook the news of the opening. Says whether `text` changed. */
  correct(): boolean {
    const given = this.#given;
    this.#given = null;
    if (!given || given.stamp !== stampOf(statOf(this.path))) return false;
    this.text = given.text;
    return true;
  }
}
