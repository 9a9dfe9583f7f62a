import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { BirdclawCliError, buildInboxArgs, buildSearchArgs } from "../../plugin/index.ts";
import { BIN } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";
import { isolateEnvironment, scriptedRuntime, standInRuntime } from "./stand-ins.ts";

isolateEnvironment();

describe("arguments", () => {
  test("a query comes last, after --", () => {
    expect(
      buildSearchArgs({ query: " --help\0me ", resource: "authored", liked: true, limit: 5.9 }),
    ).toEqual([
      ..."search tweets --resource authored --liked --limit 5 --json --".split(" "),
      "--help me",
    ]);
  });

  test("defaults and limits", () => {
    expect(buildSearchArgs().join(" ")).toBe("search tweets --resource home --limit 20 --json");
    expect(buildInboxArgs({ limit: 101 }).join(" ")).toBe("inbox --kind mixed --limit 100 --json");
  });

  test("a word outside an enumeration never reaches the CLI", async () => {
    const { service, exec } = scriptedRuntime();
    await expect(service.sync("--all")).rejects.toThrow("collection must be one of");
    await expect(service.digest("--include-dms")).rejects.toThrow("period must be one of");
    await expect(service.inbox({ kind: "x" })).rejects.toThrow("kind must be one of");
    await expect(service.searchTweets({ resource: "x" })).rejects.toThrow(
      "resource must be one of",
    );
    expect(exec).not.toHaveBeenCalled();
  });

  test("reads get 30 s, and sync and digest 120 s", async () => {
    const { service, exec } = scriptedRuntime({ answers: { db: {}, sync: {}, digest: "Quiet." } });
    await service.status();
    await Promise.all([
      service.searchTweets(),
      service.inbox(),
      service.sync("likes"),
      service.digest(),
    ]);
    expect(
      Object.fromEntries(
        exec.mock.calls.map(([, args, { timeoutMs }]) => [args[0], timeoutMs / 1000]),
      ),
    ).toEqual({ "--version": 30, db: 30, search: 30, inbox: 30, sync: 120, digest: 120 });
  });
});

describe("the CLI's environment", () => {
  async function environmentWith(settings) {
    const { service, exec } = scriptedRuntime({ settings });
    await service.isAvailable();
    return exec.mock.calls[0][2].env;
  }

  test("holds none of the agent's keys", async () => {
    vi.stubEnv("OPENAI_API_KEY", "from-the-environment");
    const { PATH, HOME } = process.env;
    expect(await environmentWith({ OPENAI_API_KEY: "from-the-agent" })).toEqual({
      PATH,
      HOME,
      BIRDGATE_NO_MIGRATE: "1",
      BIRDGATE_PRIMARY_ACCOUNT: "1",
    });
  });

  test("gets the dedicated key and the home folder, from the agent before the environment", async () => {
    vi.stubEnv("BIRDCLAW_OPENAI_API_KEY", "dedicated");
    vi.stubEnv("BIRDCLAW_HOME", "/elsewhere");
    expect(await environmentWith({ BIRDCLAW_HOME: "~/x" })).toMatchObject({
      OPENAI_API_KEY: "dedicated",
      BIRDCLAW_HOME: join(homedir(), "x"),
    });
  });

  test("has no folder in which node is really Bun", async () => {
    vi.stubEnv("PATH", ["/tmp/bun-node-1a2b3c", "/usr/bin"].join(delimiter));
    expect((await environmentWith({})).PATH).toBe("/usr/bin");
  });
});

test("the binary is BIRDCLAW_BIN, else our CLI once its database exists, else birdclaw", async () => {
  const home = scratchFolder();
  const { service, exec } = scriptedRuntime({
    settings: { BIRDCLAW_BIN: "", BIRDCLAW_HOME: home },
  });
  await service.isAvailable();
  writeFileSync(join(home, "birdgate.sqlite"), "");
  await service.isAvailable();
  vi.stubEnv("BIRDCLAW_BIN", "/opt/chosen");
  await service.isAvailable();
  expect(exec.mock.calls.map(([bin, args]) => [bin, ...args])).toEqual([
    ["birdclaw", "--version"],
    [process.execPath, BIN, "--version"],
    ["/opt/chosen", "--version"],
  ]);
});

