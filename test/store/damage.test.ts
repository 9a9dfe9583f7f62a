import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { dumpDatabase, garblePage, ownTable, runSql } from "../support/dump.ts";
import { exportFiles, folderOf, post } from "../support/exports.ts";
import { scratchFolder } from "../support/scratch.ts";
import { conversation, idAt, seedHome, tweet } from "../support/store.ts";

const fileIn = (home) => join(home, "birdgate.sqlite");

const healthyHome = () =>
  seedHome(scratchFolder(), [
    tweet(1, "first words"),
    tweet(2, "second words"),
    ...conversation("7", [[1, "7", "private words"]]),
  ]);

function tamper(home, sql) {
  runSql(fileIn(home), sql);
  return home;
}

function garble(home, table) {
  garblePage(fileIn(home), ownTable(`own_${table}`));
  return home;
}

describe("db check fails on a damaged index, and db reindex mends it", () => {
  async function expectMended(damage) {
    const home = await healthyHome();
    const before = dumpDatabase(fileIn(home));
    damage(home);

    const checked = await runCli(home, ["db", "check"]);
    expect(checked).toMatchObject({ code: 1, stdout: expect.stringContaining("db reindex") });

    expect(await cliJson(home, ["db", "reindex"])).toEqual({ ok: true, tweets: 2, messages: 1 });
    expect(await cliJson(home, ["db", "check"])).toEqual({ ok: true, problems: [] });
    expect(await cliJson(home, ["search", "tweets", "words"])).toHaveLength(2);
    return [dumpDatabase(fileIn(home)), before];
  }

  test.each([
    ["a post left out", "DELETE FROM own_tweet_index WHERE rowid = 1"],
    ["stale tokens", "INSERT INTO own_tweet_index (rowid, tokens) VALUES (1, 'stale')"],
    ["words out of order", "UPDATE own_tweets SET text = 'words first' WHERE id = 1"],
    ["a message left out", "DELETE FROM own_dm_index WHERE rowid = 1"],
    ["a wrong count", "UPDATE own_tallies SET count = 9"],
    ["garbled segments", "UPDATE own_tweet_index_data SET block = zeroblob(9) WHERE id > 10"],
    [
      "a lost structure record",
      "UPDATE own_tweet_index_data SET block = x'ffffffffff' WHERE id = 10",
    ],
    ["lost settings", "DELETE FROM own_tweet_index_config"],
    [
      "pages lost by a reindex that was killed",
      `CREATE TABLE lost (a); PRAGMA writable_schema = ON;
       DELETE FROM sqlite_schema WHERE name = 'lost'`,
    ],
  ])("%s", (_, sql) => expectMended((home) => tamper(home, sql)));

  test.each(["tweet_index_data", "tweet_index_config", "dm_index_idx", "tallies"])(
    "a broken page of %s",
    async (table) => {
      const [after, before] = await expectMended((home) => garble(home, table));
      expect(after).toEqual(before);
    },
  );
});

test("db check tells damaged posts from a damaged index, and db reindex leaves them", async () => {
  const home = garble(garble(await healthyHome(), "tweets"), "tweet_index_data");
  const before = readFileSync(fileIn(home));

  expect(await runCli(home, ["db", "check"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Restore a backup"),
  });
  expect((await runCli(home, ["search", "tweets"])).stderr).toMatch(/is corrupt/);
  expect((await runCli(home, ["db", "reindex"])).stderr).toMatch(/is corrupt/);
  expect(readFileSync(fileIn(home)).equals(before)).toBe(true);
});

describe("a database that we must not touch is refused by name", () => {
  const overwritten = async (change) => {
    const home = await healthyHome();
    writeFileSync(fileIn(home), change(readFileSync(fileIn(home))));
    return home;
  };

  /** As a program leaves it that is killed: with its last commit still in the log. */
  const crashed = (home, sql) => {
    const [database, copy] = [new Sqlite(fileIn(home)), scratchFolder()];
    database.exec(`PRAGMA journal_mode = WAL; ${sql}`);
    cpSync(home, copy, { recursive: true });
    database.close();
    return copy;
  };
  const tweets = [post(idAt("2024-01-01"), "new")];
  const IMPORT = ["import", "archive", folderOf(exportFiles({ tweets }))];
  const COMMANDS = [
    IMPORT,
    ...["init --demo", "db migrate", "db reindex", "search tweets"].map((line) => line.split(" ")),
  ];

  test.each([
    ["database_corrupt", () => overwritten(() => "not a database, only a note to self".repeat(9))],
    ["database_corrupt", () => overwritten((bytes) => bytes.subarray(0, 9000))],
    ["database_newer", async () => tamper(await healthyHome(), "PRAGMA user_version = 99")],
    ["database_foreign", () => tamper(scratchFolder(), "CREATE TABLE recipes (name)")],
    ["database_newer", async () => crashed(await healthyHome(), "PRAGMA user_version = 99")],
    ["database_foreign", () => crashed(scratchFolder(), "CREATE TABLE recipes (name)")],
  ])("%s", async (code, prepare) => {
    const home = await prepare();
    const before = readFileSync(fileIn(home));
    for (const command of COMMANDS) {
      const { stdout } = await runCli(home, [...command, "--json"]);
      expect(JSON.parse(stdout)).toEqual({
        ok: false,
        code,
        error: expect.stringContaining(fileIn(home)),
      });
    }
    expect(readFileSync(fileIn(home)).equals(before)).toBe(true);
  });

  test("and so is the log that stays behind when it is moved away", async () => {
    const home = crashed(scratchFolder(), "CREATE TABLE recipes (name)");
    const log = `${fileIn(home)}-wal`;
    const before = readFileSync(log);
    rmSync(fileIn(home));
    for (const command of [IMPORT, ["init"]]) {
      expect(JSON.parse((await runCli(home, [...command, "--json"])).stdout)).toMatchObject({
        code: "database_stray_log",
        error: expect.stringContaining(log),
      });
    }
    expect(readFileSync(log).equals(before)).toBe(true);

    rmSync(log);
    await cliJson(home, IMPORT);
    expect(await cliJson(home, ["db", "check"])).toMatchObject({ ok: true });
  });
});

test("reading never creates a database", async () => {
  const home = scratchFolder();
  expect((await runCli(home, ["db", "stats"])).stderr).toMatch(/no database.*import archive/);
  expect(readdirSync(home)).toEqual([]);
});

test("a backup is whole and private, and never overwrites", async () => {
  const home = await healthyHome();
  const copy = join(home, "it's a copy.sqlite");
  await cliJson(home, ["db", "backup", copy]);

  expect(dumpDatabase(copy)).toEqual(dumpDatabase(fileIn(home)));
  for (const name of readdirSync(home)) expect(statSync(join(home, name)).mode & 0o777).toBe(0o600);
  expect((await runCli(home, ["db", "backup", copy])).stderr).toMatch(/never overwrites/);
});

test("a path that the system refuses is named, with the fix", async () => {
  const home = await healthyHome();
  const file = fileIn(home);
  const inTheWay = /^birdgate: Cannot use .+: a file stands where a folder is needed\..+\n$/;

  expect((await runCli(home, ["db", "backup", join(file, "copy")])).stderr).toMatch(inTheWay);
  expect((await runCli(home, ["db", "backup", join(file, "in/copy")])).stderr).toMatch(inTheWay);
  expect((await runCli(file, ["init"])).stderr).toMatch(inTheWay);
  expect((await runCli(home, ["db", "backup", join(home, "x".repeat(300))])).stderr).toMatch(
    /the name is too long/,
  );
});
