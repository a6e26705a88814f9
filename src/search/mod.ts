export { type Brief, brief } from "./brief.ts";
export { type Found, search } from "./search.ts";
