import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
} from "vscode-languageserver/node";
import { unlessRefused } from "../errors.ts";
import { oneLine, shorten } from "../format/claim.ts";
import { toDiscovery } from "../knowledge/describe.ts";
import type { Note } from "../knowledge/freshness.ts";
import { symbolAt } from "../knowledge/locate.ts";
import type { CodeAction as Offer } from "../plugin/api.ts";
import type { Position, Range } from "../symbols/types.ts";
import { type CommandName, PREFIX } from "./commands/names.ts";
import { commentOn, symbolOfComment } from "./comment.ts";
import { type Document, guardKey } from "./document.ts";
import { notesInShadowAt } from "./shadow_file.ts";
import { notesBySymbol, type View } from "./view.ts";

/** Our actions share a menu with those of the language's own server. In the shadow file every note has its own. */
const MOST_NOTES = 6;

/** `fixes` answer something that is shown at the cursor; `others` are offered anywhere. */
interface Offers {
  fixes: Offer[];
  others: Offer[];
}

export async function codeActions(document: Document, { range, context }: CodeActionParams): Promise<CodeAction[]> {
  const view = await document.view();
  const { fixes, others } = view ? await inSource(document, view, range) : await inShadow(document, range.start);
  // VS Code asks at every move of the cursor, and would show its light bulb on every line.
  const isAsked = context.triggerKind !== CodeActionTriggerKind.Automatic;
  const actions = [
    ...fixes.map((offer) => toAction(document, offer, CodeActionKind.QuickFix)),
    ...isAsked ? others.map((offer) => toAction(document, offer)) : [],
  ];
  return actions.filter(({ kind = "" }) => context.only?.some((wanted) => kind.startsWith(wanted)) ?? true);
}

async function inSource(document: Document, view: View, range: Range): Promise<Offers> {
  const { project, source } = view, { file } = source, position = range.start;
  const outline = await source.outline().catch(unlessRefused(null));
  if (!outline || source.text.includes("\0")) return { fixes: [], others: [] };
  const symbol = symbolAt(outline, position)?.name ?? null, subject = symbol ?? "this file";
  const isHere = ({ range: { start, end } }: { range: Range }) =>
    start.line <= range.end.line && position.line <= end.line;
  const guards = document.guardsIn(view).filter((guard) =>
    isHere(guard) || symbolAt(outline, guard.range.start)?.name === symbol
  );
  const shown = new Set([...guards, ...view.findings.filter(isHere)].map(({ id }) => id));
  const onSymbol = notesBySymbol(view).get(symbol) ?? [];
  const notes = [...new Set([...view.notes.filter(({ id }) => shown.has(id)), ...onSymbol])];

  const lines = source.text.split(/\r\n?|\n/), comment = commentOn(lines, position.line);
  const commented = comment && (symbolOfComment(outline, lines, comment)?.name ?? "this file");
  const fixes = [
    ...comment ? [offer("record", `Record this comment as a note on ${commented}`, { position, comment: true })] : [],
    ...guards.map((guard) => {
      const about = guards.length > 1
        ? `: ${quote(view.notes.find(({ id }) => id === guard.id)?.text ?? guard.message)}`
        : "";
      return offer("dismiss", `Dismiss the edit guard${about}`, { id: guardKey(guard) });
    }),
    ...notes.filter((note) => note.status !== "refuted").slice(0, MOST_NOTES).flatMap(offersFor),
  ];
  const others = [
    offer("record", `Record a note on ${subject}`, { position }),
    offer("record", `Record a bug in ${subject}`, { position, labels: ["bug"] }),
    ...notes.length > 0 ? [offer("open", `Open the shadow of ${subject}`, { position })] : [],
  ];
  if (!project.plugins.has("codeActions")) return { fixes, others };
  const about = { file, position, symbol, notes: notes.map(toDiscovery) };
  const all = await project.plugins.sequence("codeActions", [...fixes, ...others], about);
  const isFix = ({ title }: Offer) => fixes.some((fix) => fix.title === title);
  return { fixes: all.filter(isFix), others: all.filter((each) => !isFix(each)) };
}

async function inShadow(document: Document, position: Position): Promise<Offers> {
  return { fixes: (await notesInShadowAt(document, position)).flatMap(offersFor), others: [] };
}

function offersFor(note: Note): Offer[] {
  const about = (name: CommandName, verb: string) => offer(name, `${verb}: ${quote(note.text)}`, { id: note.id });
  if (note.kind === "preference") return [about("forget", "Forget")];
  const isOpen = note.status !== "refuted", canBeFixed = note.labels.length > 0 || note.freshness !== "fresh";
  return [
    ...note.orphaned ? [] : [about("confirm", "Confirm")],
    ...isOpen ? [about("refute", "Refute")] : [],
    ...isOpen && canBeFixed ? [about("resolve", "Mark as fixed")] : [],
    ...note.orphaned ? [about("forget", "Forget")] : [],
  ];
}

function offer(name: CommandName, title: string, argument: Record<string, unknown>): Offer {
  return { title, command: PREFIX + name, argument };
}

function quote(text: string): string {
  return shorten(oneLine(text), 50);
}

/** Each action carries its whole command, since Helix drops one that is added on `resolve`. */
function toAction({ uri }: Document, { title, command, argument }: Offer, kind?: CodeActionKind): CodeAction {
  const call = command.startsWith(PREFIX)
    ? { command, arguments: [{ uri, ...argument }] }
    : { command: `${PREFIX}run`, arguments: [{ uri, command, argument }] };
  return { title, kind, command: { title, ...call } };
}
