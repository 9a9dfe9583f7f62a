import { BirdgateError, errorCode, errorMessage } from "../../contract/errors.ts";
import {
  type CollectionSync,
  SYNC_COLLECTIONS,
  type SyncCollection,
  type SyncCounts,
  type SyncMode,
  type SyncReport,
} from "../../contract/triage.ts";
import type { Home } from "../home.ts";
import { withStore } from "../store/open.ts";
import { withSyncLock } from "../store/sync-lock.ts";
import { write } from "../store/writer.ts";
import { findPrograms, signIn } from "./sign-in.ts";
import { type Run, walk } from "./walk.ts";

/** Failures of one endpoint, after which `sync all` can still read the others. */
const LOCAL_FAILURES = new Set(["rate_limited", "forbidden", "only_errors", "request_refused"]);

export interface SyncOptions extends Pick<Run, "pageSize" | "maxPages" | "maxHistory" | "signal"> {
  kind: SyncCollection | "all";
  mode: SyncMode;
  /** An id or a handle. */
  account?: string;
  env: NodeJS.ProcessEnv;
  /** Called after each page, with that collection's totals so far. */
  onProgress?: (progress: CollectionSync) => void;
}

export async function sync(home: Home, options: SyncOptions): Promise<SyncReport> {
  const programs = findPrograms(options.mode, options.env);
  return withStore(home.dbPath, "create", async (store) => {
    const { client, user } = await signIn(store, programs, options.account);
    return withSyncLock(store, user, async () => {
      const account = await write(store, (writer) => writer.account(user));
      return syncCollections({ ...options, store, account, client, user }, options);
    });
  });
}

async function syncCollections(run: Run, { kind, onProgress }: SyncOptions): Promise<SyncReport> {
  const collections: CollectionSync[] = [];
  const failures: { collection: SyncCollection; error: unknown }[] = [];
  let unreadable = 0;

  for (const collection of kind === "all" ? SYNC_COLLECTIONS : [kind]) {
    const progress: CollectionSync = { kind: collection, ...total([]), partial: false };
    collections.push(progress);
    try {
      for await (const page of walk(run, collection)) {
        Object.assign(progress, total([progress, { ...page, pages: 1 }]), {
          partial: page.partial,
        });
        unreadable += page.unreadable;
        onProgress?.(progress);
      }
    } catch (error) {
      failures.push({ collection, error });
      if (!LOCAL_FAILURES.has(errorCode(error) ?? "")) break;
    }
  }

  const counts = total(collections);
  const last = failures.at(-1);
  if (last) {
    const reasons = failures.map(
      ({ collection, error }) => `${collection}: ${errorMessage(error)}`,
    );
    const kept = `Read and stored: ${counts.count} (${counts.added} new). The next sync goes on from there.`;
    const code = errorCode(last.error) ?? "unexpected";
    throw new BirdgateError(code, [...reasons, kept].join("\n"), { cause: last.error });
  }
  return {
    ok: true,
    kind,
    source: run.client.program,
    accountId: run.account.id,
    accountHandle: `@${run.account.handle}`,
    ...counts,
    partial: collections.some(({ partial }) => partial),
    collections,
    warnings: unreadable > 0 ? [`Skipped for lack of a usable id or sender: ${unreadable}.`] : [],
  };
}

function total(parts: SyncCounts[]): SyncCounts {
  const sum = (field: keyof SyncCounts) => parts.reduce((all, part) => all + part[field], 0);
  return { count: sum("count"), added: sum("added"), related: sum("related"), pages: sum("pages") };
}
