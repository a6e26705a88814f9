import type { FirstHooks, NotificationHooks, SequenceHooks } from "./api.ts";

type Hooks = FirstHooks & SequenceHooks & NotificationHooks;

/** Calls each hook on every plugin that has it, in the way that the hook's kind says. */
export class PluginHost {
  constructor(private plugins: Partial<Hooks>[]) {}

  has(hook: keyof Hooks): boolean {
    return this.plugins.some((plugin) => plugin[hook]);
  }

  async first<H extends keyof FirstHooks>(
    hook: H,
    ...args: Parameters<FirstHooks[H]>
  ): Promise<ReturnType<FirstHooks[H]> | null> {
    for (const plugin of this.plugins) {
      const answer = plugin[hook] && await Reflect.apply(plugin[hook], plugin, args);
      if (answer) return answer as ReturnType<FirstHooks[H]>;
    }
    return null;
  }

  async sequence<H extends keyof SequenceHooks>(
    hook: H,
    ...args: Parameters<SequenceHooks[H]>
  ): Promise<ReturnType<SequenceHooks[H]>> {
    const [first, ...rest] = args;
    let value: unknown = first;
    for (const plugin of this.plugins) {
      if (plugin[hook]) value = await Reflect.apply(plugin[hook], plugin, [value, ...rest]);
    }
    return value as ReturnType<SequenceHooks[H]>;
  }

  async notify<H extends keyof NotificationHooks>(hook: H, ...args: Parameters<NotificationHooks[H]>): Promise<void> {
    await Promise.all(this.plugins.map((plugin) => plugin[hook] && Reflect.apply(plugin[hook], plugin, args)));
  }

  close(): Promise<void> {
    return Promise.resolve();
  }
}
