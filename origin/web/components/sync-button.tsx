import { useState } from "preact/hooks";
import type { BirdclawSyncCollection, BirdclawSyncResult } from "../../../contract/api/types.ts";
import { errorMessage } from "../../../contract/errors.ts";
import { type Notice, usePage } from "../context.ts";
import { plural } from "../text/format.ts";
import { Icon } from "./icon.tsx";

interface Sync {
  isRunning: boolean;
  start(collection: BirdclawSyncCollection): Promise<void>;
}

/** One sync at a time, whichever tab started it. */
export function useSync(): Sync {
  const { host, notify, reload } = usePage();
  const [isRunning, setRunning] = useState(false);

  async function start(collection: BirdclawSyncCollection) {
    setRunning(true);
    try {
      notify(describe(await host.sync(collection)));
    } catch (error) {
      notify({ text: `Sync failed. ${errorMessage(error)}`, isError: true });
    }
    setRunning(false);
    // A failed sync keeps the pages that it had fetched.
    reload();
  }
  return { isRunning, start };
}

function describe({ collection, ok, summary }: BirdclawSyncResult): Notice {
  if (!ok) return { text: `Sync did not finish (${summary}).`, isError: true };
  const added = /\badded=(\d+)/.exec(summary)?.[1];
  return { text: `Synced ${collection}: ${added ? plural(Number(added), "new post") : summary}.` };
}

export function SyncButton(props: { collection: BirdclawSyncCollection; sync: Sync }) {
  const { isRunning, start } = props.sync;
  return (
    <button
      type="button"
      class="button sync"
      title={`Fetch what is new in ${props.collection} from X`}
      disabled={isRunning}
      onClick={() => start(props.collection)}
    >
      <Icon name="sync" />
      {isRunning ? "Syncing…" : "Sync"}
    </button>
  );
}
