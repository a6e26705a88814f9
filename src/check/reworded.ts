/** Finds notes that a Markdown formatter has reworded. Their new words have a new id, and so no history. */
import { unlessRefused } from "../errors.ts";
import { claimKey, shorten } from "../format/claim.ts";
import { earlierWordings, looksFormatted, unformattedKey } from "../format/formatters.ts";
import { ledgerPathOf, SHADOW_FOLDER } from "../format/paths.ts";
import { revisionsOf } from "../git/log.ts";
import { formatFindings } from "../notes/findings.ts";
import type { Project } from "../notes/project.ts";
import { idIn, parseNotes, type StoredNote } from "../notes/stored.ts";
import type { Finding } from "../plugin/api.ts";
import { Ledgers } from "../store/ledger.ts";
import { decode } from "../text.ts";
import { FIX } from "./invariants.ts";

export interface Rewording {
  note: StoredNote;
  was: string;
}

/** What `update` writes by itself, and so says nothing of whether anyone stands by the words. */
const BY_UPKEEP = ["pinned", "stale", "restored", "moved"];
const MARKUP = /[`\\]|\]\(/;
/** Past this many shadow files, one walk of the whole folder is quicker than matching each path. */
const FEW = 20;

export async function rewordedFindings(project: Project, notes: StoredNote[]): Promise<Finding[]> {
  return (await rewordings(project, notes)).flatMap(({ note, was }) => {
    const message =
      `This note was reworded, as a formatter does, and lost its history. It read "${shorten(was, 200)}"; ` +
      `${FIX} and keep the formatter out of ${SHADOW_FOLDER}/, or confirm ${note.id}.`;
    return formatFindings(project, note.path, [{ line: note.line, message }], "reworded")
      .map((finding) => ({ ...finding, id: note.id }));
  });
}

/** Whether `rewordings` has anything to look into among the notes of one shadow file. */
export function mayBeReworded(project: Project, notes: StoredNote[]): boolean {
  return suspectsAmong(project, notes).length > 0;
}

function suspectsAmong({ shadow, files }: Project, notes: StoredNote[]): StoredNote[] {
  const marked = notes.filter(({ text }) => looksFormatted(text) || MARKUP.test(text));
  if (marked.length === 0) return [];
  const [{ path }] = marked;
  const historyOf = files.histories(path);
  const ledgers = new Ledgers(shadow);
  const hasLedger = shadow.info(ledgerPathOf(path)) !== null;
  return marked.filter(({ id, text }) =>
    !historyOf(id).recordedAt && (hasLedger || looksFormatted(text)) &&
    ledgers.eventsOf(path, id).every(({ type }) => BY_UPKEEP.includes(type))
  );
}

/** `notes` are all those of their files. The ledger knows the old words by their id, and git may have them whole. */
export async function rewordings(project: Project, notes: StoredNote[]): Promise<Rewording[]> {
  const { shadow } = project;
  const ledgers = new Ledgers(shadow);
  const present = new Set(notes.map(({ id }) => id));
  const suspects = [...Map.groupBy(notes, ({ path }) => path).values()].flatMap((own) => suspectsAmong(project, own));
  const firsts = await firstWordings(project, [...new Set(suspects.map(({ path }) => path))]).catch(
    unlessRefused(null),
  );
  return suspects.flatMap((note) => {
    const { path, anchor, text } = note;
    const isLost = (was: string) => {
      const id = idIn(path, anchor, was);
      return !present.has(id) && !ledgers.historyOf(path, id).forgotten;
    };
    const isLogged = (was: string) => ledgers.eventsOf(path, idIn(path, anchor, was)).length > 0;
    const logged = shadow.info(ledgerPathOf(path)) && earlierWordings(text).find((was) => isLogged(was) && isLost(was));
    const first = firsts?.get(keyOf(note));
    // No formatter writes `__`: someone has put it back.
    const isMended = first !== undefined && text.split("__").length > first.split("__").length;
    const was = logged || (first && claimKey(first) !== claimKey(text) && !isMended && isLost(first) && first);
    return was ? [{ note, was }] : [];
  });
}

const keyOf = ({ id, text }: StoredNote): string => `${id.slice(0, 6)} ${unformattedKey(text)}`;

/** How each claim of some shadow files was spelled when it was first committed. */
async function firstWordings({ shadow, past }: Project, paths: string[]): Promise<Map<string, string>> {
  const head = paths.length > 0 && await past.head();
  if (!head) return new Map();
  const stamp = [head, ...paths].join("\n");
  const kept = shadow.cache.get<[string, string][]>("wordings", "", stamp);
  if (kept) return new Map(kept);
  const named = paths.map((path) => `${SHADOW_FOLDER}/${path}`);
  const revisions = await revisionsOf(shadow.root, head, paths.length > FEW ? [SHADOW_FOLDER] : named);
  const versions = await Promise.all(
    paths.flatMap((path, index) =>
      (revisions.get(named[index]) ?? []).map(async ({ after }) =>
        parseNotes(path, after && decode(await past.read(after))).notes
      )
    ),
  );
  const firsts = new Map(versions.flat().toReversed().map((note) => [keyOf(note), note.text]));
  return new Map(shadow.cache.set("wordings", "", stamp, [...firsts]));
}
