// deno-lint-ignore-file no-import-prefix ban-unused-ignore
/** The SDK is named here in full, since the import map is shared with those who never download it. */
export { ApplicationFailure, CancelledFailure, Context } from "npm:@temporalio/activity@1.28.0";
export { Client, defaultPayloadConverter, WorkflowNotFoundError } from "npm:@temporalio/client@1.28.0";
export { loadClientConnectConfig } from "npm:@temporalio/envconfig@1.24.0";
export {
  bundleWorkflowCode,
  DefaultLogger,
  NativeConnection,
  Runtime,
  Worker,
  type WorkerOptions,
} from "npm:@temporalio/worker@1.28.0";
