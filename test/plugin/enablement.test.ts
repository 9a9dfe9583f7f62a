import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import plugin, { birdclawAction, birdclawRequested } from "../../plugin/index.ts";
import { scratchFolder } from "../support/scratch.ts";
import { isolateEnvironment, message, scriptedRuntime } from "./stand-ins.ts";

isolateEnvironment();

const bare = { HOME: scratchFolder(), PATH: scratchFolder() };
const equipped = scratchFolder();
mkdirSync(join(equipped, ".birdclaw"));
writeFileSync(join(equipped, "birdclaw"), "");

const on = { birdclaw: true };
const off = { birdclaw: false };

test.for([
  ["nothing", false, {}],
  ["a binary on PATH", true, { PATH: equipped }],
  ["~/.birdclaw", true, { HOME: equipped }],
  ["BIRDCLAW_HOME", true, { BIRDCLAW_HOME: equipped }],
  ["BIRDCLAW_BIN", true, { BIRDCLAW_BIN: join(equipped, "birdclaw") }],
  ["settings that name nothing", false, { BIRDCLAW_BIN: "/no/cli", BIRDCLAW_HOME: "/no/home" }],
  ["ELIZA_BIRDCLAW=1", true, { ELIZA_BIRDCLAW: "1" }],
  ["ELIZA_BIRDCLAW=no", false, { ELIZA_BIRDCLAW: "no", HOME: equipped }],
  ["defaults over the variable", false, { ELIZA_BIRDCLAW: "1" }, { defaults: off }],
  ["the agent over the defaults", true, {}, { list: [on], defaults: off }],
  ["mobile over everything", false, { ELIZA_PLATFORM: "iOS", ELIZA_BIRDCLAW: "1" }, { list: [on] }],
])("detection: %s gives %s", ([, expected, env, agents]) => {
  expect(birdclawRequested({ agents }, { ...bare, ...env })).toBe(expected);
});

test.for([
  ["ELIZA_BIRDCLAW=0", { ELIZA_BIRDCLAW: "0" }, {}],
  ["a setting that the runtime made a boolean", {}, { ELIZA_BIRDCLAW: false }],
  ["Android", { ELIZA_PLATFORM: "android" }, {}],
])(
  "loaded under %s, the plugin has no route or action and runs nothing",
  async ([, env, settings]) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const { runtime, service, exec } = scriptedRuntime({ settings });
    await plugin.init({}, runtime);
    expect(runtime.routes).toEqual([]);
    expect(await birdclawAction.validate(runtime, message("status"))).toBe(false);
    await expect(service.searchTweets()).rejects.toMatchObject({ kind: "not-installed" });
    expect(exec).not.toHaveBeenCalled();
  },
);

test("routes are added once, and dispose removes ours alone", async () => {
  const { runtime } = scriptedRuntime({ routes: [{ path: "/other" }] });
  await plugin.init({}, runtime);
  await plugin.init({}, runtime);
  expect(runtime.routes.filter(({ path }) => path.startsWith("/api/birdclaw/"))).toHaveLength(5);
  await plugin.dispose(runtime);
  expect(runtime.routes).toEqual([{ path: "/other" }]);
});
