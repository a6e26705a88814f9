import { childEnvironment } from "../../environment.ts";

/** Variables that say where a toolchain or its packages are. A probe may read what they name. */
export const TOOLCHAIN_VARIABLES = `
  PYTHONPATH PYTHONHOME PYTHONUSERBASE PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX NODE_PATH NVM_DIR VOLTA_HOME PNPM_HOME
  COREPACK_HOME BUN_INSTALL DENO_DIR GOROOT GOMODCACHE CARGO_HOME RUSTUP_HOME JAVA_HOME CLASSPATH GRADLE_USER_HOME
  DOTNET_ROOT NUGET_PACKAGES GEM_HOME GEM_PATH RBENV_ROOT ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR SDKMAN_DIR SDKROOT
  DEVELOPER_DIR LD_LIBRARY_PATH LIBRARY_PATH CPATH PKG_CONFIG_PATH PLAYWRIGHT_BROWSERS_PATH
`.trim().split(/\s+/);

const HARMLESS = new Set([
  ...TOOLCHAIN_VARIABLES,
  ...`PATH HOME USER LOGNAME SHELL LANG LANGUAGE TZ TMPDIR XDG_CACHE_HOME XDG_DATA_HOME YARN_GLOBAL_FOLDER CC CXX CFLAGS CXXFLAGS LDFLAGS
  GOPATH GOFLAGS GOTOOLCHAIN CGO_ENABLED RUSTFLAGS RUSTUP_TOOLCHAIN PYENV_VERSION RBENV_VERSION LUA_PATH LUA_CPATH
  DJANGO_SETTINGS_MODULE`.split(/\s+/),
]);

/** A probe's output gets committed, so it inherits only what is known to be no secret. */
export function scrubbedEnvironment(extra: Record<string, string>): Record<string, string> {
  const kept = Object.entries(childEnvironment()).filter(([name]) => HARMLESS.has(name) || name.startsWith("LC_"));
  return { ...Object.fromEntries(kept), TERM: "dumb", NO_COLOR: "1", CI: "1", ...extra };
}
