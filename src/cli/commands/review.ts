import { linesOf } from "../../code/sources.ts";
import { readReceipt } from "../../dream/archive/read.ts";
import { unlessRefused, UserError } from "../../errors.ts";
import { changesSince } from "../../notes/freshness/changes.ts";
import type { Note } from "../../notes/freshness/assess.ts";
import type { Project } from "../../notes/project.ts";
import { siteOf, waitOf } from "../../notes/review.ts";
import type { Lines, Style } from "../../ops/core/answer.ts";
import { loadOperation } from "../../ops/core/table.ts";
import review from "../../ops/review.ts";
import { plural } from "../../text.ts";
import { command } from "../command.ts";
import type { CliContext } from "../context.ts";
import { render } from "../style.ts";
import { paint, print, tell } from "../terminal.ts";

const VERDICTS: Record<string, string> = {
  c: "confirm",
  a: "accept",
  r: "refute",
  f: "resolve",
  d: "forget",
};
const KEYS = "[c]onfirm  [a]ccept  [r]efute  [f]ixed  [d]elete  [s]kip  [u]ndo  [q]uit";
const SKIPS = "s n";
/** With Ctrl-C and Ctrl-D. */
const QUITS = "q\x03\x04";
const MOST_LINES = 16;

export default command({
  about: `Each note comes with its code and its receipt, and takes one key:\n${KEYS}\n` +
    "Confirm says that it is true. Accept says that you also live with it, which quiets its warnings.\n" +
    "A note is new until a person has given it a verdict. With --json, the notes are only listed.",
  input: review.input,
  examples: ["review", "review --label bug,security"],
  async run(context, filter) {
    const answer = await review.run(context, filter);
    if (context.json || answer.notes.length === 0) return answer;
    const isTerminal = Deno.stdin.isTerminal();
    if (isTerminal) Deno.stdin.setRaw(true);
    try {
      const { length } = await walk(context, answer.notes);
      print(`\nReviewed ${length} of ${plural(answer.notes.length, "note")}.`);
    } finally {
      if (isTerminal) Deno.stdin.setRaw(false);
    }
  },
});

/** Gives the verdicts that stand: where each note is in the queue, and the id that it has since. */
async function walk(
  context: CliContext,
  notes: Note[],
): Promise<{ at: number; id: string }[]> {
  const project = await context.project();
  const given: { at: number; id: string }[] = [];
  const perform = async (name: string, id: string) => {
    try {
      const { value, message } = await (await loadOperation(name)).run(
        context,
        { id },
      );
      print(await render(message!));
      return value as { id: string };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      tell(error.message);
    }
  };
  let shown = -1;
  // On a terminal it stays for one more key, so that the last verdict can be taken back too.
  for (
    let at = 0;
    at < notes.length || (given.length > 0 && Deno.stdin.isTerminal());
  ) {
    const note = notes[at];
    if (shown !== at && note) {
      print(
        await render((style) => cardOf(project, note, `${at + 1}/${notes.length}`, style)),
      );
    }
    if (shown !== at) {
      print(
        paint("cyan", note ? KEYS : "\nThat was the last.  [u]ndo  [q]uit"),
      );
    }
    shown = at;
    const key = await readKey();
    if (key === null || QUITS.includes(key) || (!note && key !== "u")) break;
    if (key === "u") {
      if (given.length === 0) tell("There is no verdict to take back.");
      else if (await perform("undo", given.at(-1)!.id)) {
        [at, shown] = [given.pop()!.at, -1];
      }
    } else if (SKIPS.includes(key)) at++;
    else if (Object.hasOwn(VERDICTS, key)) {
      const done = await perform(VERDICTS[key], note.id);
      if (done) given.push({ at: at++, id: done.id });
    }
  }
  return given;
}

/** Null at the end of the input. An arrow key, or pasted text, comes as several bytes at once and is no verdict. */
async function readKey(): Promise<string | null> {
  const bytes = new Uint8Array(Deno.stdin.isTerminal() ? 1024 : 1);
  const count = await Deno.stdin.read(bytes);
  return count === null ? null : count === 1 ? String.fromCharCode(bytes[0]) : "\0";
}

async function cardOf(
  project: Project,
  note: Note,
  count: string,
  style: Style,
): Promise<Lines> {
  const { paint } = style;
  const part = (title: string, lines: string[], most = MOST_LINES): Lines =>
    lines.length > 0 && [
      paint("dim", `\n  ${title}`),
      lines.slice(0, most).map((line) => `    ${line}`),
      lines.length > most &&
      paint("dim", `    … and ${plural(lines.length - most, "line")} more`),
    ];
  const linesIn = (text: string) => text.trim() === "" ? [] : text.trimEnd().split(/\r?\n/);
  const site = await siteOf(project, note);
  const { start, end } = site?.symbol?.range ?? {};
  const code = start &&
    linesOf(project.sources.get(site!.file)!).slice(start.line, end!.line + 1);
  const changes = note.orphaned ? [] : await changesSince(project, note);
  const { receipt: ref } = note.history;
  const receipt = ref &&
    await readReceipt(project, ref).catch(unlessRefused(null));
  // The claim comes last, beside the keys, where a short terminal still shows it.
  return [
    `\n${paint("bold", `── ${count}, ${waitOf(note)} ──`)}`,
    code && part(`${site!.file}:${start!.line + 1}`, code),
    changes.map(({ anchor, lines }) => part(`Changed in ${anchor}`, lines)),
    receipt && [
      Object.entries(receipt.files).map(([file, text]) => part(`Probe file ${file}`, linesIn(text))),
      part(
        "Changes that the tests let through",
        receipt.mutations?.flatMap(({ from, to }) => linesIn(`-${from}\n+${to}`)) ?? [],
      ),
      part(
        `Receipt: exit ${receipt.exitCode}, tripwire ${receipt.tripwire}`,
        linesIn(`$ ${receipt.command}\n${receipt.output}`),
        8,
      ),
    ],
    "",
    style.notes([note]),
  ];
}
