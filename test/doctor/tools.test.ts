import { expect, test } from "vitest";
import { useWorld } from "./world.ts";

const world = useWorld({ tools: ["search", "fetch"] });

test("a deployment whose owner switched search_tweets off is healthy", async () => {
  const { ok, checks } = await world.doctor();
  expect(ok).toBe(true);
  expect(checks.map(({ message }) => message).join()).toContain("listed the tools");
});
