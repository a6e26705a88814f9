import manifest from "../../package.json" with { type: "json" };
import { Editor } from "./editor.ts";
import { CAPABILITIES, handleDocuments, handleWorkspace } from "./handlers.ts";
import { Session } from "./session.ts";
import { connectToStdio } from "./stdio.ts";

/** How long pending writes get once the editor has gone. One that is cut short is finished by the next run. */
const GRACE_MS = 1800;

/** Serves one editor on stdio until it leaves, and gives the exit code. */
export async function serve(editorPid?: number): Promise<number> {
  const { connection, closed } = connectToStdio(editorPid);
  const exit = Promise.withResolvers<void>();
  let session: Session | undefined;
  let isShutDown = false;
  connection.onInitialize((params) => {
    session = new Session(new Editor(connection, params), params);
    handleDocuments(session);
    handleWorkspace(session);
    return { serverInfo: { name: "shadow-ls", version: manifest.version }, capabilities: CAPABILITIES };
  });
  connection.onShutdown(async () => {
    isShutDown = true;
    await session?.finishWrites();
  });
  connection.onNotification("exit", () => exit.resolve());
  // A failure in background work is logged, and does not end the server.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    console.error(event.reason);
  });
  connection.listen();

  await Promise.race([exit.promise, closed]);
  await Promise.race([exit.promise.then(() => session?.close()), new Promise((end) => setTimeout(end, GRACE_MS))]);
  return isShutDown ? 0 : 1;
}
