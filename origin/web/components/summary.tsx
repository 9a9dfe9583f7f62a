import { useEffect, useState } from "preact/hooks";
import { errorMessage } from "../../../contract/errors.ts";
import type { Digest } from "../../../contract/triage.ts";
import { usePage } from "../context.ts";
import type { Explorer } from "../data/host.ts";
import { Markdown } from "./markdown.tsx";
import { Advice } from "./states.tsx";

type Outcome = Pick<Digest, "model" | "markdown" | "warnings">;

interface Request {
  answer: Promise<Outcome>;
  cancel(): void;
}

/** By account and period. A summary is paid for, so it outlives its tab. */
const requests = new Map<string, Request>();

/** Only a click sends posts to the model: no link, sync or reload does. */
export function Summary({ explorer, accountId }: { explorer: Explorer; accountId: string }) {
  const { period } = usePage().view;
  const key = `${accountId} ${period}`;
  const [request, setRequest] = useState(requests.get(key));
  const [settled, setSettled] = useState<{ request: Request; outcome: Outcome }>();
  useEffect(() => {
    request?.answer.then((outcome) => {
      if (requests.get(key) === request) setSettled({ request, outcome });
    });
  }, [request]);

  function ask() {
    const asking = new AbortController();
    const answer = explorer
      .digest(period, true, asking.signal)
      .catch((error: unknown) => ({ model: null, markdown: "", warnings: [errorMessage(error)] }));
    requests.set(key, { answer, cancel: () => asking.abort() });
    setRequest(requests.get(key));
  }

  function cancel() {
    request?.cancel();
    requests.delete(key);
    setRequest(undefined);
  }

  if (!request)
    return (
      <button type="button" class="button more" onClick={ask}>
        Summarise with the model
      </button>
    );
  if (settled?.request !== request) {
    return (
      <div class="toolbar">
        <p role="status">The model is writing…</p>
        <button type="button" class="button" onClick={cancel}>
          Cancel
        </button>
      </div>
    );
  }
  const { model, markdown, warnings } = settled.outcome;
  return (
    <section class="part">
      <div class="toolbar">
        <h2>{model ? `Written by ${model}` : "No summary was written"}</h2>
        <button type="button" class="button" onClick={ask}>
          {model ? "Write it again" : "Try again"}
        </button>
      </div>
      {warnings.map((warning) => (
        <p key={warning} class="footnote">
          <Advice text={warning} />
        </p>
      ))}
      {model && <Markdown text={markdown} />}
    </section>
  );
}
