import { join } from "node:path";
import { expect, test } from "vitest";
import { openStore } from "../../origin/store/db/open.ts";
import { write } from "../../origin/store/write/writer.ts";
import { cliJson, runCli, spawnCli } from "../support/cli.ts";
import { connectTo, SERVE_ARGS, SERVE_ENV } from "../support/serve.ts";
import { createX } from "../support/x/stand-in.ts";
import { earlierHome, largeExport } from "./support.ts";

test("no MCP request fails during an import, a sync, a backup or a reindex", async () => {
  const [home, x] = [await earlierHome(), await createX()];
  x.add("mentions", 60);
  const { client } = await connectTo(spawnCli(home, SERVE_ARGS, SERVE_ENV));
  const count = async (args) => {
    const result = await client.callTool({ name: "search_tweets", arguments: args });
    expect(result.isError, JSON.stringify(result.content)).toBeFalsy();
    return result.structuredContent.count;
  };

  for (const command of [
    ["import", "archive", largeExport()],
    ["sync", "mentions", "--all", "--limit", "20"],
    ["db", "backup", join(home, "copy.sqlite")],
    ["db", "reindex"],
  ]) {
    let isRunning = true;
    const writing = cliJson(home, command, x.env).finally(() => {
      isRunning = false;
    });
    const reading = async () => {
      while (isRunning) expect(await count({ query: "earlier" })).toBe(1);
    };
    await Promise.all([writing, reading(), reading()]);
  }
  // The same server sees what was written, with no restart.
  expect(await count({ query: "word5999", resource: "all" })).toBe(2);
  expect(await count({ resource: "mentions", limit: 100 })).toBe(60);
});

test("of two imports at once, the second waits for the first", async () => {
  const home = await earlierHome();
  const imports = [300, 600].map((count) => ["import", "archive", largeExport(count)]);
  await Promise.all(imports.map((args) => cliJson(home, args)));
  expect((await cliJson(home, ["db", "stats"])).stats).toMatchObject({ authored: 601, likes: 600 });
  expect(await cliJson(home, ["db", "check"])).toMatchObject({ ok: true });
});

test("a writer that would wait too long is told who is in its way", async () => {
  const home = await earlierHome();
  const store = openStore(join(home, "birdgate.sqlite"), "write");
  const refused = await write(store, () => runCli(home, ["import", "archive", largeExport(10)]));
  store.close();
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Another birdgate command is writing.*Try again/),
  });
});
