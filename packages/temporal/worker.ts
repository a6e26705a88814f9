/** `dream worker`: takes dreams in one clone, with the agent options that it was started with. */
import { limitsFor, settingsFor } from "../../src/dream/campaign/request.ts";
import type { Errand } from "../../src/dream/campaign/temporal.ts";
import { tidy } from "../../src/dream/campaign/tidy.ts";
import { openDreamer } from "../../src/dream/dreamers/open.ts";
import { DreamResources } from "../../src/dream/run/resources.ts";
import { tell } from "../../src/cli/terminal.ts";
import { messageOf } from "../../src/errors.ts";
import type { Project } from "../../src/notes/project.ts";
import { workflowBundle } from "./bundle.ts";
import { ownWords } from "./discretion.ts";
import { Attempt, checkAssignment, type WorkerState } from "./dream.ts";
import type { Assignment, WorkerActivities } from "./protocol.ts";
import type { Remote } from "./remote.ts";
import { ApplicationFailure, CancelledFailure, Context } from "./sdk.ts";
import { identityWith, PROCESS_NAME, type Server } from "./server.ts";

export interface Setting {
  errand: Errand;
  project: Project;
  server: Server;
  remote: Remote;
}

type Tools = Pick<WorkerState, "resources" | "dreamer">;

function log(dream: string, line: string): void {
  tell(`${new Date().toISOString().slice(11, 19)} ${dream} ${line.replace(/\s+/g, " ")}`);
}

/** Runs until the signal. Its dreams then stop and clear up, and Temporal gives them to other workers. */
export async function work(
  { errand, project, server, remote }: Setting,
  ready: () => void,
  stop: AbortSignal,
): Promise<void> {
  const { request, taskQueue = remote.taskQueue } = errand;
  const settings = settingsFor(project, request);
  const { parallel } = limitsFor(project, request, Date.now());
  const publishSecurity = request.publishSecurity ?? false;
  const open = async (namespace?: string): Promise<Tools> => ({
    resources: await DreamResources.open({ ...project, namespace }, settings),
    dreamer: await openDreamer(project, settings),
  });
  // Bad options are refused now, and not at the first dream.
  await (await open()).dreamer.close?.();
  await tidy(project);

  /** By campaign, since a dreamer remembers what it has learned of the tests. */
  const byCampaign = new Map<string, { tools: Promise<Tools>; busy: number }>();
  const clear = async (but?: string) => {
    for (const [campaign, { tools, busy }] of byCampaign) {
      if (campaign !== but && busy === 0 && byCampaign.delete(campaign)) await (await tools).dreamer.close?.();
    }
  };
  const dream = async (assignment: Assignment) => {
    checkAssignment(assignment);
    const campaign = Context.current().info.workflowExecution!.workflowId;
    const opened = byCampaign.get(campaign) ?? { tools: open(assignment.namespace), busy: 0 };
    byCampaign.set(campaign, opened);
    opened.busy++;
    const tools = await opened.tools;
    try {
      await clear(campaign);
      return await new Attempt({ ...tools, remote, client: server.client, publishSecurity, log }, assignment).run();
    } finally {
      // An idle worker keeps no checkout.
      if (--opened.busy === 0) await tools.resources[Symbol.asyncDispose]();
    }
  };
  const activities: WorkerActivities = {
    dream: (assignment) => dream(assignment).catch((error) => Promise.reject(forHistory(error))),
  };
  const worker = await server.worker({
    taskQueue,
    identity: identityWith(settings.agent),
    workflowBundle: await workflowBundle(),
    activities,
    maxConcurrentActivityTaskExecutions: parallel,
  });
  const running = worker.run();
  stop.aborted ? worker.shutdown() : stop.addEventListener("abort", () => worker.shutdown());
  tell(`Worker ${PROCESS_NAME} is ready on task queue ${taskQueue}, with ${settings.agent}, ${parallel} at a time.`);
  ready();
  await running.finally(clear);
}

/** What an activity throws goes into the history. */
function forHistory(error: unknown): Error {
  const { info, cancellationDetails } = Context.current();
  if (cancellationDetails?.cancelRequested) return new CancelledFailure("The campaign has stopped.");
  if (error instanceof ApplicationFailure) return error;
  log(info.activityId, messageOf(error));
  return ApplicationFailure.retryable(
    `${ownWords(messageOf(error))} The output of worker ${PROCESS_NAME} has the rest.`,
  );
}
