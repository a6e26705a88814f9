/** The connection to a Temporal server. */
import { hostname } from "node:os";
import { messageOf, UserError } from "../../src/errors.ts";
import {
  Client,
  DefaultLogger,
  loadClientConnectConfig,
  NativeConnection,
  Runtime,
  Worker,
  type WorkerOptions,
} from "./sdk.ts";

export const ANSWER_MS = 5000;
/** The server lists a worker for minutes after its last poll, and a live one polls every minute. */
const LISTED_MS = 90_000;
const ACTIVITY_QUEUE = 2;

export const PROCESS_NAME = `${Deno.ppid}@${hostname()}`;

/** Rejects where the server gives no answer soon. The SDK by itself would go on trying. */
export function promptly<T>(call: Promise<T>): Promise<T> {
  const { promise: silence, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error(`no answer in ${ANSWER_MS / 1000} seconds`)), ANSWER_MS);
  return Promise.race([call, silence]).finally(() => clearTimeout(timer));
}

/** Reads Temporal's usual variables and profile, and then hides the variables from agents, tests and plugins. */
export function takeSettings(): ReturnType<typeof loadClientConnectConfig> {
  try {
    const settings = loadClientConnectConfig();
    for (const name of Object.keys(Deno.env.toObject())) if (name.startsWith("TEMPORAL_")) Deno.env.delete(name);
    return settings;
  } catch (error) {
    throw new UserError(`Temporal's settings cannot be read (${messageOf(error)}); check the TEMPORAL_ variables.`);
  }
}

export class Server {
  readonly client: Client;

  private constructor(readonly address: string, readonly namespace: string, private connection: NativeConnection) {
    this.client = new Client({ connection, namespace, identity: PROCESS_NAME });
  }

  static async connect(address: string, settings: ReturnType<typeof takeSettings>): Promise<Server> {
    const { namespace = "default", connectionOptions } = settings;
    const debug = Deno.env.get("SHADOW_LS_DEBUG");
    Runtime.install({
      logger: new DefaultLogger("INFO", ({ message, meta }) => debug && console.error(message, meta)),
      telemetryOptions: { logging: { filter: { core: "WARN", other: "ERROR" }, forward: {} } },
      shutdownSignals: [],
    });
    const refuse = (what: string, cure: string) => (error: unknown): never => {
      throw new UserError(`The Temporal server at ${address} ${what} (${gist(error)}); check ${cure}.`);
    };
    const connection = await promptly(NativeConnection.connect({ ...connectionOptions, address }))
      .catch(refuse("cannot be reached", "that it runs, and the TLS and API key settings"));
    await promptly(connection.workflowService.describeNamespace({ namespace }))
      .catch(refuse(`refuses the namespace ${namespace}`, "TEMPORAL_NAMESPACE and the API key"));
    return new Server(address, namespace, connection);
  }

  worker(options: Omit<WorkerOptions, "connection">): Promise<Worker> {
    return Worker.create({
      connection: this.connection,
      namespace: this.namespace,
      identity: PROCESS_NAME,
      // `heartbeat.ts` sends few, and the one that fetches a cancel must not be held back.
      maxHeartbeatThrottleInterval: "1s",
      // How long a workflow waits for the worker that last ran it, which may be dead.
      stickyQueueScheduleToStartTimeout: "2s",
      ...options,
    });
  }

  /** The agent of the worker that was last seen on a queue; null where there is no worker. */
  async agentOn(taskQueue: string): Promise<string | null> {
    const request = { namespace: this.namespace, taskQueue: { name: taskQueue }, taskQueueType: ACTIVITY_QUEUE };
    const { pollers } = await promptly(this.connection.workflowService.describeTaskQueue(request));
    const seenAt = (poller: typeof pollers[number]) => Number(poller.lastAccessTime?.seconds) * 1000;
    const [last] = pollers.filter((poller) => Date.now() - seenAt(poller) < LISTED_MS).sort((a, b) =>
      seenAt(b) - seenAt(a)
    );
    return / with (.+)$/.exec(last?.identity ?? "")?.[1] ?? null;
  }
}

/** How a worker shows in Temporal's own tools, and how `agentOn` knows its agent. */
export const identityWith = (agent: string): string => `${PROCESS_NAME} with ${agent}`;

/** The innermost cause in a message of the SDK's native half. */
function gist(error: unknown): string {
  const message = messageOf(error);
  return [...message.matchAll(/(?:message|error): "([^"]+)"/g)].at(-1)?.[1] ?? message;
}
