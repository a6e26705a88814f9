/** The program of a plugin's process. The plugin can tamper with this code, so only Deno's permissions confine it. */
import { createHash } from "node:crypto";
import { registerHooks } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { messageOf } from "../../errors.ts";
import type { Plugin } from "../api.ts";
import { invoke, manifestOf } from "../member.ts";
import { linesOf } from "./lines.ts";
import { type Load, MARK, type Reply, type Request } from "./protocol.ts";

const FAULTS = [TypeError, ReferenceError, SyntaxError, RangeError, Deno.errors.NotCapable];

function send(reply: Reply): void {
  const bytes = new TextEncoder().encode(`\n${MARK}${JSON.stringify(reply)}\n`);
  for (let at = 0; at < bytes.length;) at += Deno.stdout.writeSync(bytes.subarray(at));
}

/** Keeps out a module that has changed since it was trusted, and one that only a computed `import()` names. */
function allowOnly(modules: Load["modules"]): void {
  const isListed = (url = "") => url.startsWith("file:") && Object.hasOwn(modules, fileURLToPath(url));
  registerHooks({
    resolve(specifier, context, next) {
      const resolved = next(specifier, context);
      const { url } = resolved;
      if (!url.startsWith("file:") || specifier.startsWith("npm:")) return resolved;
      const path = fileURLToPath(url);
      if (isListed(url)) {
        if (createHash("sha256").update(Deno.readFileSync(path)).digest("hex") === modules[path]) return resolved;
        throw new Error(`${path} has changed since it was trusted; run \`shadow-ls trust\`.`);
      }
      if (!isListed(context.parentURL)) return resolved;
      throw new Error(`${path} is not among its modules; import it by a literal path.`);
    },
  });
}

let loaded: { plugin: Plugin; context: object };

async function load({ path, root, options, modules }: Load): Promise<unknown> {
  Deno.chdir(root);
  allowOnly(modules);
  const plugin = (await import(pathToFileURL(path).href)).default;
  loaded = { plugin, context: { root, options } };
  if (typeof plugin?.name === "string" && typeof plugin === "object") return manifestOf(plugin);
  throw new Error("its default export must be a plain object with a `name`.");
}

function answer(request: Request): Promise<unknown> {
  return "load" in request ? load(request.load) : invoke(loaded.plugin, request.call, loaded.context);
}

for (const type of ["error", "unhandledrejection"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    send({ stray: messageOf(event instanceof ErrorEvent ? event.error : (event as PromiseRejectionEvent).reason) });
  });
}
new Worker(import.meta.resolve("./watchdog.ts"), { type: "module", name: Deno.args[0] });
send({});

for await (const line of linesOf(Deno.stdin.readable)) {
  try {
    send({ answer: await answer(JSON.parse(line)) });
  } catch (error) {
    send({ error: messageOf(error), thrown: !FAULTS.some((fault) => error instanceof fault) });
  }
}
Deno.exit();
