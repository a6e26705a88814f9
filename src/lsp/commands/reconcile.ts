import * as dreams from "../../dream/reconcile/mod.ts";
import { summarize } from "../../dream/reconcile/summary.ts";
import { type Call, showResult } from "./call.ts";

export async function reconcile(call: Call): Promise<dreams.Reconciliation> {
  const result = await call.editor.withProgress("Reconciling", () => dreams.reconcile(call.project));
  await call.session.refresh(call.served);
  await showResult(call, "reconcile.txt", summarize(result, {}));
  return result;
}
