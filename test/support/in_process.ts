/**
 * Runs a command line in this process, which saves the start of a new one. The working folder, the environment and the
 * streams belong to the whole process, which parallel test files share. So they are left alone: in this isolate, the
 * functions that read them answer for the call that is asking.
 */
import { AsyncLocalStorage } from "node:async_hooks";
import { runCli } from "../../src/cli/main.ts";
import { operationsOf } from "../../src/ops/core/table.ts";
import { decode } from "../../src/text.ts";

const calls = new AsyncLocalStorage();

function divert(owner, method, answer) {
  const real = owner[method].bind(owner);
  owner[method] = (...args) => calls.getStore() ? answer(calls.getStore(), real, ...args) : real(...args);
}

divert(Deno, "cwd", ({ cwd }) => cwd);
divert(Deno.env, "get", ({ env }, real, name) => env[name] ?? real(name));
divert(Deno.env, "toObject", ({ env }, real) => ({ ...real(), ...env }));
for (const stream of ["stdout", "stderr"]) {
  divert(Deno[stream], "isTerminal", () => false);
  divert(Deno[stream], "writeSync", (call, _, bytes) => {
    call[stream] += decode(bytes);
    return bytes.length;
  });
}

/** The others read stdin, take signals, start another door or end the process. */
export function canRunInProcess([name, ...rest]) {
  const isOperation = name in operationsOf("cli") || name === "check" || name === "view";
  return isOperation && !["verify", "export"].includes(name) &&
    !rest.some((word) => word === "-" || word.startsWith("--agent"));
}

/** Does any work as if in a process of its own, with this folder and these variables. */
export function inProcess(cwd, env, work) {
  return calls.run({ cwd, env, stdout: "", stderr: "" }, work);
}

export async function runInProcess(args, cwd, env) {
  const call = { cwd: Deno.realPathSync(cwd), env, stdout: "", stderr: "" };
  const code = await calls.run(call, () => runCli(args));
  return { code, stdout: call.stdout, stderr: call.stderr };
}
