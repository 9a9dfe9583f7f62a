import { spawnSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../../scripts/bundle.js";
import { scratchFolder } from "../../support/scratch.ts";
import { prepareLane } from "./lane.ts";

const USAGE = `
import type { IAgentRuntime, Plugin, Route, Service } from "@elizaos/core";
import birdgate, { BirdclawService, birdclawRoutes } from "birdgate/plugin";

declare const runtime: IAgentRuntime;
export const plugin: Plugin = birdgate;
export const routes: Route[] = birdclawRoutes;
// The plugin's own type leaves its service unchecked, so compare all but the protected member.
export const service: Pick<Service, keyof Service> = await BirdclawService.start(runtime);
// @ts-expect-error Would pass if our types had become \`any\`.
birdgate.actions[0].validate("not a runtime", {});
// @ts-expect-error And this, if the core's had.
export const notOne: Plugin = { name: 1 };
`;

test.for(["eliza1", "eliza2"])("the packed plugin is a Plugin to the types of %s", async (name) => {
  const project = scratchFolder();
  symlinkSync(join(await prepareLane(name), "node_modules"), join(project, "node_modules"));
  writeFileSync(join(project, "usage.mts"), USAGE);
  // The declarations of core 1.7.2 do not resolve under nodenext.
  const flags =
    "--noEmit --strict --skipLibCheck --target es2023 --module esnext --moduleResolution bundler";
  const tsc = join(root, "node_modules", ".bin", "tsc");
  const { status, stdout } = spawnSync(tsc, [...flags.split(" "), "usage.mts"], {
    cwd: project,
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
