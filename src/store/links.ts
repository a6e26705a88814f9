export { Referrers as Links } from "./referrers.ts";
