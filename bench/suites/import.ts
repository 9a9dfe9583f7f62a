import { createWriteStream, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { ZipFile } from "yazl";
import type { Dataset } from "../generate.ts";
import { race, run } from "../measure.ts";
import { compare, heading, row, sizeName } from "../report.ts";
import { homeOf, importCommand, type Setting } from "../setting.ts";

const BARE_IMPORT = fileURLToPath(new URL("../bare-import.ts", import.meta.url));
const PRINT_PEAK_KIB =
  "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const MAX_PEAK_MB = 300;
const LARGEST_FOR_PEER = 10_000;

export async function benchImport({ datasets, peer }: Setting): Promise<void> {
  heading("Import");
  let smaller: { tweets: number; ms: number } | undefined;
  for (const dataset of datasets) {
    const { tweets } = dataset;
    const work = `Import ${sizeName(tweets)}`;
    if (peer && tweets <= LARGEST_FOR_PEER) await againstPeer(peer, dataset, work);

    const { ms, bareMs, peakMb } = await againstBare(dataset);
    // Below that, most of either time is Node starting.
    const target = tweets > LARGEST_FOR_PEER ? { atMost: 3 } : undefined;
    compare({ work, ms, baseline: "bare parse and insert", baselineMs: bareMs, target });
    if (smaller) {
      const baseline = sizeName(smaller.tweets);
      const atMost = (1.2 * tweets) / smaller.tweets;
      compare({ work, ms, baseline, baselineMs: smaller.ms, target: { atMost } });
    }
    row(
      [`${work}, peak memory`, `${peakMb} MB`, "", "", `< ${MAX_PEAK_MB} MB`],
      peakMb < MAX_PEAK_MB,
    );
    smaller = { tweets, ms };
  }
}

async function againstBare(dataset: Dataset): Promise<Record<"ms" | "bareMs" | "peakMb", number>> {
  const [home, bareHome] = [homeOf(dataset), homeOf(dataset, "bare")];
  let peakMb = 0;
  const medianOf = await race(
    {
      bare: () => run([process.execPath, BARE_IMPORT, dataset.folder, join(bareHome, "sqlite")]),
      async ours() {
        const command = [process.execPath, PRINT_PEAK_KIB, ...importCommand(dataset.folder)];
        const { stdout, stderr } = await run(command, { BIRDCLAW_HOME: home });
        requireWhole(stdout, dataset);
        const peakKib = Number(stderr.trim().split("\n").at(-1));
        peakMb = Math.max(peakMb, Math.round((peakKib * 1024) / 1e6));
      },
    },
    { rounds: dataset.tweets < 1e6 ? 3 : 1, before: () => empty(home, bareHome) },
  );
  rmSync(bareHome, { recursive: true });
  return { ms: medianOf("ours"), bareMs: medianOf("bare"), peakMb };
}

/** From a zip, since birdclaw reads nothing else. */
async function againstPeer(peer: string, dataset: Dataset, work: string): Promise<void> {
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
    { rounds: 3, before: () => empty(scratch) },
  );
  compare({
    work: `${work} from a zip`,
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
