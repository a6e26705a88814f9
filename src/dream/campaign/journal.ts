/**
 * A campaign's folder in the state folder: `journal.jsonl`, `log`, a `cancel` file once someone asks for that, and a
 * `lock` that its coordinator holds. The system frees a lock at death, so a killed campaign cannot pass for a live one.
 */
import { readIfThere, stampOf, statOf } from "../../files.ts";
import { DREAMS_FOLDER } from "../../format/paths.ts";
import { Memo } from "../../memo.ts";
import type { Project } from "../../notes/project.ts";
import type { Shadow } from "../../store/shadow.ts";
import { applyEvent, type CampaignEvent, type CampaignState, emptyState, JOURNAL_VERSION } from "./state.ts";

/** A campaign with no lock counts as alive for this long, since its process may be starting. */
const STARTING_MS = 30_000;
const KEPT_CAMPAIGNS = 50;
const CANCEL_POLL_MS = 200;

export function campaignsFolder(shadow: Shadow): string {
  return `${shadow.stateFolder}/campaigns`;
}

/** Where a worker notes the dreams that it is on. */
export function takenFolder(shadow: Shadow): string {
  return `${shadow.stateFolder}/taken`;
}

/** Oldest first. */
function campaignIds(shadow: Shadow): string[] {
  const folder = campaignsFolder(shadow);
  if (!statOf(folder)) return [];
  return [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => /^\d{8}-\d{9}Z-\w+$/.test(name)).sort();
}

/** Starts the journal of a new campaign, and gives its id. */
export function createJournal(shadow: Shadow, about: { agent: string; scope: string | null; since?: string }): string {
  const time = new Date().toISOString().replace(/[-:.]/g, "").replace("T", "-");
  const id = `${time}-${crypto.randomUUID().slice(0, 4)}`;
  const folder = `${campaignsFolder(shadow)}/${id}`;
  for (const old of campaignIds(shadow).slice(0, -KEPT_CAMPAIGNS)) {
    if (!isAlive(`${campaignsFolder(shadow)}/${old}`)) removeJournal(shadow, old);
  }
  Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
  append(folder, { type: "opened", ...about }, Date.now());
  return id;
}

/** A coordinator's hold on a campaign. While it is open, the campaign counts as running. */
export class Journal {
  readonly state: CampaignState;
  /** Aborted once someone has asked for the campaign to be cancelled. */
  readonly cancelled: AbortSignal;
  #cancel = new AbortController();
  #folder: string;
  #lock: Deno.FsFile;
  #watch: ReturnType<typeof setInterval>;

  /** The campaign may be one that a killed coordinator left. */
  constructor(shadow: Shadow, id: string, private onEvent?: (event: CampaignEvent, state: CampaignState) => void) {
    const folder = this.#folder = `${campaignsFolder(shadow)}/${id}`;
    this.#lock = Deno.openSync(`${folder}/locking`, { create: true, write: true });
    this.#lock.lockSync(true);
    Deno.renameSync(`${folder}/locking`, `${folder}/lock`);
    // Editors watch the folder above, and so hear of a campaign that is taken up again.
    Deno.utimeSync(folder, new Date(), new Date());
    this.state = fold(folder, id)!;
    this.cancelled = this.#cancel.signal;
    this.#watch = setInterval(() => (statOf(`${folder}/cancel`) || !statOf(folder)) && this.cancel(), CANCEL_POLL_MS);
  }

