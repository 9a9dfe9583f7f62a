import { BIN, race, run } from "../measure.ts";
import { peerHome } from "../peer.ts";
import { wordOfRank } from "../random.ts";
import { compare, heading, sizeName } from "../report.ts";
import { importedHome, type Setting } from "../setting.ts";

export const COMMANDS = {
  "search tweets": ["search", "tweets", wordOfRank(100), "--json"],
  "db stats": ["db", "stats", "--json"],
  inbox: ["inbox", "--json"],
};

export async function benchCli({ datasets, peer }: Setting): Promise<void> {
  heading("The command line");
  for (const dataset of datasets.slice(-2)) {
    const env = { BIRDCLAW_HOME: await importedHome(dataset) };
    const size = sizeName(dataset.tweets);
    const commands = Object.entries(COMMANDS).map(([name, args]) => [
      name,
      () => run([process.execPath, BIN, ...args], env),
    ]);
    const medianOf = await race(
      { node: () => run([process.execPath, "-e", "0"]), ...Object.fromEntries(commands) },
      { rounds: 31, warmUp: 2 },
    );
    for (const name of Object.keys(COMMANDS)) {
      compare({
        work: `\`${name}\`, ${size}`,
        ms: medianOf(name),
        baseline: "`node -e 0`",
        baselineMs: medianOf("node"),
        target: { atMost: 2.5 },
      });
    }

    if (!peer) continue;
    const search = COMMANDS["search tweets"];
    const peerEnv = { BIRDCLAW_HOME: await peerHome(peer, dataset) };
    const versus = await race(
      {
        peer: () => run([peer, ...search], peerEnv),
        ours: () => run([process.execPath, BIN, ...search], env),
      },
      { rounds: 3, warmUp: 1 },
    );
    compare({
      work: `\`search tweets\`, ${size}`,
      ms: versus("ours"),
      baseline: "birdclaw",
      baselineMs: versus("peer"),
      target: { fasterBy: 1 },
    });
  }
}
