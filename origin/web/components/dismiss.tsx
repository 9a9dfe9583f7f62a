import { useState } from "preact/hooks";
import { errorMessage } from "../../../contract/errors.ts";
import { type Notice, usePage } from "../context.ts";
import type { InboxCalls } from "../data/inbox-calls.ts";
import { plural } from "../text/format.ts";
import { Icon } from "./icon.tsx";

function useDismissing(calls: InboxCalls) {
  const { notify, reload } = usePage();
  const [isBusy, setBusy] = useState(false);

  async function change(work: Promise<Notice>) {
    setBusy(true);
    notify(await work.catch((error: unknown) => ({ text: errorMessage(error), isError: true })));
    setBusy(false);
    reload();
  }
  const restore = (choice: Parameters<InboxCalls["restore"]>[0]) =>
    change(
      calls
        .restore(choice)
        .then(({ restored }) => ({ text: `Restored ${plural(restored, "item")}.` })),
    );
  const dismiss = (choice: Parameters<InboxCalls["dismiss"]>[0]) =>
    change(
      calls
        .dismiss(choice)
        .then(({ dismissed, batch }) =>
          batch === null
            ? { text: "Nothing in the inbox is that old." }
            : { text: `Dismissed ${plural(dismissed, "item")}.`, undo: () => restore({ batch }) },
        ),
    );
  return { isBusy, dismiss, restore };
}

export function DismissButton({ calls, id }: { calls: InboxCalls; id: string }) {
  const { dismissed } = usePage().view;
  const { isBusy, dismiss, restore } = useDismissing(calls);
  return (
    <button
      type="button"
      class="action"
      disabled={isBusy}
      onClick={() => (dismissed ? restore({ id }) : dismiss({ id }))}
    >
      <Icon name={dismissed ? "inbox" : "close"} />
      {dismissed ? "Restore" : "Dismiss"}
    </button>
  );
}

export function DismissOlder({ calls }: { calls: InboxCalls }) {
  const { kind } = usePage().view;
  const { isBusy, dismiss } = useDismissing(calls);
  const [day, setDay] = useState("");
  function onSubmit(event: Event) {
    event.preventDefault();
    // With a time and no zone it is the browser's midnight, as the rows' dates are.
    dismiss({ kind, before: new Date(`${day}T00:00`).toISOString() });
  }
  return (
    <form class="dismiss-older" onSubmit={onSubmit}>
      <label class="hint">
        Older than
        <input
          type="date"
          required
          max="9999-12-31"
          value={day}
          onInput={(event) => setDay(event.currentTarget.value)}
        />
      </label>
      <button type="submit" class="button" disabled={isBusy}>
        Dismiss all
      </button>
    </form>
  );
}
