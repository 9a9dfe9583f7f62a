import { Icon } from "./icon.tsx";

const HELP_ID = "search-help";

const SYNTAX = [
  ['"write ahead"', "Those words, in that order"],
  ["css OR html", "Either word"],
  ["-word", "Without that word"],
  ["migrat*", "Words that begin so"],
  ["#tag, @name", "A tag, or a mention"],
  ["from:name, to:name", "By, or replying to, a person"],
  ["github.com", "Links to that site"],
  ["has:media, has:links", "With media, or a link"],
  ["is:reply, is:repost, is:quote", "That kind of post"],
  ["since:2022, until:2023-06", "From, and before, a date"],
  ["on:12-25", "That day in any year"],
  ["hour:9", "That hour on any day"],
  ["min_faves:10", "At least that many likes"],
] as const;

const KEYS = [
  ["/", "Go to the search box"],
  ["↓", "From the box to the results"],
  ["j, k", "Next and previous post"],
  ["Enter", "Open its thread"],
  ["?", "This help"],
] as const;

export function SearchHelp() {
  return (
    <>
      <button
        type="button"
        class="icon-button"
        aria-label="Search help"
        title="Search help"
        popovertarget={HELP_ID}
        data-opens-help
      >
        <Icon name="help" />
      </button>
      <section id={HELP_ID} class="card help" popover="auto" aria-label="How to search">
        <h2>How to search</h2>
        <p class="hint">
          Type what you remember. If no post has all of the words, you get the closest ones.
        </p>
        <Terms terms={SYNTAX} />
        <h2>Keys</h2>
        <Terms terms={KEYS} />
      </section>
    </>
  );
}

function Terms({ terms }: { terms: readonly (readonly [string, string])[] }) {
  return (
    <dl>
      {terms.map(([term, meaning]) => (
        <div key={term}>
          <dt>
            {term.split(", ").map((part) => (
              <code key={part}>{part}</code>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
