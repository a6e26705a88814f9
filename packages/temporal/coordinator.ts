/** `dream --temporal`: starts a campaign's workflow or takes one up again, and keeps its journal as a local runner would. */
import { setTimeout as pause } from "node:timers/promises";
import { openCampaign } from "../../src/dream/campaign/detach.ts";
import { campaignsFolder, Journal, removeJournal } from "../../src/dream/campaign/journal.ts";
import { spendSince } from "../../src/dream/campaign/state.ts";
import { type Answer, KEPT_MS, orphanedCampaigns } from "../../src/dream/campaign/temporal.ts";
import { UserError } from "../../src/errors.ts";
import type { Shadow } from "../../src/store/shadow.ts";
import { workflowBundle } from "./bundle.ts";
import { Coordinator } from "./coordinator_activities.ts";
import { planForWorkers } from "./plan.ts";
import { coordinatorQueue, REMOTE_FAILURE, type Tally } from "./protocol.ts";
import { defaultPayloadConverter, WorkflowNotFoundError } from "./sdk.ts";
import { promptly, type Server } from "./server.ts";
import type { Setting } from "./worker.ts";

const LOOK_EVERY_MS = 500;
/** How long past its deadline a coordinator waits for a server that is down. */
const PATIENCE_MS = 60_000;

export async function coordinate(setting: Setting, ready: (answer: Answer) => void, stop: AbortSignal): Promise<void> {
  const { errand, project, server, remote } = setting;
  const bundle = await workflowBundle();
  const resumed = await resume(setting);
  if (!resumed && errand.only) return ready({ campaign: errand.only });
  using journal = resumed ?? await begin(setting);
  const { id, temporal } = journal.state;
  stop.addEventListener("abort", () => journal.cancel());
  const { activities } = new Coordinator(journal.takeWarningsOf(project), remote, journal);
  const workers = await Promise.all([
    server.worker({ taskQueue: coordinatorQueue(id), activities }),
    // So that a campaign can be cancelled, or run out of time, with no worker there.
    server.worker({ taskQueue: temporal!.taskQueue, workflowBundle: bundle }),
  ]);
  const running = Promise.all(workers.map((worker) => worker.run()));
  ready({ campaign: id, resumed: resumed !== null });
  await Promise.race([running, watch(setting, journal)]);
  for (const worker of workers) worker.shutdown();
  await promptly(running).catch(() => {});
}

async function begin({ errand, project, server, remote }: Setting): Promise<Journal> {
  const { address, namespace } = server;
  const { taskQueue = remote.taskQueue } = errand;
  const serving = await server.agentOn(taskQueue);
  // The plan depends on who dreams: mutate takes whole files.
  const request = { ...errand.request, agent: errand.overrides?.dream?.agent ?? serving ?? undefined };
  const id = await openCampaign(project, request);
  const journal = new Journal(project.shadow, id);
  try {
    claim(project.shadow, id);
    const campaign = await planForWorkers(journal.takeWarningsOf(project), remote, request, journal);
    if (!serving) {
      journal.warn(
        `No worker was on task queue ${taskQueue} when the campaign began; ` +
          `run \`shadow-ls dream worker --temporal ${address}\` in a clone of the same remote.`,
      );
    }
    if (serving && serving !== request.agent) {
      journal.warn(`The workers dream with ${serving}, and not with ${request.agent}; each has its own --agent.`);
    }
    // Before the start, so that no workflow is ever without a journal that knows of it.
    journal.write({ type: "handed", temporal: { address, namespace, taskQueue } });
    const workflowExecutionTimeout = campaign.timeMs + KEPT_MS;
    await server.client.workflow.start("campaign", {
      workflowId: id,
      taskQueue,
      args: [campaign],
      workflowExecutionTimeout,
      // A worker that takes the workflow over must replay its whole history in this time.
      workflowTaskTimeout: 10_000 + 50 * campaign.plan.tasks.length,
    });
    return journal;
  } catch (error) {
    journal[Symbol.dispose]();
    if (!journal.state.temporal) removeJournal(project.shadow, id);
    throw error;
  }
}

/** The newest campaign on this server that has lost its coordinator. Those that the server has lost are closed. */
async function resume({ errand: { only }, project: { shadow }, server }: Setting): Promise<Journal | null> {
  for (const { id, temporal } of orphanedCampaigns(shadow)) {
    const { address, namespace } = temporal!;
    if (only === id && namespace !== server.namespace) {
      throw new UserError(`Campaign ${id} is in the Temporal namespace ${namespace}; set TEMPORAL_NAMESPACE to that.`);
    }
    if ((only ?? id) !== id || address !== server.address || namespace !== server.namespace || !claim(shadow, id)) {
      continue;
    }
    const journal = new Journal(shadow, id);
    if (await look(server, journal)) return journal;
    journal[Symbol.dispose]();
  }
  return null;
}

const claims: Deno.FsFile[] = [];

/** Of two coordinators that start together, one gets the campaign, for as long as it lives. */
function claim(shadow: Shadow, id: string): boolean {
  claims.push(Deno.openSync(`${campaignsFolder(shadow)}/${id}/coordinator`, { create: true, write: true }));
  return claims.at(-1)!.tryLockSync(true);
}

/** Returns once the workflow has ended, or is out of reach when it should end. */
async function watch({ server }: Setting, journal: Journal): Promise<void> {
  const { state, cancelled } = journal;
  for (let hasAsked = false;; await pause(state.status === "running" ? LOOK_EVERY_MS : LOOK_EVERY_MS / 10)) {
    try {
      if (!await look(server, journal)) return;
      if (!cancelled.aborted || hasAsked) continue;
      await promptly(server.client.workflow.getHandle(state.id).cancel());
      hasAsked = true;
    } catch {
      journal.warn(`The Temporal server at ${server.address} stopped answering; the campaign goes on once it is back.`);
      if (cancelled.aborted || state.status !== "running" || Date.now() > state.deadline! + PATIENCE_MS) return;
    }
  }
}

/** Tells the journal what only the server knows, and says whether the workflow is still running. */
async function look({ client }: Server, journal: Journal): Promise<boolean> {
  const { state } = journal;
  const found = await promptly(client.workflow.getHandle(state.id).describe())
    .catch((error) => error instanceof WorkflowNotFoundError ? null : Promise.reject(error));
  for (const { heartbeatDetails, lastFailure } of found?.raw.pendingActivities ?? []) {
    if (lastFailure?.applicationFailureInfo?.type === REMOTE_FAILURE) journal.warn(lastFailure.message!);
    const [payload] = heartbeatDetails?.payloads ?? [];
    const tally = payload && defaultPayloadConverter.fromPayload<Tally | undefined>(payload);
    const spend = tally && spendSince(state, tally.dream, tally.spend);
    if (spend) journal.write({ type: "spent", dream: tally.dream, spend });
  }
  if (found?.status.name === "RUNNING") return true;
  if (state.status === "running") {
    const fate = found ? `ended as ${found.status.name.toLowerCase().replace("_", " ")}` : "is not on the server";
    const reason = `Its workflow ${fate}; fetch and run \`shadow-ls reconcile\` for what the workers pushed.`;
    journal.write({ type: "closed", status: "failed", reason });
  }
  return false;
}
