/** Temporal Cloud bills each heartbeat, so an activity sends few, and hears of a cancel by a call that is not billed. */
import { type Client, Context } from "./sdk.ts";

/** One may be lost, and the next still comes in time. */
const BEATS_PER_TIMEOUT = 3;
const LOOK_EVERY_MS = 1000;
/** Of Temporal's `PendingActivityState`. */
const CANCEL_REQUESTED = 3;

/** Tells Temporal that the current activity is alive, until it is disposed of. */
export function keepBeating(details?: () => unknown): Disposable {
  const context = Context.current();
  const { heartbeatTimeoutMs } = context.info;
  const beat = () => context.heartbeat(details?.());
  const timer = heartbeatTimeoutMs ? setInterval(beat, heartbeatTimeoutMs / BEATS_PER_TIMEOUT) : undefined;
  return { [Symbol.dispose]: () => clearInterval(timer) };
}

/** The latest look at each workflow, which all its dreams on this worker share. Null is a workflow that has ended. */
const looks = new Map<string, Promise<Set<unknown> | null>>();

function cancelledIn(client: Client, workflowId: string): Promise<Set<unknown> | null> {
  if (!looks.has(workflowId)) {
    const look = client.workflow.getHandle(workflowId).describe().then(({ status, raw: { pendingActivities } }) => {
      const cancelled = (pendingActivities ?? []).filter(({ state }) => state === CANCEL_REQUESTED);
      return status.name === "RUNNING" ? new Set(cancelled.map(({ activityId }) => activityId)) : null;
    }, () => new Set());
    looks.set(workflowId, look);
    look.then(() => setTimeout(() => looks.delete(workflowId), LOOK_EVERY_MS / 2));
  }
  return looks.get(workflowId)!;
}

/** Only the answer to a heartbeat cancels an activity, so this sends one as soon as the server has a cancel to tell. */
export function beatAtCancel(client: Client, details: () => unknown): Disposable {
  const context = Context.current();
  const { activityId, workflowExecution } = context.info;
  let isOver = false;
  const timer = setInterval(async () => {
    if (context.cancellationSignal.aborted) return;
    const cancelled = await cancelledIn(client, workflowExecution!.workflowId);
    if (!isOver && (cancelled?.has(activityId) ?? true)) context.heartbeat(details());
  }, LOOK_EVERY_MS);
  return {
    [Symbol.dispose]() {
      isOver = true;
      clearInterval(timer);
      // The next attempt, if there is one, starts from these details.
      context.heartbeat(details());
    },
  };
}
