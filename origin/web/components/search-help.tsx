import { Icon } from "./icon.tsx";

const HELP_ID = "search-help";

type Term = readonly [term: string, meaning: string];

const WORDS: Term[] = [
  ['"write ahead"', "Those words, in that order"],
  ["css OR html", "Either word"],
  ["-word", "Without that word"],
  ["migrat*", "Words that begin so"],
];

const LINKS_AND_DATES: Term[] = [
  ["github.com", "Links to that site"],
  ["has:media, has:links", "With media, or a link"],
  ["since:2022, until:2023-06", "From, and before, a date"],
  ["on:12-25", "That day in any year"],
  ["hour:9", "That hour on any day"],
];

const HELP: Record<"posts" | "messages", { hint: string; syntax: Term[] }> = {
  posts: {
    hint: "Type what you remember. If no post has all of the words, you get the closest ones.",
    syntax: [
      ...WORDS,
      ["#tag, @name", "A tag, or a mention"],
      ["from:name, to:name", "By, or replying to, a person"],
      ...LINKS_AND_DATES,
      ["is:reply, is:repost, is:quote", "That kind of post"],
      ["min_faves:10", "At least that many likes"],
    ],
  },
  messages: {
    hint: "A message must have all of the words. With a conversation open, only that one is searched.",
    syntax: [...WORDS, ["from:name", "Sent by that person"], ...LINKS_AND_DATES],
  },
};

const KEYS: Term[] = [
  ["/", "Go to the search box"],
  ["↓", "From the box to the results"],
  ["j, k", "Next and previous result"],
  ["Enter", "Open it"],
  ["?", "This help"],
];

export function SearchHelp({ of }: { of: keyof typeof HELP }) {
  const { hint, syntax } = HELP[of];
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
        <p class="hint">{hint}</p>
        <Terms terms={syntax} />
        <h2>Keys</h2>
        <Terms terms={KEYS} />
      </section>
    </>
  );
}

function Terms({ terms }: { terms: Term[] }) {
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
