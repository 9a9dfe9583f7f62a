/** This build beside an earlier one. Each fills a database of its own, since formats can differ. */
import { rmSync } from "node:fs";
import type { Dataset } from "../generate.ts";
import { serve } from "../http.ts";
import { BIN, median, race, run } from "../measure.ts";
import { compare, heading, sizeName } from "../report.ts";
import { homeOf, type Setting } from "../setting.ts";
import { COMMANDS } from "./cli.ts";
import { BROAD, NARROW } from "./search.ts";

const PRINT_CPU_MS =
  "--import=data:text/javascript,process.on('exit',()=>{const{user,system}=process.cpuUsage();console.error((user+system)/1000)})";

const COMPARED_SIZE = 100_000;

interface Build {
  bin: string;
  home: string;
}

export async function benchEarlier({ datasets, earlier }: Setting): Promise<void> {
  if (!earlier) return;
  heading("Against the earlier build, at 100k");
  for (const dataset of datasets.filter(({ tweets }) => tweets === COMPARED_SIZE)) {
    const ours = { bin: BIN, home: homeOf(dataset, "this-build") };
    const theirs = { bin: earlier, home: homeOf(dataset, "earlier-build") };
    const empty = (): void => {
      for (const { home } of [ours, theirs]) rmSync(home, { recursive: true, force: true });
    };
    const size = sizeName(dataset.tweets);
    const importing = ["import", "archive", dataset.folder];
    await raceCommand(`Import ${size}`, importing, [ours, theirs], { rounds: 3, before: empty });
    for (const [name, args] of Object.entries(COMMANDS)) {
      await raceCommand(`\`${name}\`, ${size}`, args, [ours, theirs], { rounds: 15 });
    }
    await raceSearches(dataset, ours, theirs);
    empty();
  }
}

/** Reports CPU time too, which a busy machine disturbs less. */
async function raceCommand(
  work: string,
  args: string[],
  [ours, theirs]: [Build, Build],
  rounds: Parameters<typeof race>[1],
): Promise<void> {
  const cpuMs = { ours: [] as number[], theirs: [] as number[] };
  const runWith = async ({ bin, home }: Build, samples: number[]): Promise<void> => {
    const command = [process.execPath, PRINT_CPU_MS, bin, ...args];
    const { stderr } = await run(command, { BIRDCLAW_HOME: home });
    samples.push(Number(stderr.trim().split("\n").at(-1)));
  };
  const medianOf = await race(
    { ours: () => runWith(ours, cpuMs.ours), theirs: () => runWith(theirs, cpuMs.theirs) },
    rounds,
  );
  report(work, medianOf("ours"), medianOf("theirs"));
  report(`${work}, CPU time`, median(cpuMs.ours), median(cpuMs.theirs));
}

async function raceSearches(dataset: Dataset, ...builds: [Build, Build]): Promise<void> {
  const [ours, theirs] = await Promise.all(
    builds.map(({ bin, home }) => serve([process.execPath, bin], home)),
  );
  try {
    for (const [name, args] of Object.entries({ ...BROAD, ...NARROW })) {
      const medianOf = await race(
        { ours: () => ours?.search(args), theirs: () => theirs?.search(args) },
        { rounds: 150, warmUp: 50 },
      );
      report(`${name}, ${sizeName(dataset.tweets)}`, medianOf("ours"), medianOf("theirs"));
    }
  } finally {
    await Promise.all([ours?.stop(), theirs?.stop()]);
  }
}

function report(work: string, ms: number, baselineMs: number): void {
  compare({ work, ms, baseline: "earlier", baselineMs, target: { atMost: 1.1 } });
}
