import type { Dataset } from "../generate.ts";
import { serve } from "../http.ts";
import { BIN, median, race, timed } from "../measure.ts";
import { wordOfRank } from "../random.ts";
import { compare, duration, heading, row, sizeName } from "../report.ts";
import { importedHome, type Setting } from "../setting.ts";

/** The 2 s deadline, and the time that it takes to say so. */
const MAX_WAIT_MS = 2200;

function worstCalls({ deepId, threadId }: Dataset): Record<string, [tool: string, args: object]> {
  const common = Array.from({ length: 32 }, (_, at) => wordOfRank(at + 1));
  const prefixes = common.map((word) => `${word}*`);
  const search = (query: string, more = {}): [string, object] => [
    "search_tweets",
    { query, resource: "all", limit: 100, ...more },
  ];
  return {
    "32 common words": search(common.join(" ")),
    "a phrase of common words": search(`"${common.slice(0, 8).join(" ")}"`),
    "32 short prefixes, any": search(prefixes.join(" OR ")),
    "32 negations": search(common.map((word) => `-${word}`).join(" ")),
    "a filter that nothing passes": search("min_faves:999999"),
    "a deep cursor": search(wordOfRank(1), { untilId: deepId }),
    "relevance, commonest word": search(wordOfRank(1), { sort: "relevance" }),
    "relevance, 32 short prefixes": search(prefixes.join(" OR "), { sort: "relevance" }),
    "the middle of a huge thread": ["get_tweet_thread", { tweetId: threadId }],
  };
}

export async function benchWorst({ datasets }: Setting): Promise<void> {
  const dataset = datasets.at(-1);
  if (!dataset) return;
  heading(`The worst queries allowed, at ${sizeName(dataset.tweets)}`);
  const server = await serve([process.execPath, BIN], await importedHome(dataset));
  try {
    const bystander = (): Promise<void> => server.search({ query: wordOfRank(100) });
    const usual: number[] = [];
    const meanwhile: number[] = [];

    for (const [work, [tool, args]] of Object.entries(worstCalls(dataset))) {
      usual.push((await race({ bystander }, { rounds: 100, warmUp: 100 }))("bystander"));
      let answer: string | undefined;
      const waited = timed(async () => {
        answer = await server.call(tool, args);
      });
      const whileRunning = async (): Promise<void> => {
        while (answer === undefined) meanwhile.push(await timed(bystander));
      };
      const [ms] = await Promise.all([waited, whileRunning()]);
      const outcome = outcomeOf(answer ?? "");
      row([work, duration(ms), outcome, "", "2 s"], ms < MAX_WAIT_MS && outcome !== "refused");
    }
    compare({
      work: "another search meanwhile",
      ms: median(meanwhile),
      baseline: "alone",
      baselineMs: median(usual),
      target: { atMost: 3 },
    });
  } finally {
    await server.stop();
  }
}

function outcomeOf(answer: string): string {
  if (answer.includes('"items":[')) return "answered";
  return /stopped/i.test(answer) ? "stopped, with advice" : "refused";
}
