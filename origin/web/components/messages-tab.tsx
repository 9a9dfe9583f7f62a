import { excerpt } from "../../../contract/api/excerpt.ts";
import type { FoundMessages } from "../../../contract/api/inbox.ts";
import type { ConversationList } from "../../../contract/messages.ts";
import { usePage } from "../context.ts";
import type { MessageCalls } from "../data/inbox-calls.ts";
import { useLoad } from "../data/use-load.ts";
import { usePages } from "../data/use-pages.ts";
import { plural } from "../text/format.ts";
import { START } from "../view.ts";
import { ConversationLink, ConversationReader, senderOf } from "./conversation.tsx";
import { ViewLink } from "./links.tsx";
import { PostText } from "./post-text.tsx";
import { Row } from "./row.tsx";
import { Message, WhenLoaded } from "./states.tsx";

const PREVIEW_CHARACTERS = 160;
/** Of each conversation, in a search of them all and of one alone. */
const MATCHES = { all: 3, one: 30 };

type Calls = { calls: MessageCalls };

export function MessagesTab({ calls }: Calls) {
  const { q, conversation, message } = usePage().view;
  if (conversation && (message || !q)) return <ConversationReader calls={calls} />;
  return q ? <Search calls={calls} /> : <Conversations calls={calls} />;
}

/** For a search of posts that found nothing. It shows nothing unless messages match. */
export function MatchingMessages() {
  const {
    host,
    view: { q },
  } = usePage();
  const loaded = useLoad(
    async () => (q ? host.explorer?.messages.search({ q, matches: 1 }) : undefined),
    [q],
  );
  const count = loaded.state === "ready" && loaded.value?.total.messages;
  if (!count) return null;
  return (
    <ViewLink class="button" to={{ ...START, tab: "messages", q }}>
      {plural(count, "message matches", "messages match")}
    </ViewLink>
  );
}

function Conversations({ calls }: Calls) {
  const loaded = useLoad(() => calls.list(), []);
  return (
    <WhenLoaded loaded={loaded}>
      {(first) => <ConversationRows calls={calls} first={first} />}
    </WhenLoaded>
  );
}

function ConversationRows({ calls, first }: Calls & { first: ConversationList }) {
  const {
    pages,
    tail: { nextCursor },
    isLoading,
    add,
  } = usePages(first);
  if (first.items.length === 0) {
    return (
      <Message icon="messages" title="No messages yet">
        <p>Direct messages arrive with an export from X, or by sync.</p>
      </Message>
    );
  }
  return (
    <>
      <div class="card">
        {pages
          .flatMap((page) => page.items)
          .map((each) => (
            <Row
              key={each.id}
              name={each.participant?.displayName ?? each.title}
              handle={each.participant?.displayName && each.participant.handle}
              createdAt={each.lastMessageAt}
            >
              <PostText text={excerpt(each.lastMessagePreview, PREVIEW_CHARACTERS)} />
              <div class="row-foot">
                <span>
                  {plural(each.messageCount, "message")}
                  {each.isGroup && " in a group"}
                </span>
                {each.needsReply && <span class="mark answered">Needs a reply</span>}
                <span class="actions">
                  <ConversationLink id={each.id} />
                </span>
              </div>
            </Row>
          ))}
      </div>
      {nextCursor && (
        <button
          type="button"
          class="button more"
          disabled={isLoading}
          onClick={() => add(calls.list(nextCursor.untilId))}
        >
          Load more
        </button>
      )}
    </>
  );
}

type SearchOn = (from?: { offset?: number; untilId?: string }) => Promise<FoundMessages>;

function Search({ calls }: Calls) {
  const { q, conversation } = usePage().view;
  const matches = conversation ? MATCHES.one : MATCHES.all;
  const search: SearchOn = (from) => calls.search({ q, conversation, matches, ...from });
  const loaded = useLoad(search, [q, conversation]);
  return (
    <>
      {conversation && <ViewLink to={{ conversation: "" }}>Search all conversations</ViewLink>}
      <WhenLoaded loaded={loaded}>
        {(first) => <Matches search={search} first={first} />}
      </WhenLoaded>
    </>
  );
}

function Matches({ search, first }: { search: SearchOn; first: FoundMessages }) {
  const { q, conversation: only } = usePage().view;
  const { pages, isLoading, add } = usePages(first);
  const { total } = first;
  const found = pages.flatMap((page) => page.items);
  if (found.length === 0) {
    return (
      <Message icon="search" title="No messages match">
        <p>
          Nothing in {only ? "this conversation" : "your messages"} for “{q}”.
        </p>
      </Message>
    );
  }
  const untilId = found.at(-1)?.more?.untilId;
  const next = only
    ? untilId && { untilId }
    : found.length < total.conversations && { offset: found.length };
  return (
    <>
      <p class="hint">
        {plural(total.messages, "message")} in {plural(total.conversations, "conversation")}
      </p>
      {found.map(({ conversation: { id, title }, messages, more }) => (
        <section key={messages[0]?.id} class="part">
          <h2>
            <bdi>{title}</bdi>
          </h2>
          <div class="card">
            {messages.map((message) => (
              <Row key={message.id} name={senderOf(message)} createdAt={message.createdAt}>
                <PostText text={message.text} matches={message.matches} />
                <div class="row-foot">
                  <span class="actions">
                    <ConversationLink id={id} message={message.id} q={q} />
                  </span>
                </div>
              </Row>
            ))}
          </div>
          {more && !only && (
            <p class="footnote">
              <ViewLink to={{ conversation: id }}>{more.count} more in this conversation</ViewLink>
            </p>
          )}
        </section>
      ))}
      {next && (
        <button
          type="button"
          class="button more"
          disabled={isLoading}
          onClick={() => add(search(next))}
        >
          Load more
        </button>
      )}
    </>
  );
}
