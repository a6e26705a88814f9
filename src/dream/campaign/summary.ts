/** A campaign in plain words, for a terminal and an editor alike. */
import { NAMES as AGENTS } from "../../agents/table.ts";
import { claimKey, noteId, oneLine, shorten } from "../../format/claim.ts";
import { LABELS } from "../../format/vocabulary.ts";
import { traitsOf } from "../dreamers/traits.ts";
import type { Spend } from "../types.ts";
import { plural } from "../../text.ts";
import { type CampaignState, type DreamState, type Learned, waitingDreams } from "./state.ts";

const MOST = { notes: 20, targets: 3 };
const ENDINGS = {
  finished: "Finished",
  stopped: "Stopped",
  failed: "Failed",
  cancelled: "Cancelled",
  dead: "Killed",
};

export interface Progress {
  message: string;
  /** From 0 to 100. */
  percent: number;
}

/** How far a campaign has come, in one line. */
export function describeProgress(state: CampaignState, now = Date.now()): Progress {
  if (state.status !== "running") return { message: headline(state), percent: 100 };
  if (state.total === null || state.deadline === null) return { message: "Planning", percent: 0 };
  const running = state.dreams.filter(({ outcome }) => outcome === "running");
  const done = Math.min(state.total, state.taken.length - running.length);
  const notes = learnedIn(state).length;
  const share = Math.max(done / (state.total || 1), (now - state.startedAt) / (state.deadline - state.startedAt));
  const parts = [
    `${done}/${state.total} targets`,
    notes > 0 && plural(notes, "note"),
    state.spend.tokens > 0 && describeSpend(state.spend),
    running.length > 0 && `on ${running.map(({ targets }) => targets.at(-1)).join(", ")}`,
  ];
  return { message: parts.filter(Boolean).join(", "), percent: Math.min(99, Math.floor(share * 100)) };
}

/** The first line of the summary, which can stand alone. */
export function headline(state: CampaignState, now = Date.now()): string {
  if (state.status === "running") {
    const time = describeDuration(now - state.startedAt);
    return `Dreaming with ${state.agent} for ${time}: ${describeProgress(state, now).message}.`;
  }
  const finished = state.dreams.filter(({ outcome }) => outcome === "finished").length;
  const notes = learnedIn(state);
  const verified = notes.filter(({ status }) => status === "verified").length;
  const held = state.dreams.filter(({ heldIn }) => heldIn).length;
  const results = state.dreams.length === 0
    ? "no dream ran"
    : `${finished} of ${plural(state.dreams.length, "dream")} finished, with ${plural(notes.length, "note")}` +
      (notes.length > 0 ? ` (${verified} verified)` : "") +
      (held > 0 ? `; ${held} kept on a worker for a security note` : "");
  const time = describeDuration(state.updatedAt - state.startedAt);
  const reason = state.reason && state.status !== "cancelled" ? ` ${oneLine(state.reason)}` : "";
  return `${ENDINGS[state.status]} after ${time}: ${results}.${reason}`;
}

/** The bugs and what to run next; then what else was learned, what was not and why, what it cost, and what waits. */
export function summarize(state: CampaignState, now = Date.now()): string {
  const unfinished = state.dreams.filter(({ problem }) => problem !== null && problem !== state.fatal);
  const deadEnds = state.dreams.filter(({ verdict }) => verdict === "dead_end");
  const held = state.dreams.flatMap(({ branch, worker, heldIn }) =>
    heldIn ? `${branch} in ${heldIn}, on ${worker}` : []
  );
  const isFree = !traitsOf(state.agent).usesModel && state.spend.tokens === 0;
  const notes = learnedIn(state);
  const bugs = notes.filter(isBug).sort(byWeight);
  return [
    headline(state, now),
    section("Bugs", bugs.flatMap((bug) => [`${bug.anchor}  ${idOf(bug)}`, ...describeNote(bug)])),
    describeNext(state, bugs),
    section("Learned", describeNotes(notes.filter((note) => !isBug(note)))),
    section("Dead ends", deadEnds.map(({ target, title }) => `${target}: ${oneLine(title ?? "")}`)),
    section("Did not finish", byReason(unfinished.map(({ target, problem }) => ({ target, reason: problem ?? "" })))),
    section("Kept on their workers, for a security note (--publish-security pushes such dreams)", held),
    describeSkipped(state.skipped),
    section("Warnings", state.warnings.map(oneLine)),
    describeWaiting(waitingDreams(state)),
    `Cost: ${isFree ? `no tokens, since ${state.agent} uses no model` : describeSpend(state.spend)}.`,
  ].filter(Boolean).join("\n\n");
}

