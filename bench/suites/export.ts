import { rmSync } from "node:fs";
import { FORMATS, type Format } from "../../origin/export/export.ts";
import type { Dataset } from "../generate.ts";
import { BIN, race, run } from "../measure.ts";
import { compare, duration, heading, row, sizeName } from "../report.ts";
import { homeOf, importedHome, type Setting } from "../setting.ts";
import { PRINT_PEAK_KIB, peakMbIn, reportPeak } from "./import.ts";

export async function benchExport({ datasets, rounds }: Setting): Promise<void> {
  heading("Export");
  for (const dataset of datasets) await importedHome(dataset);
  const removeFolders = (): void => {
    for (const dataset of datasets) rmSync(folderOf(dataset), { recursive: true, force: true });
  };

  for (const format of FORMATS) {
    const peaksMb = new Map<Dataset, number>();
    const contenders = datasets.map((dataset) => [
      sizeName(dataset.tweets),
      async () =>
        peaksMb.set(
          dataset,
          Math.max(await exportForPeak(dataset, format), peaksMb.get(dataset) ?? 0),
        ),
    ]);
    const medianOf = await race(Object.fromEntries(contenders), {
      rounds,
      before: removeFolders,
    });

    datasets.forEach((dataset, at) => {
      const size = sizeName(dataset.tweets);
      const work = `Export ${size} as ${format}`;
      const smaller = datasets[at - 1]?.tweets;
      if (smaller) {
        compare({
          work,
          ms: medianOf(size),
          baseline: sizeName(smaller),
          baselineMs: medianOf(sizeName(smaller)),
          target: { atMost: (1.2 * dataset.tweets) / smaller },
        });
      } else row([work, duration(medianOf(size)), "", "", ""], undefined);
      reportPeak(work, peaksMb.get(dataset));
    });
  }
  removeFolders();
}

function folderOf(dataset: Dataset): string {
  return homeOf(dataset, "exported");
}

/** Exports the dataset's home, and gives the most memory that this took, in MB. */
async function exportForPeak(dataset: Dataset, format: Format): Promise<number> {
  const args = ["export", folderOf(dataset), "--format", format, "--json"];
  const { stdout, stderr } = await run([process.execPath, PRINT_PEAK_KIB, BIN, ...args], {
    BIRDCLAW_HOME: homeOf(dataset),
  });
  const { counts } = JSON.parse(stdout);
  if (counts.posts < dataset.tweets) throw new Error(`The export is not whole: ${stdout}`);
  return peakMbIn(stderr);
}
