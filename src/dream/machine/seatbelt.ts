import type { Request, Rule } from "./access.ts";

/** The command line that runs a request under macOS's sandbox, where the last rule that matches wins. */
export function seatbelt({ role, args, env }: Request, rules: Rule[]): string[] {
  const profile = ["(version 1)", "(allow default)", "(deny file-write*)", '(allow file-write* (subpath "/dev"))'];
  for (const { path, access } of [...rules, { path: env.TMPDIR, access: "write" }]) {
    const where = `(subpath ${JSON.stringify(path)})`;
    // Nothing can be mounted here, so a private folder is a closed one; only a probe needs it closed to reading.
    const readable = access === "read" || access === "write" || role !== "probe";
    profile.push(`(${readable ? "allow" : "deny"} file-read-data ${where})`);
    profile.push(`(${access === "write" ? "allow" : "deny"} file-write* ${where})`);
  }
  if (role === "probe") {
    profile.push(
      "(deny network*)",
      '(allow network-bind network-inbound (local ip "localhost:*"))',
      '(allow network-outbound (remote ip "localhost:*"))',
      `(allow network* (subpath ${JSON.stringify(env.TMPDIR)}))`,
      '(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))',
      "(deny appleevent-send lsopen)",
    );
  }
  return ["/usr/bin/sandbox-exec", "-p", profile.join("\n"), ...args];
}
