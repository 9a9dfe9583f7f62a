import { createWriteStream, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { ZipFile } from "yazl";
import type { Dataset } from "../generate.ts";
import { race, run } from "../measure.ts";
import { compare, heading, row, sizeName, type Target } from "../report.ts";
import { homeOf, importCommand, type Setting } from "../setting.ts";

const BARE_IMPORT = fileURLToPath(new URL("../bare-import.ts", import.meta.url));
export const PRINT_PEAK_KIB =
  "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const MAX_PEAK_MB = 300;
const LARGEST_FOR_PEER = 10_000;

export async function benchImport({ datasets, peer, rounds }: Setting): Promise<void> {
  heading("Import");
  for (const dataset of datasets) {
    if (peer && dataset.tweets <= LARGEST_FOR_PEER) await againstPeer(peer, dataset, rounds);
  }

  // All sizes share one race, since each is also the baseline of the next.
  const peaksMb = new Map<Dataset, number>();
  const contenders = datasets.flatMap((dataset) => [
    [`bare ${dataset.tweets}`, () => importBare(dataset)],
    [
      `ours ${dataset.tweets}`,
      async () =>
        peaksMb.set(dataset, Math.max(await importForPeak(dataset), peaksMb.get(dataset) ?? 0)),
    ],
  ]);
  const bareHomes = datasets.map((dataset) => homeOf(dataset, "bare"));
  const medianOf = await race(Object.fromEntries(contenders), {
    rounds,
    before: () => empty(...bareHomes, ...datasets.map((dataset) => homeOf(dataset))),
  });
  for (const home of bareHomes) rmSync(home, { recursive: true });

  datasets.forEach((dataset, at) => {
    const { tweets } = dataset;
    const work = `Import ${sizeName(tweets)}`;
    const against = (baseline: string, contender: string, target?: Target): void =>
      compare({
        work,
        ms: medianOf(`ours ${tweets}`),
        baseline,
        baselineMs: medianOf(contender),
        target,
      });
    // Below that, much of either time is Node starting.
    const target = tweets > LARGEST_FOR_PEER ? { atMost: 3 } : undefined;
    against("bare parse and insert", `bare ${tweets}`, target);
    const smaller = datasets[at - 1]?.tweets;
    if (smaller)
      against(sizeName(smaller), `ours ${smaller}`, { atMost: (1.2 * tweets) / smaller });
    reportPeak(work, peaksMb.get(dataset));
  });
}

function importBare(dataset: Dataset): Promise<unknown> {
  const database = join(homeOf(dataset, "bare"), "sqlite");
  return run([process.execPath, BARE_IMPORT, dataset.folder, database]);
}

/** Imports the dataset, and gives the most memory that this took, in MB. */
async function importForPeak(dataset: Dataset): Promise<number> {
  const command = [process.execPath, PRINT_PEAK_KIB, ...importCommand(dataset.folder)];
  const { stdout, stderr } = await run(command, { BIRDCLAW_HOME: homeOf(dataset) });
  requireWhole(stdout, dataset);
  return peakMbIn(stderr);
}

/** Reads what `PRINT_PEAK_KIB` printed. */
export function peakMbIn(stderr: string): number {
  const peakKib = Number(stderr.trim().split("\n").at(-1));
  return Math.round((peakKib * 1024) / 1e6);
}

export function reportPeak(work: string, peakMb = Number.NaN): void {
  row(
    [`${work}, peak memory`, `${peakMb} MB`, "", "", `< ${MAX_PEAK_MB} MB`],
    peakMb < MAX_PEAK_MB,
  );
}

/** From a zip, since birdclaw reads nothing else. */
async function againstPeer(peer: string, dataset: Dataset, rounds: number): Promise<void> {
  const scratch = homeOf(dataset, "from-zip");
  const zipPath = homeOf(dataset, "export.zip");
  const zip = new ZipFile();
  for (const name of readdirSync(dataset.folder)) {
    zip.addFile(join(dataset.folder, name), `data/${name}`);
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(zipPath));

  const importWith = (command: string[]) => async (): Promise<void> =>
    requireWhole((await run(command, { BIRDCLAW_HOME: scratch })).stdout, dataset);
  const medianOf = await race(
    {
      peer: importWith([peer, "--json", "import", "archive", zipPath]),
      ours: importWith([process.execPath, ...importCommand(zipPath)]),
    },
    { rounds, before: () => empty(scratch) },
  );
  compare({
    work: `Import ${sizeName(dataset.tweets)} from a zip`,
    ms: medianOf("ours"),
    baseline: "birdclaw",
    baselineMs: medianOf("peer"),
    target: { fasterBy: 30 },
  });
}

function requireWhole(report: string, { tweets }: Dataset): void {
  const { counts } = JSON.parse(report);
  if (counts.tweets !== tweets || counts.likes !== tweets / 2) {
    throw new Error(`The import is not whole: ${JSON.stringify(counts)}`);
  }
}

function empty(...folders: string[]): void {
  for (const folder of folders) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
  }
}
