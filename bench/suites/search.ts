import { setTimeout as sleep } from "node:timers/promises";
import type { Dataset } from "../generate.ts";
import { type McpServer, serve } from "../http.ts";
import { BIN, race } from "../measure.ts";
import { peerHome } from "../peer.ts";
import { wordOfRank } from "../random.ts";
import { compare, heading, sizeName } from "../report.ts";
import { importedHome, type Setting } from "../setting.ts";

/** birdclaw refuses all of these on a large archive. */
export const BROAD = {
  "latest page": {},
  "one-day window": { since: "2019-06-01", until: "2019-06-02" },
  "commonest word": { query: wordOfRank(1) },
  "rank-100 word": { query: wordOfRank(100) },
};

const words = (...ranks: number[]): string => ranks.map(wordOfRank).join(" ");

const DESCRIBED = {
  "about, four words": { about: words(40, 700, 3000, 20_000) },
  "about, a question with a typo": {
    about: `${words(1, 2, 5, 9, 60, 300, 2500)} ${words(9000).replace(/.n$/, "n")}`,
  },
  "about, common words only": { about: words(1, 3, 7) },
};

/** Under birdclaw's limit of 1,000 matches at a million posts, so that it answers too. */
export const NARROW = {
  "rare word": { query: wordOfRank(5000) },
  "two words": { query: `${wordOfRank(100)} ${wordOfRank(150)}` },
  "liked, one word": { query: wordOfRank(2000), likedOnly: true },
};

/** birdclaw allows a burst of 20 requests and then one a second, so the rounds come in bursts. */
const ROUNDS_PER_BURST = 6;
const PEER_REFILL_MS = 1000 * ROUNDS_PER_BURST * Object.keys(NARROW).length;

export async function benchSearch({ datasets, peer }: Setting): Promise<void> {
  heading("MCP search");
  const served: { dataset: Dataset; size: string; server: McpServer }[] = [];
  try {
    for (const dataset of datasets.slice(-2)) {
      const server = await serve([process.execPath, BIN], await importedHome(dataset));
      served.push({ dataset, size: sizeName(dataset.tweets), server });
    }

    const contenders: Record<string, () => unknown> = {};
    for (const { size, server } of served) {
      contenders[size] = server.listTools;
      for (const [name, args] of Object.entries(BROAD)) {
        contenders[`${name}, ${size}`] = () => server.search(args);
      }
    }
    const medianOf = await race(contenders, { rounds: 300, warmUp: 100 });

    for (const name of Object.keys(BROAD)) {
      served.forEach(({ size }, at) => {
        const work = `${name}, ${size}`;
        const against = (baseline: string, contender: string, atMost: number): void =>
          compare({
            work,
            ms: medianOf(work),
            baseline,
            baselineMs: medianOf(contender),
            target: { atMost },
          });
        against("`tools/list`", size, 4);
        const smaller = served[at - 1]?.size;
        if (smaller) against(smaller, `${name}, ${smaller}`, 2);
      });
    }
    for (const { dataset, server } of served) await benchAbout(dataset, server);
    for (const { dataset, server } of served) if (peer) await againstPeer(peer, dataset, server);
  } finally {
    await Promise.all(served.map(({ server }) => server.stop()));
  }
}

export async function benchAbout(
  { tweets }: Dataset,
  server: McpServer,
  atMost = 25,
): Promise<void> {
  const searches = Object.entries(DESCRIBED).map(([name, args]) => [
    name,
    () => server.search(args),
  ]);
  const medianOf = await race(
    { list: server.listTools, ...Object.fromEntries(searches) },
    { rounds: 30, warmUp: 10 },
  );
  for (const name of Object.keys(DESCRIBED)) {
    compare({
      work: `${name}, ${sizeName(tweets)}`,
      ms: medianOf(name),
      baseline: "`tools/list`",
      baselineMs: medianOf("list"),
      target: tweets <= 100_000 ? { atMost } : undefined,
    });
  }
}

async function againstPeer(peer: string, dataset: Dataset, ours: McpServer): Promise<void> {
  const theirs = await serve([peer], await peerHome(peer, dataset));
  try {
    const contenders = Object.entries(NARROW).flatMap(([name, args]) => [
      [`peer ${name}`, () => theirs.search(args)],
      [name, () => ours.search(args)],
    ]);
    const medianOf = await race(Object.fromEntries(contenders), {
      rounds: 3 * ROUNDS_PER_BURST,
      warmUp: ROUNDS_PER_BURST,
      before: (round) => round >= 0 && round % ROUNDS_PER_BURST === 0 && sleep(PEER_REFILL_MS),
    });
    for (const name of Object.keys(NARROW)) {
      compare({
        work: `${name}, ${sizeName(dataset.tweets)}`,
        ms: medianOf(name),
        baseline: "birdclaw",
        baselineMs: medianOf(`peer ${name}`),
        target: { fasterBy: 4 },
      });
    }
  } finally {
    await theirs.stop();
  }
}
