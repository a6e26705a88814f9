export { LAYOUTS } from "../../../agents/mod.ts";
