import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { POSTS, seedArchive } from "../../plugin/archive.ts";
import { OWNER_ID } from "../../plugin/stand-ins.ts";
import { prepareLane, startAgent } from "./lane.ts";

const BUN = process.env.BUN_BIN || "bun";
let script;

beforeAll(async () => {
  script = join(await prepareLane("eliza1"), "runtime.ts");
});

// `--bun` also puts a `node` that is really Bun first on PATH.
test.for([[[]], [["--bun", "run"]]])(
  "an agent started by bun %j reads the archive through Node",
  async ([flags]) => {
    const env = { BIRDCLAW_HOME: await seedArchive(), BIRDCLAW_OWNER_ENTITY_ID: OWNER_ID };
    const agent = await startAgent(script, env, [BUN, "--no-install", ...flags]).catch((cause) => {
      throw new Error("Could not start Bun. Put `bun` on PATH, or set BUN_BIN.", { cause });
    });
    onTestFinished(agent.stop);
    expect(agent.bun).toMatch(/^\d/);
    const { replies } = await agent.call("say", { from: OWNER_ID, text: "Show my bookmarks" });
    expect(replies).toContain(POSTS.wanted);
  },
);
