import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, renameSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { integer, sample } from "fast-check";
import { expect, test } from "vitest";
import { CURRENT_FORMAT, readFormat } from "../../origin/store/format.ts";
import { connect } from "../../origin/store/open.ts";
import { check } from "../../origin/store/repair.ts";
import { BIN, cliJson, spawnCli } from "../support/cli.ts";
import { dumpDatabase } from "../support/dump.ts";
import { scratchFolder } from "../support/scratch.ts";
import { contentsOf, copyOf, earlierHome, largeExport } from "./support.ts";

const PERCENTS = await sample(integer({ min: 5, max: 99 }), {
  seed: 5,
  numRuns: 5,
  unbiased: true,
});

/**
 * Runs `start` once undisturbed, then on fresh copies of the home, killed at seeded shares of the
 * time that took. Wherever a kill lands, `inspect` must pass.
 */
async function killAtRandom(home, start, inspect) {
  const calm = copyOf(home);
  const began = performance.now();
  expect(await once(start(calm), "close")).toEqual([0, null]);
  const tookMs = performance.now() - began;

  const signals = [];
  for (const percent of PERCENTS) {
    const copy = copyOf(home);
    const child = start(copy);
    const closed = once(child, "close");
    await sleep((tookMs * percent) / 100);
    child.kill("SIGKILL");
    signals.push((await closed)[1]);
    await inspect(copy, calm);
  }
  expect(signals).toContain("SIGKILL");
}

const IMPORT = ["import", "archive", largeExport()];
const MIGRATE_ONWARD = join(import.meta.dirname, "migrate-onward.ts");

test.each([[[]], [["--restore"]]])("a killed import %j is all or nothing", async (flags) => {
  const home = await earlierHome();
  const args = [...IMPORT, ...flags];
  await killAtRandom(
    home,
    (copy) => spawnCli(copy, args),
    async (copy, calm) => {
      expect(await cliJson(copy, ["db", "check"])).toMatchObject({ ok: true });
      const left = contentsOf(copy);
      expect([home, calm].some((whole) => isDeepStrictEqual(left, contentsOf(whole)))).toBe(true);
      await cliJson(copy, args);
      expect(isDeepStrictEqual(contentsOf(copy), contentsOf(calm))).toBe(true);
    },
  );
});

test("a killed first import leaves nothing in the way of the next", () =>
  killAtRandom(
    scratchFolder(),
    (copy) => spawnCli(copy, IMPORT),
    async (copy, calm) => {
      await cliJson(copy, IMPORT);
      expect(isDeepStrictEqual(contentsOf(copy), contentsOf(calm))).toBe(true);
      expect(readdirSync(copy).filter((name) => !name.startsWith("birdgate.sqlite"))).toEqual([]);
    },
  ));

test("a killed migration leaves the old format whole, and the next run finishes it", async () => {
  const home = await earlierHome();
  await cliJson(home, IMPORT);
  const start = (copy) => spawn(process.execPath, [MIGRATE_ONWARD, join(copy, "birdgate.sqlite")]);

  await killAtRandom(home, start, async (copy, calm) => {
    const store = connect(join(copy, "birdgate.sqlite"), true);
    const whole = readFormat(store, Infinity) === CURRENT_FORMAT ? home : calm;
    expect(check(store)).toEqual([]);
    store.close();
    expect(isDeepStrictEqual(contentsOf(copy), contentsOf(whole))).toBe(true);

    expect(await once(start(copy), "close")).toEqual([0, null]);
    expect(isDeepStrictEqual(contentsOf(copy), contentsOf(calm))).toBe(true);
    expect(contentsOf(copy).tweets[0]).toHaveProperty("passes", 20n);

    const backups = join(copy, "birdgate-backups");
    const backup = readdirSync(backups).find((name) => name.endsWith(".sqlite"));
    expect(isDeepStrictEqual(dumpDatabase(join(backups, backup)), contentsOf(home))).toBe(true);
  });
});

test.each([
  ["a migration", (home) => [MIGRATE_ONWARD, join(home, "birdgate.sqlite")]],
  ["db backup", (home) => [BIN, "db", "backup", join(home, "birdgate-backups", "copy.sqlite")]],
])("the half of a copy that %s leaves when killed is removed by the next", async (_, argsFor) => {
  const home = await earlierHome();
  await cliJson(home, IMPORT);
  const backups = join(home, "birdgate-backups");
  const start = () => spawn(process.execPath, argsFor(home), { env: { BIRDCLAW_HOME: home } });
  mkdirSync(backups);

  const watcher = watch(backups, () => child.kill("SIGKILL"));
  const child = start();
  await once(child, "close");
  watcher.close();
  // On a busy machine the copy can be whole before the kill lands.
  for (const name of readdirSync(backups)) {
    if (name.endsWith(".sqlite"))
      renameSync(join(backups, name), join(backups, `${name}.${child.pid}.partial`));
  }
  expect(readdirSync(backups)).toContainEqual(expect.stringMatching(/\.partial$/));

  expect(await once(start(), "close")).toEqual([0, null]);
  expect(readdirSync(backups)).toEqual([expect.stringMatching(/\.sqlite$/)]);
});
