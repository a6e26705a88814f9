/**
 * Starts `packages/temporal`. It is a process of its own, so that nothing here imports
 * Temporal's SDK. It reads one line of JSON, answers with one, and knows that we have died when its input ends.
 */
import { UserError } from "../../errors.ts";
import { spawnModule } from "../../installation.ts";
import { needPart } from "../../parts.ts";
import type { SettingsLayer } from "../../store/settings.ts";
import type { Shadow } from "../../store/shadow.ts";
import { chunkDecoder } from "../../text.ts";
import { askToCancel, listCampaigns, readCampaign } from "./journal.ts";
import type { CampaignRequest } from "./request.ts";
import type { CampaignState } from "./state.ts";

export interface Errand {
  role: "coordinator" | "worker";
  root: string;
  /** `HOST:PORT`. */
  address: string;
  taskQueue?: string;
  overrides?: SettingsLayer;
  request: CampaignRequest;
  /** The one campaign to take up again. No other is started in its place. */
  only?: string;
  /** The process keeps running after this one ends. */
  detached?: boolean;
}

/** A coordinator names its campaign. */
export type Answer = { campaign?: string; resumed?: boolean } | { refusal: string };

export interface Launched {
  campaign?: string;
  resumed?: boolean;
  process: Deno.ChildProcess;
}

/** How long past its deadline a campaign waits on the server for a coordinator to come back. */
export const KEPT_MS = 7 * 24 * 3_600_000;

export function checkAddress(address: string | undefined): string {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(address ?? "")?.[1]);
  if (port > 0 && port < 65536) return address!;
  const given = address === undefined ? "is missing" : `cannot be ${JSON.stringify(address)}`;
  throw new UserError(`--temporal ${given}; give the server's HOST:PORT, such as localhost:7233.`);
}

/** Resolves once the process is connected and at work. */
export async function launch(errand: Errand): Promise<Launched> {
  needPart("temporal");
  const process = spawnModule("packages/temporal/main.ts", {
    cwd: errand.root,
    detached: true,
    stdin: "piped",
    stdout: "piped",
    stderr: errand.detached ? "piped" : "inherit",
  });
  process.stdin.getWriter().write(new TextEncoder().encode(`${JSON.stringify(errand)}\n`)).catch(() => {});
  const answer: Answer | null = JSON.parse(await firstLine(process.stdout.getReader()) || "null");
  if (answer && !("refusal" in answer)) {
    if (errand.detached) await process.stderr.cancel(), process.unref();
    return { ...answer, process };
  }
  const said = errand.detached ? (await new Response(process.stderr).text()).trim().split("\n")[0] : "see above";
  await process.status;
  throw new UserError(
    answer?.refusal ?? `Temporal's SDK could not be loaded (${said}); run \`shadow-ls setup temporal\` again.`,
  );
}

export async function firstLine(reader: ReadableStreamDefaultReader<Uint8Array>): Promise<string> {
  const textOf = chunkDecoder();
  let text = "";
  for (let read; !text.endsWith("\n") && !(read = await reader.read()).done;) {
    text += textOf(read.value);
  }
  return text;
}

/** The campaigns that are still on a server, with no coordinator. Newest first. */
export function orphanedCampaigns(shadow: Shadow): CampaignState[] {
  return listCampaigns(shadow).filter(({ status, temporal, deadline }) =>
    status === "dead" && temporal && Date.now() < deadline! + KEPT_MS
  );
}

/** Takes a campaign up again, to cancel it and to land what it has finished. */
export async function cancelOrphan(shadow: Shadow, { id, temporal }: CampaignState): Promise<CampaignState> {
  askToCancel(shadow, id);
  const { address } = temporal!;
  await (await launch({ role: "coordinator", root: shadow.root, address, request: {}, only: id })).process.status;
  return readCampaign(shadow, id)!;
}
