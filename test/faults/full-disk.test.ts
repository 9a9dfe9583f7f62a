// A limit on file size stands in for a full disk: the write fails alike, and it needs no mount.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { expect, test } from "vitest";
import { BIN, cliJson } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";
import { createX } from "../support/x/stand-in.ts";
import { contentsOf, copyOf, earlierHome, largeExport, largeFormat1Home } from "./support.ts";

function withRoom(home, kib, command, env = {}) {
  const shell = `ulimit -f ${kib * 2} && exec "$@"`; // In blocks of 512 bytes.
  return promisify(execFile)("/bin/sh", ["-c", shell, "sh", process.execPath, ...command], {
    env: { BIRDCLAW_HOME: home, ...env },
  });
}

/** Runs a command that must fail for want of room, and say so. */
async function overflow(home, kib, command, env = {}) {
  const { stdout, stderr } = await withRoom(home, kib, command, env).then(
    () => expect.unreachable("It had room enough."),
    (error) => error,
  );
  expect(await cliJson(home, ["db", "check"])).toMatchObject({ ok: true });
  return stdout + stderr;
}

const IMPORT = ["import", "archive", largeExport()];
const ADVICE = /disk may be full.*stored earlier is safe/;

test.each([200, 1500])(
  "an import with room for %i KiB changes nothing, and can be run again",
  async (kib) => {
    const home = await earlierHome();
    const calm = copyOf(home);
    expect(await overflow(home, kib, [BIN, ...IMPORT])).toMatch(ADVICE);
    expect(contentsOf(home)).toEqual(contentsOf(calm));

    await Promise.all([cliJson(home, IMPORT), cliJson(calm, IMPORT)]);
    expect(isDeepStrictEqual(contentsOf(home), contentsOf(calm))).toBe(true);
  },
);

test("an import that fits in the log, but not yet in the file, has succeeded", async () => {
  const home = await earlierHome();
  await cliJson(home, IMPORT);
  const calm = copyOf(home);
  const more = ["import", "archive", largeExport(6200)];

  await withRoom(home, 1500, [BIN, ...more]);
  expect(statSync(join(home, "birdgate.sqlite-wal")).size).toBeGreaterThan(0);
  await cliJson(calm, more);
  expect(await cliJson(home, ["db", "check"])).toMatchObject({ ok: true });
  expect(isDeepStrictEqual(contentsOf(home), contentsOf(calm))).toBe(true);
});

test("a reindex that fits in the log, but not yet in the file, has succeeded", async () => {
  const home = await earlierHome();
  await cliJson(home, IMPORT);

  await withRoom(home, 1500, [BIN, "db", "reindex"]);
  expect(statSync(join(home, "birdgate.sqlite-wal")).size).toBeGreaterThan(0);
  expect(await cliJson(home, ["db", "check"])).toMatchObject({ ok: true });
});

test("a sync keeps the pages that fitted, and the next one fetches the rest", async () => {
  const [home, x] = [await earlierHome(), await createX()];
  x.add("mentions", 200);
  const sync = ["sync", "mentions", "--all", "--limit", "20"];
  const mentions = async () => (await cliJson(home, ["db", "stats"])).stats.mentions;

  expect(await overflow(home, 250, [BIN, ...sync], x.env)).toMatch(ADVICE);
  expect(await mentions()).toBeGreaterThan(0);
  await cliJson(home, sync, x.env);
  expect(await mentions()).toBe(200);
});

test("a backup leaves no half of a copy", async () => {
  const [home, elsewhere] = [await earlierHome(), scratchFolder()];
  await cliJson(home, IMPORT);

  expect(await overflow(home, 200, [BIN, "db", "backup", join(elsewhere, "copy")])).toMatch(ADVICE);
  expect(readdirSync(elsewhere)).toEqual([]);
});

test("a migration leaves the old format as it was, and no backup", async () => {
  const home = largeFormat1Home();
  const file = join(home, "birdgate.sqlite");
  const before = readFileSync(file);

  // Room for the backup, but not for the new tables.
  const failed = withRoom(home, Math.ceil(before.length / 1024), [BIN, "db", "migrate"]);
  await expect(failed).rejects.toMatchObject({ stderr: expect.stringMatching(ADVICE) });
  expect(readdirSync(join(home, "birdgate-backups"))).toEqual([]);
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(await cliJson(home, ["db", "migrate"])).toMatchObject({ from: 1 });
});
