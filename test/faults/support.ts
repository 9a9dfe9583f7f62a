import { cpSync } from "node:fs";
import { join } from "node:path";
import { dumpDatabase, runSql } from "../support/dump.ts";
import { chat, exportFiles, folderOf, like, message, post } from "../support/exports.ts";
import { scratchFolder } from "../support/scratch.ts";
import { conversation, idAt, OWNER, seedHome, tweet } from "../support/store.ts";

/** A home with something to lose. */
export function earlierHome() {
  return seedHome(scratchFolder(), [
    tweet(idAt("2020-01-01"), "stored earlier"),
    ...conversation("7", [[idAt("2020-01-02"), "7", "stored earlier"]]),
  ]);
}

export function copyOf(home) {
  const copy = scratchFolder();
  cpSync(home, copy, { recursive: true });
  return copy;
}

export const contentsOf = (home) => dumpDatabase(join(home, "birdgate.sqlite"));

/** An export that takes long enough for a fault to land in each of its stages. */
export function largeExport(count = 6000) {
  const many = (day, make) => Array.from({ length: count }, (_, n) => make(idAt(day, n), n));
  const words = (n) => `word${n % 97} word${n % 89} word${n}`;
  return folderOf(
    exportFiles({
      tweets: many("2021-01-01", (id, n) => post(id, words(n))),
      like: many("2022-01-01", (id, n) => like(id, words(n))),
      "direct-messages": [
        chat(
          `7-${OWNER.userId}`,
          many("2023-01-01", (id, n) => message(id, "7", words(n))).slice(0, count / 10),
        ),
      ],
    }),
  );
}

/** The pinned database of format 1, with enough posts added for a fault to land in its migration. */
export function largeFormat1Home() {
  const home = copyOf(join(import.meta.dirname, "../formats/1"));
  runSql(
    join(home, "birdgate.sqlite"),
    `WITH RECURSIVE n (id) AS (VALUES (1000) UNION ALL SELECT id + 1 FROM n WHERE id < 12000)
     INSERT INTO tweets (id, is_deleted, is_repost, fidelity, observed_at, text)
     SELECT id, 0, 0, 2, 1, 'word' || (id % 97) || ' word' || id FROM n;
     INSERT INTO holdings SELECT id, 1, 'likes', 1, 0 FROM tweets WHERE id BETWEEN 1000 AND 12000`,
  );
  return home;
}
