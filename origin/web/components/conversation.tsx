import { useEffect, useRef } from "preact/hooks";
import type { MarkedConversation } from "../../../contract/api/inbox.ts";
import type { Message } from "../../../contract/messages.ts";
import { usePage } from "../context.ts";
import type { MessageCalls } from "../data/inbox-calls.ts";
import { useLoad } from "../data/use-load.ts";
import { usePages } from "../data/use-pages.ts";
import { plural } from "../text/format.ts";
import { START } from "../view.ts";
import { Icon } from "./icon.tsx";
import { ViewLink } from "./links.tsx";
import { PostText } from "./post-text.tsx";
import { Byline } from "./row.tsx";
import { WhenLoaded } from "./states.tsx";

export function ConversationLink({
  id,
  message = "",
  q = "",
}: {
  id: string;
  message?: string;
  q?: string;
}) {
  return (
    <ViewLink
      class="action"
      data-opens-row
      to={{ ...START, tab: "messages", conversation: id, message, q }}
    >
      <Icon name="messages" />
      Open
    </ViewLink>
  );
}

export function senderOf({ direction, sender }: Message): string {
  if (direction === "outbound") return "You";
  return sender?.displayName ?? (sender?.handle ? `@${sender.handle}` : `user ${sender?.id}`);
}

/** Opens at the view's message, or else at the newest. */
export function ConversationReader({ calls }: { calls: MessageCalls }) {
  const { conversation, message, q } = usePage().view;
  const loaded = useLoad(
    () => calls.read(conversation, q, { fromId: message }),
    [conversation, message, q],
  );
  return (
    <WhenLoaded loaded={loaded}>{(first) => <Transcript calls={calls} first={first} />}</WhenLoaded>
  );
}

function Transcript({ calls, first }: { calls: MessageCalls; first: MarkedConversation }) {
  const { q, message: anchorId } = usePage().view;
  const { id, title, messageCount } = first.conversation;
  const {
    pages,
    head: { earlier },
    tail: { later },
    isLoading,
    add,
  } = usePages(first);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!anchorId) list.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, []);
  return (
    <section class="part">
      <div class="toolbar">
        <h2>
          <bdi>{title}</bdi> <span class="hint">{plural(messageCount, "message")}</span>
        </h2>
        <ViewLink class="action" to={{ conversation: "", message: "" }}>
          {q ? "All matches" : "All conversations"}
        </ViewLink>
      </div>
      <div class="card conversation" ref={list}>
        {earlier && (
          <button
            type="button"
            class="button more"
            disabled={isLoading}
            onClick={() => add(calls.read(id, q, { untilId: earlier.untilId }), "before")}
          >
            {plural(earlier.count, "earlier message")}
          </button>
        )}
        {pages
          .flatMap((page) => page.items)
          .map((message) => (
            <article
              key={message.id}
              class={`bubble ${message.direction}`}
              tabIndex={-1}
              aria-current={message.id === anchorId}
            >
              <Byline name={senderOf(message)} createdAt={message.createdAt} />
              <PostText text={message.text} matches={message.matches} />
              {message.mediaCount > 0 && (
                <p class="context">{plural(message.mediaCount, "attachment")}</p>
              )}
            </article>
          ))}
        {later && (
          <button
            type="button"
            class="button more"
            disabled={isLoading}
            onClick={() => add(calls.read(id, q, { fromId: later.fromId }))}
          >
            {plural(later.count, "later message")}
          </button>
        )}
      </div>
    </section>
  );
}
