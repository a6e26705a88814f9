import { type Verified, verify } from "../dream/verify.ts";
import { UserError } from "../errors.ts";
import { oneLine } from "../format/claim.ts";
import { placeOf, toDiscovery } from "../notes/describe.ts";
import { addProvenance } from "../notes/provenance.ts";
import { isFixed, standingOf } from "../notes/rank.ts";
import { plural } from "../text.ts";
import type { Colour, Lines, Style } from "./core/answer.ts";
import { ANYONE, operation } from "./core/operation.ts";

const OUTCOMES: Record<Verified["outcome"], [words: string, Colour]> = {
  "holds": ["held", "green"],
  "refuted": ["refuted", "red"],
  "uncertain": ["inconclusive", "yellow"],
  "broken-environment": ["could not run", "yellow"],
  "untrusted": ["untrusted", "yellow"],
  "skipped": ["skipped", "dim"],
};

/** Whoever asks, it is the replay that changes a note. */
export default operation({
  actors: ANYONE,
  about: "Each probe runs in a worktree that has your uncommitted changes, in the sandbox where there is one.\n" +
    "With no ID, every note that has a receipt is taken.",
  input: {
    ids: { value: "ID", argument: true, multiple: true },
    /** Where no receipt may run, that is told as each one's outcome, and is no error. */
    lenient: { flag: false },
  },
  examples: ["verify", "verify k3x9qa7t2m4c"],
  async run(context, { ids, lenient }) {
    const project = await context.project();
    const { near } = context.caller;
    const options = { ids, near, onProgress: context.counting("Replaying"), signal: context.signal };
    const results = ids?.length === 0 ? [] : await verify(project, options);
    const untrusted = results.filter(({ outcome }) => outcome === "untrusted").length;
    if (untrusted > 0 && !lenient) {
      const waiting = `${plural(untrusted, "receipt")} from another machine did not run; ` +
        "`shadow-ls trust` shows what would run, and asks.";
      if (results.every(({ outcome }) => ["untrusted", "skipped"].includes(outcome))) throw new UserError(waiting);
      project.warn(waiting);
    }
    await addProvenance(project, results.map(({ note }) => note));
    const discoveries = results.map(({ note, ...replay }) => ({ ...toDiscovery(note), replay }));
    return {
      value: { discoveries, total: results.length },
      text: (style: Style) => describe(results, style),
      message: () => describeBriefly(results, near),
    };
  },
  editor: { doing: "Replaying receipts", canStop: true },
});

function describe(results: Verified[], { paint, notes }: Style): Lines {
  if (results.length === 0) return "No note has a receipt yet; `shadow-ls dream` makes some.";
  const wordsFor = ({ note, outcome, regression }: Verified): [string, Colour] =>
    regression
      ? ["regression", "red"]
      : outcome === "refuted" && isFixed(note)
      ? ["fixed", "green"]
      : OUTCOMES[outcome];
  return [
    results.map((result) => {
      const { note, reason } = result;
      const [words, colour] = wordsFor(result);
      const isShown = note.status === "refuted" && note.history.closed?.reason === reason;
      // The line below it tells of this replay.
      const bare = { ...note, lastReplay: null, history: { ...note.history, replayed: null } };
      return [notes([bare]), `    ${paint(colour, words)}${isShown ? "" : `: ${reason}`}`, ""];
    }),
    `${plural(results.length, "note")}: ${tally(results, (result) => wordsFor(result)[0])}.`,
  ];
}

function describeBriefly(results: Verified[], file?: string): Lines {
  if (results.length === 0) return `No note ${file ? `on ${file} ` : ""}has a receipt to replay; dreams make them.`;
  const verdict = ({ note, reason, regression }: Verified) =>
    `${oneLine(reason)} ${regression ? "That is a regression" : `The note is ${standingOf(note)}`}.`;
  return results.length === 1 ? verdict(results[0]) : [
    `${plural(results.length, "receipt")}: ${
      tally(results, ({ note, regression }) => regression ? "regression" : standingOf(note))
    }.`,
    results.map((result) => ["", `${placeOf(result.note)}: ${oneLine(result.note.text)}`, `  ${verdict(result)}`]),
  ];
}

function tally(results: Verified[], wordOf: (result: Verified) => string): string {
  return [...Map.groupBy(results, wordOf)].map(([word, { length }]) => `${length} ${word}`).join(", ");
}
