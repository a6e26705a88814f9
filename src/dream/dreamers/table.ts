/** The built-in dreamers, under their names. Every door loads these files, so each imports its engine lazily. */
export { mutate } from "./mutate.ts";
