/** The hook with a deadline that no busy machine misses. Its argument is the plugins' time, in milliseconds. */
import { runHook } from "../../src/hook/main.ts";

await runHook(["claude"], 600_000, Number(Deno.args[0]));
