/** `db migrate`, on a database that the earlier build filled. */
import { rmSync } from "node:fs";
import { BIN, run, timed } from "../measure.ts";
import { compare, heading, sizeName } from "../report.ts";
import { homeOf, type Setting } from "../setting.ts";
import { PRINT_PEAK_KIB, peakMbIn, reportPeak } from "./import.ts";

export async function benchMigrate({ datasets, earlier }: Setting): Promise<void> {
  if (!earlier) return;
  heading("Migration");
  for (const dataset of datasets.slice(-2)) {
    const env = { BIRDCLAW_HOME: homeOf(dataset, "to-migrate") };
    const remove = (): void => rmSync(env.BIRDCLAW_HOME, { recursive: true, force: true });
    remove();
    const importMs = await timed(() =>
      run([process.execPath, earlier, "import", "archive", dataset.folder], env),
    );
    let peakMb = Number.NaN;
    const ms = await timed(async () => {
      const command = [process.execPath, PRINT_PEAK_KIB, BIN, "db", "migrate", "--json"];
      const { stdout, stderr } = await run(command, env);
      const { from, to } = JSON.parse(stdout);
      if (from === to) throw new Error("The earlier build has the same format as this one.");
      peakMb = peakMbIn(stderr);
    });
    remove();
    const work = `Migrate ${sizeName(dataset.tweets)}`;
    compare({ work, ms, baseline: "the earlier build's import", baselineMs: importMs });
    reportPeak(work, peakMb);
  }
}
