import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
  type Command,
} from "vscode-languageserver";
import { unlessRefused } from "../errors.ts";
import { toDiscovery } from "../notes/describe.ts";
import { lacksHome, type Note } from "../notes/freshness/assess.ts";
import { linesOf } from "../code/sources.ts";
import { printTarget } from "../code/uses/types.ts";
import { LARGE_SOURCE, LIMITS } from "../limits.ts";
import { isLive, isRegressed } from "../notes/rank.ts";
import { plainOutline } from "../symbols/plain.ts";
import type { Position, Range } from "../symbols/types.ts";
import { PREFIX } from "./commands/names.ts";
import { commentAt, symbolOfComment } from "./comment.ts";
import { type Document, guardKey } from "./document.ts";
import { fixOffers } from "./fix_offers.ts";
import { type Offer, RARE, rarely, restOf, unfolded } from "./menu.ts";
import { movesTo, offer, offersFor, updateOffers } from "./offers.ts";
import { secondThoughts, undoOffers } from "./second_thoughts.ts";
import { notesInShadowAt } from "./shadow_file.ts";
import { symbolMeant } from "./symbol_under.ts";
import { useUnder } from "./uses.ts";
import { notesBySymbol, type View } from "./view.ts";

/** In the shadow file every note has its own. */
const MOST_NOTES = 4;
const GUARD_NAMES: Record<string, string> = { "call-guard": "call guard", "regression": "regression warning" };

/** `fixes` answer something that is shown at the cursor; `others` are offered anywhere. */
interface Offers {
  fixes: Offer[];
  others: Offer[];
}

export async function codeActions(
  document: Document,
  params: CodeActionParams,
): Promise<CodeAction[]> {
  const view = await document.fullView();
  const { range, context } = params;
  const { fixes, others } = view ? await inSource(document, view, params) : await inShadow(document, range.start);
  // VS Code asks at every move of the cursor, and would show its light bulb on every line.
  const isAsked = context.triggerKind !== CodeActionTriggerKind.Automatic;
  const all = [...fixes, ...others];
  const rest = view ? restOf(all) : [];
  const isUnfolded = isAsked && unfolded.delete(document) && rest.length > 0;
  const shown = isUnfolded
    ? rest
    : (isAsked ? all : fixes.filter(({ rank }) => rank !== RARE)).filter((each) => !rest.includes(each));
  const actionOf = (offer: Offer, isFix: boolean) => ({
    title: offer.title,
    kind: isFix ? CodeActionKind.QuickFix : undefined,
    command: commandOf(document, offer),
  });
  const actions = shown.map((offer) => actionOf(offer, fixes.includes(offer)));
  if (isAsked && !isUnfolded && rest.length > 0) {
    const more = offer("more", `More from the shadow (${rest.length})…`, {
      actions: rest.map((each) => commandOf(document, each)),
    });
    // As a quick fix it would be sorted above the others, so it is one only in a menu that has nothing else.
    actions.push(actionOf(more, context.only !== undefined && fixes.length > 0));
  }
  return actions.filter(({ kind = "" }) => context.only?.some((wanted) => kind.startsWith(wanted)) ?? true);
}

