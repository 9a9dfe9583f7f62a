import { useState } from "preact/hooks";
import type { BirdclawSyncCollection, BirdclawSyncResult } from "../../../contract/api/types.ts";
import { MORE_TO_COME } from "../../../contract/api/types.ts";
import { errorMessage } from "../../../contract/errors.ts";
import { usePage } from "../context.ts";
import { plural } from "../text/format.ts";
import { Icon } from "./icon.tsx";

interface Sync {
  isRunning: boolean;
  start(collections: BirdclawSyncCollection[]): Promise<void>;
}

/** One sync at a time, whichever tab started it. */
export function useSync(): Sync {
  const { host, notify, reload } = usePage();
  const [isRunning, setRunning] = useState(false);

  async function start(collections: BirdclawSyncCollection[]) {
    setRunning(true);
    try {
      const outcomes: string[] = [];
      for (const collection of collections) outcomes.push(outcomeOf(await host.sync(collection)));
      notify({ text: `Synced ${outcomes.join("; ")}.` });
    } catch (error) {
      notify({ text: `Sync failed. ${errorMessage(error)}`, isError: true });
    }
    setRunning(false);
    // A failed sync keeps the pages that it had fetched.
    reload();
  }
  return { isRunning, start };
}

function outcomeOf({ collection, ok, summary }: BirdclawSyncResult): string {
  if (!ok) throw new Error(`It stopped at ${summary}.`);
  const added = /\badded=(\d+)/.exec(summary)?.[1];
  if (added === undefined) return `${collection}: ${summary}`;
  const more = summary.endsWith(MORE_TO_COME) ? MORE_TO_COME : "";
  return `${collection}: ${plural(Number(added), "new post")}${more}`;
}

export function SyncButton(props: { collections: BirdclawSyncCollection[]; sync: Sync }) {
  const { isRunning, start } = props.sync;
  return (
    <button
      type="button"
      class="button sync"
      title={`Fetch what is new in ${props.collections.join(" and ")} from X`}
      disabled={isRunning}
      onClick={() => start(props.collections)}
    >
      <Icon name="sync" />
      {isRunning ? "Syncing…" : "Sync"}
    </button>
  );
}
