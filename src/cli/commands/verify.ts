import { type Verified, verify } from "../../dream/verify.ts";
import { UserError } from "../../errors.ts";
import { toDiscovery } from "../../notes/describe.ts";
import { command } from "../command.ts";
import { interruptible } from "../interrupt.ts";
import { formatNote } from "../notes.ts";
import { type Colour, paint, plain, progress, warn } from "../terminal.ts";
import { plural } from "../../text.ts";

const OUTCOMES: Record<Verified["outcome"], [words: string, Colour]> = {
  "holds": ["held", "green"],
  "refuted": ["refuted", "red"],
  "uncertain": ["inconclusive", "yellow"],
  "broken-environment": ["could not run", "yellow"],
  "untrusted": ["untrusted", "yellow"],
  "skipped": ["skipped", "dim"],
};

export default command({
  usage: ["[ID...]"],
  about: "Each probe runs in a worktree that has your uncommitted changes, in the sandbox where there is one.\n" +
    "With no ID, every note that has a receipt is taken.",
  arity: [0, Infinity],
  options: {},
  json: true,
  examples: ["verify", "verify k3x9qa7t2m4c"],
  async run(context, ids) {
    const project = await context.project();
    const onProgress = (done: number, total: number) => progress("Replaying", done, total);
    const results = await interruptible((signal) =>
      verify(project, { ...ids.length > 0 && { ids }, onProgress, signal })
    );
    const untrusted = results.filter(({ outcome }) => outcome === "untrusted");
    const cure = "`shadow-ls trust` shows what would run, and asks.";
    const waiting = `${plural(untrusted.length, "receipt")} from another machine did not run; ${cure}`;
    if (untrusted.length > 0) {
      if (results.every(({ outcome }) => outcome === "untrusted" || outcome === "skipped")) {
        throw new UserError(waiting);
      }
      warn(waiting);
    }
    const discoveries = results.map(({ note, ...replay }) => ({ ...toDiscovery(note), replay }));
    context.report({ discoveries, total: results.length }, () => describe(results));
  },
});

function describe(results: Verified[]): string[] {
  if (results.length === 0) return ["No note has a receipt yet; `shadow-ls dream` makes some."];
  const counts = [...Map.groupBy(results, (result) => wordsFor(result)[0])]
    .map(([words, alike]) => `${alike.length} ${words}`);
  return [
    ...results.map((result) => {
      const { note, reason } = result;
      const [words, colour] = wordsFor(result);
      const isShown = note.status === "refuted" && note.history.closed?.reason === reason;
      return `${formatNote(note)}\n    ${paint(colour, words)}${isShown ? "" : `: ${plain(reason)}`}\n`;
    }),
    `${plural(results.length, "note")}: ${counts.join(", ")}.`,
  ];
}

function wordsFor({ note, outcome }: Verified): [words: string, Colour] {
  return outcome === "refuted" && toDiscovery(note).fixed ? ["fixed", "green"] : OUTCOMES[outcome];
}