async function inSource(
  document: Document,
  view: View,
  { range, context }: CodeActionParams,
): Promise<Offers> {
  const { project, source } = view;
  const { file } = source;
  const position = range.start;
  const lines = linesOf(source);
  const comment = await commentAt(project, source, position.line);
  const isAutomatic = context.triggerKind === CodeActionTriggerKind.Automatic;
  // With no notes, a parse only gives the titles a name. Nobody sees those of an automatic request.
  const skipsParse = view.notes.length + view.strays.length === 0 && !comment &&
    !project.plugins.has("codeActions") &&
    (isAutomatic ||
      (source.text.length > LARGE_SOURCE &&
        source.text.length <= LIMITS.sourceBytes));
  const outline = skipsParse ? plainOutline("") : await source.outline().catch(unlessRefused(null));
  if (!outline || source.text.includes("\0")) return { fixes: [], others: [] };
  const symbol = symbolMeant(outline, lines, position)?.name ?? null;
  const subject = symbol ?? (skipsParse ? "this code" : "this file");
  const guards = document.guardsIn(view, position);
  const notes = notesNear(view, symbol, range, [
    ...context.diagnostics.map(({ data }) => data?.id),
    ...guards.map(({ id }) => id),
  ]);
  const open = notes.filter(({ status }) => status !== "refuted");
  const isRelapsed = (note: Note) => isRegressed(note) || guards.some(({ id }) => id === note.id);
  const [relapsed, closed] = [true, false].map((wanted) =>
    notes.filter((note) => note.status === "refuted" && isRelapsed(note) === wanted).slice(0, MOST_NOTES)
  );
  const more = open.length - MOST_NOTES;
  // An orphan is shown at the top of its file, but the user is at the symbol that they have just renamed.
  const lost = symbol === null || isAutomatic
    ? []
    : view.notes.filter((note) => lacksHome(note) && isLive(note) && !notes.includes(note)).slice(0, MOST_NOTES);

  const commented = comment &&
    (symbolOfComment(outline, lines, comment)?.name ?? "this file");
  const extent = comment && comment.lineCount > 1 ? ` (${comment.lineCount} lines)` : "";
  const guarded = guards.length === 1 ? { id: guardKey(guards[0]) } : { position };
  const commits = await fixOffers(view, guards, isAutomatic ? null : symbol);
  const fixes = [
    ...commits.undone,
    ...comment
      ? [
        offer("record", `Record this comment as a note on ${commented}${extent}`, {
          position,
          comment: true,
        }),
      ]
      : [],
    ...guards.length > 0
      ? [
        offer(
          "dismiss",
          `Dismiss the ${GUARD_NAMES[guards[0].code] ?? "edit guard"}`,
          guarded,
        ),
      ]
      : [],
    ...await movesTo(project, { file, symbol }, view.strays, lost),
    ...updateOffers(notes),
    ...await offersFor(
      project,
      [...open.slice(0, MOST_NOTES), ...relapsed],
      notes,
    ),
  ];
  const rest = more > 0 ? ` (actions for ${more} more)` : "";
  const use = isAutomatic ? null : await useUnder(view, position);
  const callee = use?.isCall ? printTarget(use.target) : null;
  const others = [
    ...callee && callee !== `${file}::${symbol}`
      ? [
        offer("record", `Record a note on the callee, ${callee}`, {
          position,
          anchor: callee,
        }),
      ]
      : [],
    offer("record", `Record a note on ${subject}`, { position }),
    rarely(offer("record", `Record a bug in ${subject}`, { position, labels: ["bug"] })),
    ...isAutomatic ? [] : await secondThoughts(
      project,
      file,
      skipsParse ? undefined : symbol,
      closed,
    ),
    ...notes.length > 0 ? [rarely(offer("open", `Open the shadow of ${subject}${rest}`, { position }))] : [],
    ...commits.latest.map(rarely),
    ...project.shadow.git
      ? [
        offer(
          "dream",
          `Dream about ${symbol ? `this symbol, ${symbol}` : subject}`,
          { position },
        ),
        rarely(offer("dream", "Dream about my changes", { since: "HEAD" })),
      ]
      : [],
  ];
  if (!project.plugins.has("codeActions")) return { fixes, others };
  const about = { file, position, symbol, notes: notes.map(toDiscovery) };
  const own: Offer[] = [...fixes, ...others];
  const given = await project.plugins.sequence("codeActions", own.map(({ rank: _, ...action }) => action), about);
  const all = given.map((action) => ({ ...action, rank: own.find(({ title }) => title === action.title)?.rank }));
  const isOther = ({ title }: Offer) => others.some((other) => other.title === title);
  return {
    fixes: all.filter((each) => !isOther(each)),
    others: all.filter(isOther),
  };
}

/** The notes that are shown on these lines or are on this symbol. Those that the user is `looking` at come first. */
function notesNear(
  view: View,
  symbol: string | null,
  range: Range,
  looking: unknown[],
): Note[] {
  const shown = view.findings.filter(({ range: { start, end } }) =>
    start.line <= range.end.line && range.start.line <= end.line
  );
  const withIds = (ids: unknown[]) => view.notes.filter(({ id }) => ids.includes(id));
  const near = new Set([
    ...withIds(looking),
    ...withIds(shown.map(({ id }) => id)),
    ...notesBySymbol(view).get(symbol) ?? [],
  ]);
  return [...near];
}

async function inShadow(
  document: Document,
  position: Position,
): Promise<Offers> {
  const { here, beside } = await notesInShadowAt(document, position);
  const project = await document.served.project;
  return {
    fixes: await offersFor(project, here, beside),
    others: await undoOffers(
      project,
      ({ path }) => path === document.shadowPath,
    ),
  };
}

/** Each action carries its whole command, since Helix drops one that is added on `resolve`. */
function commandOf({ uri }: Document, { title, command, argument }: Offer): Command {
  return command.startsWith(PREFIX)
    ? { title, command, arguments: [{ uri, ...argument }] }
    : { title, command: `${PREFIX}run`, arguments: [{ uri, command, argument }] };
}