test("a local model's posts are not sent to OpenAI for want of its address", async () => {
  const digestWith = (BIRDCLAW_OPENAI_API_KEY, OPENAI_BASE_URL = "http://127.0.0.1:11434/v1") => {
    const settings = { BIRDCLAW_OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_API_KEY: "sk-proxy" };
    return scriptedRuntime({ settings, answers: { digest: "Calm." } }).service.digest();
  };
  for (const key of ["local", "sk-proxy"]) {
    await expect(digestWith(key)).rejects.toThrow("Set BIRDCLAW_OPENAI_BASE_URL");
    expect((await digestWith(key, "https://api.openai.com/v1")).text).toBe("Calm.");
  }
  for (const key of ["sk-invented", ""]) expect((await digestWith(key)).text).toBe("Calm.");
});

test("an older database is left to the owner, and read again once they have migrated it", async () => {
  const folder = scratchFolder();
  const [bin, migrated] = [join(folder, "cli"), join(folder, "migrated")];
  const error = "The database is older than this birdgate. Run `birdgate db migrate`.";
  const script = `#!/bin/sh
    [ "$1" = --version ] || [ -e ${migrated} ] || [ "$BIRDGATE_NO_MIGRATE" != 1 ] && echo [] && exit
    echo 'birdgate: ${error}' >&2
    echo '${JSON.stringify({ ok: false, code: "database_older", error })}'
    exit 1`;
  writeFileSync(bin, script, { mode: 0o755 });
  const { service } = standInRuntime({ settings: { BIRDCLAW_BIN: bin } });

  const message = `${error} In the agent's project, put \`npx\` before that command.`;
  await expect(service.searchTweets()).rejects.toMatchObject({ kind: "failed", message });
  expect(await service.status()).toMatchObject({ installed: true, message });
  writeFileSync(migrated, "");
  expect(await service.searchTweets()).toEqual([]);
  expect(await service.status()).toMatchObject({ message: null });
});

describe("the probe", () => {
  test.for([
    ["a success", "1.0.0", true],
    ["a failure", new BirdclawCliError("not-installed", "gone"), false],
  ])("keeps %s for 30 s, and callers share it", async ([, answer, available]) => {
    let time = 0;
    const { service, exec } = scriptedRuntime({
      answers: { "--version": answer },
      now: () => time,
    });
    expect(await Promise.all([service.isAvailable(), service.isAvailable()])).toEqual([
      available,
      available,
    ]);
    time = 29_999;
    await service.isAvailable();
    expect(exec).toHaveBeenCalledTimes(1);
    time = 30_000;
    await service.isAvailable();
    expect(exec).toHaveBeenCalledTimes(2);
  });

  test("does not call a broken CLI missing", async () => {
    const broken = new BirdclawCliError("failed", "The CLI exited with code 1: needs Node 26");
    const { service } = scriptedRuntime({ answers: { "--version": broken } });
    expect(await service.status()).toMatchObject({ installed: false, message: broken.message });
  });
});

describe("answers", () => {
  test("a CLI that runs but cannot count is installed, with the reason", async () => {
    const { service } = scriptedRuntime({
      answers: { db: new BirdclawCliError("failed", "locked") },
    });
    expect(await service.status()).toEqual({
      installed: true,
      version: "1.2.3",
      home: null,
      counts: null,
      transport: null,
      message: "locked",
    });
  });

  test("malformed rows are skipped with a warning, and undated ones kept", async () => {
    const rows = [{ id: "1", text: "undated", createdAt: null }, { text: "no id" }, null];
    const { service, runtime } = scriptedRuntime({ answers: { search: rows } });
    expect(await service.searchTweets()).toMatchObject([{ id: "1", createdAt: null }]);
    expect(runtime.logger.warn).toHaveBeenCalledExactlyOnceWith(
      "[birdclaw] Malformed rows skipped: 2.",
    );
  });

  test.for([
    ["searchTweets", { search: "<html>" }],
    ["searchTweets", { search: { rows: [] } }],
    ["inbox", { inbox: [] }],
    ["digest", { digest: "  " }],
  ])("%s over %j is a typed error", async ([method, answers]) => {
    const { service } = scriptedRuntime({ answers });
    await expect(service[method]()).rejects.toMatchObject({
      name: "BirdclawCliError",
      kind: "bad-json",
    });
  });

  test.for([{ text: "Calm." }, { digest: { title: "x" }, markdown: "Calm." }, "Calm.\n"])(
    "a digest is read from %j",
    async (digest) => {
      const { service } = scriptedRuntime({ answers: { digest } });
      expect(await service.digest("week")).toEqual({ period: "week", text: "Calm." });
    },
  );

  test("a CLI without `thread` is explained", async () => {
    const thread = new BirdclawCliError("failed", "error: unknown command 'thread'");
    const { service } = scriptedRuntime({ answers: { thread } });
    await expect(service.thread("1")).rejects.toThrow("birdgate import birdclaw");
  });
});
