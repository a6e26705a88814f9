/** Replays the histories in a JSON file, and prints each one's error. It is a process, since the SDK's runtime stays. */
import { workflowBundle } from "../../packages/temporal/bundle.ts";
import { DefaultLogger, Runtime, Worker } from "../../packages/temporal/sdk.ts";

Runtime.install({ logger: new DefaultLogger("ERROR", () => {}), telemetryOptions: { logging: { forward: {} } } });
const histories = Object.entries(JSON.parse(Deno.readTextFileSync(Deno.args[0])))
  .map(([workflowId, events]) => ({ workflowId, history: { events } }));
const errors = {};
for await (const result of Worker.runReplayHistories({ workflowBundle: await workflowBundle() }, histories)) {
  errors[result.workflowId] = result.error?.message ?? null;
}
console.log(JSON.stringify(errors));
Deno.exit();
