/**
 * Campaigns, as the front doors need them. Importing this is cheap: reading a journal takes no git and no package, and
 * the engine is loaded when a dream needs it.
 */
import type { Shadow } from "../../store/shadow.ts";
import { lazy } from "../../lazy.ts";
import type * as Driven from "./driven.ts";
import { listCampaigns } from "./journal.ts";
import { type DreamState, waitingDreams } from "./state.ts";

export { startCampaign } from "./detach.ts";
export type { DrivenOptions, StartedDream, StartOptions } from "./driven.ts";
export {
  campaignsFolder,
  cancelCampaigns,
  followCampaign,
  listCampaigns,
  readCampaign,
  readLog,
  runningCampaigns,
  takenFolder,
} from "./journal.ts";
export { type CampaignRequest, describeAwaitedTrust } from "./request.ts";
export { startedDreams } from "./started.ts";
export type { CampaignState, CampaignStatus, DreamState, DreamSummary, Learned } from "./state.ts";
export { describeProgress, describeWaiting, headline, summarize } from "./summary.ts";

/** The finished dreams of all campaigns whose notes wait for `reconcile`. */
export function waitingResults(shadow: Shadow): DreamState[] {
  return listCampaigns(shadow).flatMap(waitingDreams);
}

const driven = () => lazy<typeof Driven>("./driven.ts", import.meta);

export const startDream: typeof Driven.startDream = async (...args) => (await driven()).startDream(...args);
export const startDreams: typeof Driven.startDreams = async (...args) => (await driven()).startDreams(...args);
export const tryProbe: typeof Driven.tryProbe = async (...args) => (await driven()).tryProbe(...args);
export const finishDream: typeof Driven.finishDream = async (...args) => (await driven()).finishDream(...args);
export const abandonDream: typeof Driven.abandonDream = async (...args) => (await driven()).abandonDream(...args);
