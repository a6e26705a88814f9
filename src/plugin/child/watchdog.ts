/**
 * A thread of a plugin's process, so it runs while the plugin is in a busy loop. It ends the process once shadow-ls is
 * gone, and once it holds too much memory: V8's own limit leaves out buffers.
 */
const { parent, bytes, lastWords } = JSON.parse(self.name);

setInterval(() => {
  const isTooLarge = Deno.memoryUsage().rss > bytes;
  if (isTooLarge) console.error(lastWords);
  if (isTooLarge || Deno.ppid !== parent) Deno.kill(Deno.pid, "SIGKILL");
}, 100);
