import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { race, run } from "../measure.ts";
import { compare, heading } from "../report.ts";
import { importCommand } from "../setting.ts";
import { PRINT_PEAK_KIB, peakMbIn, reportPeak } from "./import.ts";

const PRINT_CPU_MS =
  "--import=data:text/javascript,process.on('exit',()=>{const{user,system}=process.cpuUsage();console.error('cpu',(user+system)/1000)})";
const SMALL_MB = 500;
const LARGE_MB = 2000;
const PICTURE_BYTES = 100_000;
const FIRST_ID = 1_700_000_000_000_000_000n;

export async function benchMedia(): Promise<void> {
  heading("Import with --media");
  const folder = mkdtempSync(join(tmpdir(), "birdgate-bench-"));
  const zipOf = (mb: number): string => join(folder, `${mb}.zip`);
  const output = join(folder, "output");
  const cpuMs = new Map<number, number>();
  let peakMb = 0;

  const importOf = (mb: number) => async (): Promise<void> => {
    const command = [
      process.execPath,
      PRINT_CPU_MS,
      PRINT_PEAK_KIB,
      ...importCommand(zipOf(mb)),
      "--media",
    ];
    const { stdout, stderr } = await run(command, { BIRDCLAW_HOME: join(output, String(mb)) });
    if (JSON.parse(stdout).media.copied !== picturesIn(mb) + 1) {
      throw new Error(`The import is not whole: ${stdout}`);
    }
    cpuMs.set(mb, Number(/^cpu (.+)$/m.exec(stderr)?.[1]));
    peakMb = Math.max(peakMb, peakMbIn(stderr));
  };

  try {
    for (const mb of [SMALL_MB, LARGE_MB]) await writeExport(zipOf(mb), mb);
    const medianOf = await race(
      {
        small: importOf(SMALL_MB),
        large: importOf(LARGE_MB),
      },
      { rounds: 1 },
    );
    const large = { work: `${LARGE_MB} MB of media`, ms: medianOf("large") };
    const target = { atMost: (1.2 * LARGE_MB) / SMALL_MB };
    compare({ ...large, baseline: `${SMALL_MB} MB`, baselineMs: medianOf("small"), target });
    // Waiting for the disk or for a core is left out of this one.
    compare({
      work: `${large.work}, CPU time`,
      ms: cpuMs.get(LARGE_MB) ?? Number.NaN,
      baseline: `${SMALL_MB} MB`,
      baselineMs: cpuMs.get(SMALL_MB) ?? Number.NaN,
      target,
    });
    reportPeak(large.work, peakMb);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function picturesIn(mb: number): number {
  return (mb * 1e6) / 2 / PICTURE_BYTES;
}

/** Half is many pictures, stored. Half is one deflated video, too large to hold in memory. */
async function writeExport(path: string, mb: number): Promise<void> {
  const block = Buffer.alloc(PICTURE_BYTES);
  const pictures = picturesIn(mb);
  const zip = new ZipFile();
  const tweets = Array.from({ length: pictures + 1 }, (_, at) => {
    const id = String(FIRST_ID + BigInt(at));
    const [name, blocks] = at < pictures ? [`p${at}.jpg`, 1] : ["v.mp4", pictures];
    zip.addReadStreamLazy(
      `data/tweets_media/${id}-${name}`,
      { compressionLevel: blocks > 1 ? 1 : 0 },
      (give) => give(null, Readable.from(Array(blocks).fill(block))),
    );
    const media = [{ media_url_https: `https://pbs.twimg.com/media/${name}` }];
    return { tweet: { id_str: id, full_text: "Look", entities: { media } } };
  });
  const account = [{ account: { accountId: "1001", username: "invented_owner" } }];
  for (const [name, records] of Object.entries({ account, tweets })) {
    const text = `window.YTD.${name}.part0 = ${JSON.stringify(records)}`;
    zip.addBuffer(Buffer.from(text), `data/${name}.js`);
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(path));
}
