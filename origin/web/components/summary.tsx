import { useEffect, useState } from "preact/hooks";
import type { KeptSummary } from "../../../contract/api/browse.ts";
import { errorMessage } from "../../../contract/errors.ts";
import type { DigestPeriod } from "../../../contract/triage.ts";
import { usePage } from "../context.ts";
import type { Explorer } from "../data/host.ts";
import { latest, useLoad } from "../data/use-load.ts";
import { dateAndTime } from "../text/format.ts";
import { Markdown } from "./markdown.tsx";
import { Advice } from "./states.tsx";

interface Request {
  /** Gives the reasons if no summary was written. The server keeps one that was. */
  failure: Promise<string[] | undefined>;
  cancel(): void;
}

/** The model goes on writing while the reader looks at another tab. */
const running = new Map<DigestPeriod, Request>();

/** Only a click sends posts to the model: no link, sync or reload does. */
export function Summary({ explorer }: { explorer: Explorer }) {
  const { period } = usePage().view;
  const [request, setRequest] = useState(running.get(period));
  const [failure, setFailure] = useState<string[]>();
  const loaded = useLoad(() => explorer.keptSummary(period), [request === undefined]);
  useEffect(() => {
    let isShown = true;
    request?.failure.then((reasons) => {
      // Otherwise the outcome waits for the reader's return.
      if (!isShown) return;
      running.delete(period);
      setFailure(reasons);
      setRequest(undefined);
    });
    return () => {
      isShown = false;
    };
  }, [request]);

  function ask() {
    const asking = new AbortController();
    const failure = explorer.digest(period, true, asking.signal).then(
      ({ model, warnings }) => (model ? undefined : warnings),
      (error: unknown) => (asking.signal.aborted ? undefined : [errorMessage(error)]),
    );
    running.set(period, { failure, cancel: () => asking.abort() });
    setRequest(running.get(period));
  }

  if (request) {
    return (
      <div class="toolbar">
        <p role="status">The model is writing…</p>
        <button type="button" class="button" onClick={request.cancel}>
          Cancel
        </button>
      </div>
    );
  }
  const kept = latest(loaded);
  return (
    <>
      {failure && (
        <section>
          <Heading title="No summary was written" action="Try again" onClick={ask} />
          <Warnings warnings={failure} />
        </section>
      )}
      {kept && <Written summary={kept} onAgain={ask} />}
      {!kept && !failure && (
        <button
          type="button"
          class="button more"
          disabled={loaded.state === "loading"}
          onClick={ask}
        >
          Summarise with the model
        </button>
      )}
    </>
  );
}

function Written({ summary, onAgain }: { summary: KeptSummary; onAgain(): void }) {
  const { model, markdown, warnings, writtenAt } = summary;
  return (
    <section>
      <Heading
        title={`Written by ${model}`}
        time={dateAndTime(writtenAt)}
        action="Write it again"
        onClick={onAgain}
      />
      <Warnings warnings={warnings} />
      <Markdown text={markdown} />
    </section>
  );
}

function Heading(props: { title: string; time?: string; action: string; onClick(): void }) {
  return (
    <div class="toolbar summary-head">
      <hgroup>
        <h2>{props.title}</h2>
        {props.time && <p class="hint">{props.time}</p>}
      </hgroup>
      <button type="button" class="button" onClick={props.onClick}>
        {props.action}
      </button>
    </div>
  );
}

function Warnings({ warnings }: { warnings: string[] }) {
  return (
    <>
      {warnings.map((warning) => (
        <p key={warning} class="footnote">
          <Advice text={warning} />
        </p>
      ))}
    </>
  );
}
