/** The coordinator's activities: all that needs the user's own checkout. Each may be run twice. */
import { readManifest } from "../../src/dream/archive/read.ts";
import type { Journal } from "../../src/dream/campaign/journal.ts";
import type { DreamEnding, DreamSummary } from "../../src/dream/campaign/state.ts";
import { landDream } from "../../src/dream/campaign/land.ts";
import { notifyPlugins } from "../../src/dream/campaign/steps.ts";
import { backgroundOf } from "../../src/dream/plan/mod.ts";
import { learnedFrom } from "../../src/dream/run/conclude.ts";
import { messageOf, unlessRefused } from "../../src/errors.ts";
import { resolveCommit } from "../../src/git/run.ts";
import type { Project } from "../../src/notes/project.ts";
import { discreetBackground } from "./discretion.ts";
import { keepBeating } from "./heartbeat.ts";
import type { CoordinatorActivities, Report, Terms } from "./protocol.ts";
import type { Remote } from "./remote.ts";
import { ApplicationFailure, Context } from "./sdk.ts";

/** After these, results are left on the remote, for a later fetch and `reconcile`. */
const FETCH_ATTEMPTS = 3;

const isOnRemote = ({ outcome, heldIn }: DreamSummary): boolean => outcome === "finished" && !heldIn;

export class Coordinator {
  constructor(private project: Project, private remote: Remote, private journal: Journal) {}

  readonly activities: CoordinatorActivities = {
    brief: (terms, task) =>
      this.#quietly(async () => {
        // Its parent's report is on its way to the archive, or has not been fetched yet.
        const parent = this.journal.state.dreams.find(({ id, landing }) => id === task.parent && !landing);
        if (parent) await this.remote.fetch([parent.branch!]);
        return await discreetBackground(this.project, await backgroundOf(this.project, task), terms);
      }),
    record: (terms, reports) => this.#quietly(() => this.#record(terms, reports)),
  };

  /** Writes a failure to the journal, and keeps its text out of Temporal's history. */
  async #quietly<T>(work: () => Promise<T>): Promise<T> {
    using _ = keepBeating();
    try {
      return await work();
    } catch (error) {
      this.journal.warn(messageOf(error));
      throw ApplicationFailure.retryable("The coordinator's journal says why.");
    }
  }

  async #record(terms: Terms, reports: Report[]): Promise<void> {
    const { journal } = this;
    const { state } = journal;
    const { info, cancellationSignal } = Context.current();
    const arrived = reports.flatMap((report) =>
      report.type === "ended" && isOnRemote(report.dream) ? report.dream.branch! : []
    );
    await this.remote.fetch(arrived, cancellationSignal).catch((error) => {
      if (info.attempt < FETCH_ATTEMPTS) throw error;
    });
    for (const report of reports) {
      cancellationSignal.throwIfAborted();
      if (report.type === "said") journal.log(report.dream, report.line);
      else if (report.type === "agent") journal.write({ type: "opened", agent: report.agent, scope: state.scope });
      else if (report.type === "ended") await this.#end(terms, report);
      else {
        if (report.type === "closed") await this.#landLate(terms);
        journal.write(report);
      }
    }
  }

  async #end(terms: Terms, ending: DreamEnding): Promise<void> {
    const { journal } = this;
    if (journal.state.dreams.some(({ id, landing }) => id === ending.dream.id && landing)) return;
    const dream = await this.#withFindings(ending.dream);
    journal.write({ type: "ended", ...ending, dream });
    journal.log(dream.id, `${ending.skipped ? "skipped" : dream.outcome}: ${dream.problem ?? dream.title}`);
    if (isOnRemote(dream)) await this.#land(terms, dream);
    if (!ending.skipped) await notifyPlugins(this.project, dream);
  }

  async #withFindings(dream: DreamSummary): Promise<DreamSummary> {
    if (dream.heldIn) return { ...dream, title: `Kept on worker ${dream.worker}, for its security note` };
    if (!isOnRemote(dream)) return dream;
    const tip = await this.#tipOf(dream);
    const manifest = await readManifest(this.project, { id: dream.id, tip }).catch(unlessRefused(null));
    return { ...dream, title: manifest?.title || dream.id, discoveries: manifest ? learnedFrom(manifest) : [] };
  }

  #tipOf({ branch }: DreamSummary): Promise<string | null> {
    return resolveCommit(this.project.shadow.root, `refs/remotes/${this.remote.name}/${branch}`);
  }

  async #land(terms: Terms, dream: DreamSummary): Promise<void> {
    const landing = await this.#tipOf(dream)
      ? await landDream(this.project, terms, dream, { reconcile: terms.reconcile })
      : { merged: false, reason: `Fetch from ${this.remote.name} first, which could not be done just now.` };
    this.journal.write({ type: "landed", dream: dream.id, landing: { ...landing, pushed: true } });
  }

  /** The remote may be back by now, or the user on their branch. */
  async #landLate(terms: Terms): Promise<void> {
    const late = this.journal.state.dreams.filter(({ landing }) => landing?.reason);
    await this.remote.fetch(late.map(({ branch }) => branch!)).catch((error) => this.journal.warn(messageOf(error)));
    for (const { targets: _, landing: __, ...dream } of late) {
      this.journal.write({ type: "ended", dream: await this.#withFindings(dream) });
      await this.#land(terms, dream);
    }
  }
}
