import type { Answer } from "./answer.ts";
import type { Context } from "./context.ts";

/** One kind of `export`. It writes each file through `openOutput`, and answers with counts. */
export type Exporter = (context: Context, input: { folder: string; publishSecurity: boolean }) => Promise<Answer>;