  write(event: CampaignEvent): void {
    const at = Date.now();
    applyEvent(this.state, event, at);
    append(this.#folder, event, at);
    this.onEvent?.(event, this.state);
  }

  warn(message: string): void {
    if (!this.state.warnings.includes(message)) this.write({ type: "warned", message });
  }

  takeWarningsOf(project: Project): Project {
    return { ...project, warn: (message) => this.warn(message) };
  }

  cancel(): void {
    this.#cancel.abort();
  }

  log(dream: string, line: string): void {
    const time = new Date().toISOString().slice(11, 19);
    appendLine(`${this.#folder}/log`, `${time} ${dream} ${line.replace(/\s+/g, " ")}`);
  }

  [Symbol.dispose](): void {
    clearInterval(this.#watch);
    this.#lock.close();
  }
}

/** The line break comes first, so that a line which a kill cut short spoils no other. */
function append(folder: string, event: CampaignEvent, at: number): void {
  appendLine(`${folder}/journal.jsonl`, `\n${JSON.stringify({ v: JOURNAL_VERSION, at, ...event })}`);
}

function appendLine(path: string, line: string): void {
  try {
    Deno.writeTextFileSync(path, `${line}\n`, { append: true });
  } catch (error) {
    // The repository has been deleted, and the campaign is about to cancel itself.
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

export function removeJournal(shadow: Shadow, id: string): void {
  try {
    Deno.removeSync(`${campaignsFolder(shadow)}/${id}`, { recursive: true });
  } catch {
    // Another campaign got there first.
  }
}

function fold(folder: string, id: string): CampaignState | null {
  let state: CampaignState | null = null;
  for (const line of readIfThere(`${folder}/journal.jsonl`)?.split("\n").filter(Boolean) ?? []) {
    try {
      const event = JSON.parse(line);
      if (event.v === JOURNAL_VERSION) applyEvent(state ??= emptyState(id, event.at), event, event.at);
    } catch {
      // A line that is still being written, or never will be.
    }
  }
  return state;
}

function isAlive(folder: string): boolean {
  try {
    using lock = Deno.openSync(`${folder}/lock`);
    return !lock.tryLockSync(false);
  } catch {
    return Date.now() - (statOf(folder)?.mtime?.getTime() ?? 0) < STARTING_MS;
  }
}

const folded = new Memo<CampaignState | null>(KEPT_CAMPAIGNS);

/** A campaign as it stands now; null where there is no such one. */
export function readCampaign(shadow: Shadow, id: string): CampaignState | null {
  const folder = `${campaignsFolder(shadow)}/${id}`;
  // The lock is asked first: the other way round, a campaign that ends in between would look dead.
  const alive = isAlive(folder);
  const stamp = stampOf(statOf(`${folder}/journal.jsonl`));
  const state = structuredClone(folded.get(folder, stamp, () => fold(folder, id)));
  if (!state) return null;
  if (state.status === "running" && !alive) {
    applyEvent(state, { type: "closed", status: "dead", reason: causeOfDeath(state) }, state.updatedAt);
  }
  for (const dream of state.dreams) {
    // `reconcile` may have been run by hand since.
    if (!dream.landing?.merged && shadow.info(`${DREAMS_FOLDER}/${dream.id}/manifest.json`)) {
      dream.landing = { pushed: dream.landing?.pushed, merged: true };
    }
  }
  return state;
}

function causeOfDeath({ temporal }: CampaignState): string {
  if (!temporal) return "The campaign's process was killed.";
  return "Its coordinator is gone, but the workers go on; " +
    `\`shadow-ls dream --temporal ${temporal.address}\` takes it up again.`;
}

/** Running and past campaigns, newest first. */
export function listCampaigns(shadow: Shadow): CampaignState[] {
  return campaignIds(shadow).reverse().flatMap((id) => readCampaign(shadow, id) ?? []);
}

export function runningCampaigns(shadow: Shadow): CampaignState[] {
  return campaignIds(shadow).reverse().filter((id) => isAlive(`${campaignsFolder(shadow)}/${id}`))
    .flatMap((id) => readCampaign(shadow, id) ?? []).filter(({ status }) => status === "running");
}

/** What a campaign's dreamers said, a line each, starting with the time and the dream's id. */
export function readLog(shadow: Shadow, id: string): string[] {
  return readIfThere(`${campaignsFolder(shadow)}/${id}/log`)?.split("\n").filter(Boolean) ?? [];
}

/** Asks the running campaigns, or one of them, to stop, and gives those that were asked. It does not wait. */
export function cancelCampaigns(shadow: Shadow, id?: string): CampaignState[] {
  const asked = runningCampaigns(shadow).filter((campaign) => id === undefined || campaign.id === id);
  for (const campaign of asked) askToCancel(shadow, campaign.id);
  return asked;
}

/** The request stands until a coordinator sees it. */
export function askToCancel(shadow: Shadow, id: string): void {
  Deno.writeTextFileSync(`${campaignsFolder(shadow)}/${id}/cancel`, "");
}

/** Gives a campaign's state whenever it has changed, until it has ended or the signal is aborted. */
export async function* followCampaign(shadow: Shadow, id: string, signal?: AbortSignal): AsyncGenerator<CampaignState> {
  for (let last = ""; !signal?.aborted; await new Promise((resolve) => setTimeout(resolve, CANCEL_POLL_MS))) {
    const state = readCampaign(shadow, id);
    const seen = JSON.stringify(state);
    if (state && seen !== last) yield state;
    if (state?.status !== "running") return;
    last = seen;
  }
}
