import { expect, test } from "vitest";
import { cliJson } from "../support/cli.ts";
import { until } from "../support/until.ts";
import { said, useWorld } from "./world.ts";

const world = useWorld();

test("a running `up` follows `token rotate`, and ends with `destroy`", async () => {
  const beforeRotation = world.homeWith({});
  await cliJson(world.home, ["token", "rotate"]);
  await until(() => world.up.seen.readyCount === 2);
  expect((await world.doctor()).firstBroken).toBeNull();
  expect(said(await world.doctor({ rootDir: beforeRotation }), "tool-call")).toContain("401");

  await cliJson(world.home, ["destroy", "--yes"], world.cloudflare.env);
  await world.up.finished;
  expect(world.up.seen.log).toContain("The deployment has been removed.");
});
