/** Throughput on Temporal with 1, 2 and 4 workers, on dreams that mostly wait, as real agents do. */
import { lazy } from "../src/lazy.ts";
import { printRows, type Row } from "./support/measure.ts";

interface Server extends AsyncDisposable {
  start(): Promise<Server>;
  events(workflow: string): Promise<unknown[]>;
}

/** What this uses of the tests' cluster, which has no types of its own. */
interface Support {
  agent(options: { before: string }): string;
  Server: new () => Server;
  Cluster: new (server: Server, options: { files: Record<string, string> }) => AsyncDisposable & {
    worker(command: string): Promise<unknown>;
    dream(flags: string[]): { result(): Promise<{ id: string; dreams: unknown[] }> };
    assertLandedOnce(dreams: unknown[]): void;
  };
}

const { agent, Cluster, Server } = await lazy<Support>("../test/temporal/support.ts", import.meta);

const DREAMS = 8;
const WAIT_SECONDS = 15;
const TARGET = 3.2;

const FILES = Object.fromEntries(
  Array.from(
    { length: DREAMS },
    (_, at) => [`part${at}.js`, `export function part${at}(a) {\n  return a + ${at};\n}\n`],
  ),
);

/** The whole command is timed, from its start until the last note has landed. The workers are up before that. */
async function campaign(
  server: Server,
  workers: number,
  seconds: number,
): Promise<{ perMinute: number; events: number }> {
  await using cluster = new Cluster(server, { files: FILES });
  await Promise.all(Array.from({ length: workers }, () => cluster.worker(agent({ before: `sleep ${seconds}` }))));
  const began = performance.now();
  const { id, dreams } = await cluster.dream(["--count", `${DREAMS}`]).result();
  const minutes = (performance.now() - began) / 60_000;
  cluster.assertLandedOnce(dreams);
  return { perMinute: dreams.length / minutes, events: (await server.events(id)).length / dreams.length };
}

export async function measure(): Promise<Row[]> {
  await using server = await new Server().start();
  const rows: Row[] = [];
  let alone = 0;
  let most = 0;
  for (const workers of [1, 2, 4]) {
    const { perMinute, events } = await campaign(server, workers, WAIT_SECONDS);
    const gain = perMinute / (alone ||= perMinute);
    most = Math.max(most, events);
    rows.push({
      what: `${DREAMS} dreams that wait ${WAIT_SECONDS} s, on Temporal with ${workers} worker${workers > 1 ? "s" : ""}`,
      measured: `${perMinute.toFixed(1)} a minute, ${gain.toFixed(2)} times`,
      ...workers === 4 && { target: `${TARGET} times`, met: gain >= TARGET },
    });
  }
  return [...rows, {
    what: "Workflow history for one dream",
    measured: `${most.toFixed(0)} events`,
    target: "40 events",
    met: most <= 40,
  }];
}

if (import.meta.main) printRows(await measure());
