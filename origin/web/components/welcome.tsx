/** The two screens before there is anything to read. */
import { useState } from "preact/hooks";
import { errorCode } from "../../../contract/errors.ts";
import { usePage } from "../context.ts";
import type { Explorer } from "../data/host.ts";
import { LOCKED } from "../data/request.ts";
import { Advice, Message } from "./states.tsx";

const STEPS = [
  ["Bring in your export from X", "birdgate import archive PATH"],
  ["Or carry over birdclaw’s database", "birdgate import birdclaw"],
  ["Or look around an invented account", "birdgate init --demo"],
];

export function Setup({ reason }: { reason: string | null }) {
  const { reload } = usePage();
  return (
    <Message icon="logo" title="Set up your archive">
      {reason && (
        <p class="hint">
          <Advice text={reason} />
        </p>
      )}
      <dl class="steps">
        {STEPS.map(([purpose, command]) => (
          <div key={command}>
            <dt>{purpose}</dt>
            <dd>
              <code>{command}</code>
            </dd>
          </div>
        ))}
      </dl>
      <button type="button" class="button primary" onClick={reload}>
        Check again
      </button>
    </Message>
  );
}

export function Unlock({ explorer }: { explorer: Explorer }) {
  const { reload } = usePage();
  const [token, setToken] = useState("");
  const [isWrong, setWrong] = useState(false);

  function onSubmit(event: Event) {
    event.preventDefault();
    explorer
      .unlock(token.trim())
      .then(reload, (error: unknown) => (errorCode(error) === LOCKED ? setWrong(true) : reload()));
  }

  return (
    <Message icon="lock" title="This archive is private">
      <p>
        Open the link that <code>birdgate serve</code> printed, or enter your{" "}
        <code>BIRDCLAW_WEB_TOKEN</code>.
      </p>
      <form class="unlock" onSubmit={onSubmit}>
        <input
          type="password"
          aria-label="Web token"
          placeholder="Web token"
          autocomplete="off"
          required
          pattern="\s*[!-~]+\s*"
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
        <button type="submit" class="button primary">
          Unlock
        </button>
      </form>
      {isWrong && (
        <p class="wrong" role="alert">
          That is not this server’s token.
        </p>
      )}
    </Message>
  );
}
