import { UserError } from "../errors.ts";
import { printAnchor } from "../format/anchor.ts";
import { LABELS, SOURCES, STATUSES } from "../format/vocabulary.ts";
import { placeOf } from "../notes/describe.ts";
import { addProvenance } from "../notes/provenance.ts";
import { placesOf } from "../notes/stored.ts";
import { prepare } from "../notes/write/draft.ts";
import type { Address } from "../notes/write/edits.ts";
import { record } from "../notes/write/record.ts";
import { oneNote } from "./core/answer.ts";
import { ANCHOR_FOR_TOOL } from "./core/input.ts";
import { operation } from "./core/operation.ts";
import { failureOf, PROBE, runProbe } from "./core/probe.ts";

const OUTCOMES = {
  added: "Recorded",
  merged: "Merged into the same note on",
  refuted: "Refuted the same note on",
  kept: "Already known, and left as it is:",
  disputed: "Raised a conflict with",
};

export default operation({
  actors: ["person", "agent"],
  usage: ["ANCHOR TEXT [options]", "--pref TEXT"],
  about: "An anchor is FILE::SYMBOL, or FILE for a note on the whole file.\n" +
    "pkg:NAME::SYMBOL, or pkg:NAME alone, is a dependency or a standard module, named as it is imported.\n" +
    "A note that names three or more files becomes cross-cutting.",
  input: {
    anchor: { value: "ANCHOR", argument: true },
    text: { value: "TEXT", argument: true },
    labels: { value: "LABEL", multiple: true, choices: LABELS, flag: "label", help: "Label the note" },
    alsoInvolves: { value: "ANCHOR", multiple: true, flag: "also", help: "Name other code that the note involves" },
    source: { value: "SOURCE", choices: SOURCES, help: "Where it comes from (user by default)" },
    status: { value: "STATUS", choices: STATUSES, help: "How sure it is (verified by default)" },
    via: { value: "WHO", choices: ["agent"], help: "Mark it as written in a person's name by" },
    ...PROBE,
    pref: { value: "TEXT", help: "Add a preference for the whole project" },
    /** The address of an earlier wording, which an editor's draft takes the place of. */
    replaces: { value: "ADDRESS", type: "object", flag: false },
  },
  examples: [
    `record oven/kiln.py::Kiln.fire "A second call restarts the ramp." --label bug --also oven/ramp.py::plan`,
    `record pkg:requests::get "It has no default timeout."`,
    `record --pref "Temperatures are integer tenths of a degree."`,
  ],
  async run(context, input) {
    const { anchor: given, pref, text = pref, labels, alsoInvolves = [], source, status, via, replaces } = input;
    if (input.probe !== undefined && (status ?? "verified") !== "verified") {
      throw new UserError("A probe shows that a note holds, and so decides its status; leave out --status.");
    }
    if (text === undefined || (pref !== undefined && given !== undefined)) {
      throw new UserError("record needs either ANCHOR TEXT or --pref TEXT; see `shadow-ls record --help`.");
    }
    if (given === undefined && pref === undefined && source === "exploration") {
      throw new UserError('Give the note an anchor; or, if it is a preference that the user stated, source "user".');
    }
    const project = given === undefined ? await context.project() : (await context.anchor(given)).project;
    const named = (anchor: string) => printAnchor(context.anchorIn(project, anchor));
    const anchor = given === undefined ? null : named(given);
    const draft = { anchor, text, labels, alsoInvolves: alsoInvolves.map(named), source, status };
    // A mistake in the note must not wait for a long probe.
    const checked = input.probe === undefined ? null : await prepare(project, { ...draft, vetted: true });
    const [place] = checked ? placesOf(checked) : [];
    const probe = await runProbe(context, project, place ? printAnchor(place) : null, input);
    const note = await record(project, probe?.problem ? { ...draft, status: "uncertain" } : draft, {
      by: via ?? context.actor,
      replaces: replaces as Address | undefined,
      probe: probe?.problem ? undefined : probe,
    });
    await addProvenance(project, [note]);
    const { outcome } = note;
    return {
      ...oneNote(OUTCOMES[outcome], note),
      ...probe?.problem && failureOf(probe),
      outcome,
      message: () => `${outcome === "added" ? "Recorded a" : "Merged it into the same"} note on ${placeOf(note)}.`,
    };
  },
  tool: {
    description: "Records one sentence that the code does not say. With no anchor, a user's project-wide preference.",
    input: {
      text: { required: true, least: 1 },
      anchor: ANCHOR_FOR_TOOL,
      source: {
        default: "exploration",
        help: "user: they told you. interaction: worked out with them. exploration: your own finding",
      },
      labels: {},
      alsoInvolves: { help: "Other anchors" },
    },
    value: ({ value, outcome }) => ({ ...value, outcome }),
  },
});
