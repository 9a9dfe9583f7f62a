import { rmSync } from "node:fs";
import { BirdgateError } from "../../contract/errors.ts";
import type { Home } from "../home.ts";
import { type Account, findAccount, listAccounts } from "../store/db/accounts.ts";
import { backUp } from "../store/db/maintenance.ts";
import type { Store } from "../store/db/open.ts";
import { type Writer, write } from "../store/write/writer.ts";
import { factsOf } from "./export-facts.ts";
import type { DataFile } from "./files/layout.ts";
import { importFollows } from "./follows.ts";
import { type DatedExport, type Gathered, gatherExports } from "./gather.ts";
import { Intake } from "./intake.ts";
import { importMedia } from "./media/import.ts";
import { filesToRead, readExport } from "./read-export.ts";
import type { ImportReport, Progress } from "./report.ts";
import { refuseLossyRestore, replacedBy } from "./restore.ts";
import { SLICES, type Slice } from "./selection.ts";
import { intoDatabase } from "./staging.ts";

export interface ImportOptions {
  /** Default: everything. */
  select?: readonly Slice[];
  /** Replace what earlier exports of the account brought, after a backup. */
  restore?: boolean;
  /** Whose the files are that do not say so themselves. */
  account?: string;
  /** Also copy the pictures and videos into the home. */
  media?: boolean;
  onProgress?(progress: Progress): void;
}

/** Imports zips, folders and twitter-web-exporter files: all of them, or on any error nothing. */
export async function importArchives(
  home: Home,
  paths: readonly string[],
  options: ImportOptions = {},
): Promise<ImportReport> {
  const gathered = await gatherExports(paths);
  try {
    const imported = await intoDatabase(home, async (store) => {
      const backup = options.restore && listAccounts(store).length > 0 ? backUp(store) : undefined;
      try {
        const report = await write(store, (writer) => takeIn(gathered, store, writer, options));
        return { ...report, mode: options.restore ? "restore" : "merge", backup };
      } catch (error) {
        // Nothing changed, so the copy would only take up room.
        if (backup) rmSync(backup, { force: true });
        throw error;
      }
    });
    return await importMedia(home, gathered, imported, options);
  } finally {
    gathered.close();
  }
}

async function takeIn(
  { exports }: Gathered,
  store: Store,
  writer: Writer,
  options: ImportOptions,
): Promise<ImportReport> {
  const selected = new Set(options.select ?? SLICES);
  const intake = new Intake(store, writer);
  for (const warning of idleOptions(exports, options)) {
    intake.findings.warn(warning);
  }

  const owned = withAccounts(exports, store, writer, options.account);
  // All before any is read, or the second export of an account would clear the first.
  for (const { source, account } of options.restore ? owned : []) {
    writer.clearExported(account, replacedBy(source, selected));
  }

  const follows = await importFollows(owned, { writer, intake }, { ...options, selected });
  const files = exports.flatMap((source) => filesToRead(source, selected));
  const onBytes = progressMeter(files, options.onProgress);
  for (const { source, account } of owned) {
    const to = { account, source: "export" } as const;
    const { owner = account, observedAt } = source;
    await readExport(source, { intake, to, owner, observedAt, selected }, onBytes);
    for (const facts of factsOf(source, selected, intake.findings.skipped))
      writer.noteExport(account, facts);
  }

  if (options.restore) refuseLossyRestore(intake.findings.skipped);

  const labels = [...new Set(exports.map((source) => source.label))].join(", ");
  const hasFollows = Object.values(follows).some((count) => count > 0);
  const report = intake.report(
    owned.map(({ account }) => account),
    options.select ? `${labels} with --select ${options.select.join()}` : labels,
    { mayBeEmpty: hasFollows || (options.select?.includes("profiles") && !options.restore) },
  );
  return { ...report, counts: { ...report.counts, ...follows } };
}

function withAccounts(
  exports: readonly DatedExport[],
  store: Store,
  writer: Writer,
  selector: string | undefined,
): { source: DatedExport; account: Account }[] {
  const named = exports.map(
    ({ owner, observedAt }) => owner && writer.account({ ...owner, observedAt }),
  );
  const inThisImport = named.filter((account) => account !== undefined);
  return exports.map((source, at) => ({
    source,
    account: named[at] ?? chooseAccount(source, store, inThisImport, selector),
  }));
}

/** Never a guess between two accounts: the wrong one could be the one that agents may read. */
function chooseAccount(
  source: DatedExport,
  store: Store,
  inThisImport: readonly Account[],
  selector: string | undefined,
): Account {
  if (selector !== undefined) return findAccount(store, selector);
  const stored = listAccounts(store).filter((account) => !account.isDemo);
  const [first, ...others] = inThisImport.length > 0 ? inThisImport : stored;
  // Posts with no author on them would become the account's own, so that takes the owner's word.
  const isCapture = source.files.every((file) => file.kind === "capture");
  if (first && isCapture && others.every((other) => other.id === first.id)) return first;

  const cause = isCapture
    ? `${source.label} does not say whose it is`
    : `${source.label} has no account.js or manifest.js with the id and handle of its owner`;
  const fix = first
    ? `Name the account, as in --account @${first.handle}.`
    : "Import it together with the rest of your X export, or after that.";
  throw new BirdgateError("unknown_owner", `${cause}. ${fix}`);
}

function* idleOptions(exports: readonly DatedExport[], { account }: ImportOptions) {
  if (account !== undefined && exports.every((source) => source.owner)) {
    yield "--account was not needed: an export goes to the account that it names.";
  }
}

function progressMeter(files: readonly DataFile[], onProgress: ImportOptions["onProgress"]) {
  const totalBytes = files.reduce((sum, file) => sum + file.bytes, 0);
  let doneBytes = 0;
  return (file: DataFile, bytes: number) => {
    doneBytes += bytes;
    onProgress?.({ file: file.name, done: totalBytes > 0 ? doneBytes / totalBytes : 1 });
  };
}