function isBug({ labels, status }: Learned): boolean {
  return status !== "refuted" && (labels.includes("bug") || labels.includes("security"));
}

const idOf = ({ anchor, text }: Learned): string => noteId(anchor, text);

function describeNext(state: CampaignState, [worst]: Learned[]): string {
  const next = (command: string, purpose: string) => `Next: \`shadow-ls ${command}\` ${purpose}.`;
  const agent = AGENTS.includes(state.agent) ? ` --agent ${state.agent}` : "";
  if (state.status === "running") return next("dream log --follow", "shows what it is doing");
  if (waitingDreams(state).length > 0) return next("reconcile", "files the results in the shadow");
  if (!state.dreams.some(({ landing }) => landing?.merged)) return "";
  if (worst?.status === "verified") return next(`fix ${idOf(worst)}${agent}`, "has an agent fix the first bug");
  if (learnedIn(state).length > 0) return next("review", "walks through the new notes");
  return next("dream plan", "shows where an agent would look next");
}

export function describeSkipped(skipped: CampaignState["skipped"]): string {
  return section("Skipped", byReason(skipped));
}

export function describeWaiting(waiting: DreamState[]): string {
  if (waiting.length === 0) return "";
  const reasons = new Set(waiting.flatMap(({ landing }) => landing?.reason ? [oneLine(landing.reason)] : []));
  return [`The results of ${plural(waiting.length, "dream")} wait for \`shadow-ls reconcile\`.`, ...reasons].join(" ");
}

export function describeSpend({ tokens, costUsd }: Spend): string {
  if (tokens === 0 && costUsd === null) return "the agent reported none";
  return `${tokens.toLocaleString("en")} tokens${costUsd === null ? "" : `, $${costUsd.toFixed(2)}`}`;
}

function describeDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h${minutes % 60}m`;
  return minutes > 0 ? `${minutes}m${seconds % 60}s` : `${seconds}s`;
}

/** A claim that several dreams made counts once, as the shadow has it. */
function learnedIn({ dreams }: CampaignState): Learned[] {
  const notes = dreams.flatMap(({ discoveries }) => discoveries);
  return [...Map.groupBy(notes, ({ anchor, text }) => `${anchor} ${claimKey(text)}`).values()]
    .map((same) => same.findLast(({ status }) => status !== "uncertain") ?? same[0]);
}

/** Proven notes come first, the most serious of them at the top. */
function byWeight(a: Learned, b: Learned): number {
  const gravity = ({ labels }: Learned) => [...LABELS, null].findIndex((label) => !label || labels.includes(label));
  const isOpen = ({ status }: Learned) => Number(status === "uncertain");
  return isOpen(a) - isOpen(b) || gravity(a) - gravity(b);
}

function describeNote(note: Learned): string[] {
  const { text, status, labels, problem } = note;
  return [
    `  [${[status, ...labels].join(", ")}] ${isBug(note) ? oneLine(text) : shorten(oneLine(text), 400)}`,
    ...problem ? [`    ${oneLine(problem)}`] : [],
  ];
}

/** A long list is cut, but never a bug. */
export function describeNotes(notes: Learned[]): string[] {
  const shown = notes.toSorted(byWeight).filter((note, place) => place < MOST.notes || isBug(note));
  const lines = [...Map.groupBy(shown, ({ anchor }) => anchor)]
    .flatMap(([anchor, here]) => [anchor, ...here.flatMap(describeNote)]);
  const more = notes.length - shown.length;
  return more > 0 ? [...lines, `and ${more} more; \`shadow-ls list --source exploration\` shows all.`] : lines;
}

function byReason(items: { target: string; reason: string }[]): string[] {
  return [...Map.groupBy(items, ({ reason }) => reason)].map(([reason, alike]) => {
    const names = alike.slice(0, MOST.targets).map(({ target }) => target);
    const more = alike.length - names.length;
    return `${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}: ${oneLine(reason)}`;
  });
}

function section(heading: string, lines: string[]): string {
  return lines.length === 0 ? "" : [heading, ...lines.map((line) => `  ${line}`)].join("\n");
}
