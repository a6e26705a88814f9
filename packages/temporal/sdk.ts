/** Temporal's SDK, from wherever `shadow-ls setup temporal` has put it. */
import { createRequire } from "node:module";
import type * as activity from "@temporalio/activity";
import type * as client from "@temporalio/client";
import type * as envconfig from "@temporalio/envconfig";
import type * as worker from "@temporalio/worker";
import { needPart } from "../../src/parts.ts";

export const SDK_FOLDER = needPart("temporal");
const require = createRequire(`${SDK_FOLDER}/package.json`);

export const { ApplicationFailure, CancelledFailure, Context }: typeof activity = require("@temporalio/activity");
export const { Client, defaultPayloadConverter, WorkflowNotFoundError }: typeof client = require("@temporalio/client");
export const { loadClientConnectConfig }: typeof envconfig = require("@temporalio/envconfig");
export const { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker }: typeof worker = require(
  "@temporalio/worker",
);

export type Client = client.Client;
export type NativeConnection = worker.NativeConnection;
export type Worker = worker.Worker;
export type WorkerOptions = worker.WorkerOptions;
