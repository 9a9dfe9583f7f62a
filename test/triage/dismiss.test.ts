import { expect, test } from "vitest";
import { cliJson, runCli } from "../support/cli.ts";
import { scratchFolder } from "../support/scratch.ts";
import { conversation, OWNER, seedHome } from "../support/store.ts";
import { DAY, HOUR, recordsAt } from "./support.ts";

const { idAgo, mention } = recordsAt(Date.now());

test("dismiss takes the old items of one kind, and restore undoes it", async () => {
  const home = await seedHome(scratchFolder(), [
    mention(90 * DAY, "an old mention"),
    ...conversation("2001", [[idAgo(90 * DAY), "2001", "an old message"]]),
    ...conversation("2002", [[idAgo(HOUR), "2002", "a new message"]]),
  ]);
  const inbox = (...args) => cliJson(home, ["inbox", ...args, "--account", OWNER.handle]);
  const listed = async (...args) => (await inbox(...args)).items.map(({ text }) => text).sort();

  const { batch } = await inbox("dismiss", "--before", "30d", "--kind", "dms");
  expect(await listed()).toEqual([`@${OWNER.handle} an old mention`, "a new message"]);
  expect(await listed("--dismissed")).toEqual(["an old message"]);
  expect(await inbox("restore", "--batch", String(batch))).toMatchObject({ restored: 1 });
  expect(await listed()).toHaveLength(3);
});

test.each(["dismiss", "restore"])(
  "the help of %s has only the flags that it takes",
  async (name) => {
    const { stdout } = await runCli(scratchFolder(), ["inbox", name, "--help"]);
    expect(stdout).toMatch(/--kind <kind>.*--account <.*--json/s);
    expect(stdout).not.toMatch(/--score|--limit/);
  },
);
