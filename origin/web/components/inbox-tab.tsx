import { usePage } from "../context.ts";
import { MAX_ROWS, type ShownItem } from "../data/host.ts";
import { useLoad } from "../data/use-load.ts";
import { Icon } from "./icon.tsx";
import { Choices, OutsideLink } from "./links.tsx";
import { PostText } from "./post-text.tsx";
import { AskButton, Row, ThreadLink } from "./row.tsx";
import { Message, WhenLoaded } from "./states.tsx";

export function InboxTab() {
  const { host, view } = usePage();
  const loaded = useLoad(() => host.inbox(view.kind), [view.kind]);
  return (
    <>
      <div class="toolbar">
        <Choices
          label="Kind"
          field="kind"
          options={[
            ["mixed", "All"],
            ["mentions", "Mentions"],
            ["dms", "Messages"],
          ]}
        />
        <p class="hint">Most pressing first</p>
      </div>
      <WhenLoaded loaded={loaded}>
        {(items) =>
          items.length > 0 ? (
            <InboxList items={items} />
          ) : (
            <Message icon="check" title="Nobody is waiting">
              <p>Mentions and messages stay here until your answer arrives.</p>
            </Message>
          )
        }
      </WhenLoaded>
    </>
  );
}

export function InboxList({ items }: { items: ShownItem[] }) {
  return (
    <>
      <div class="card">
        {items.map((item) => (
          <InboxRow key={item.id} item={item} />
        ))}
      </div>
      {items.length === MAX_ROWS && <p class="footnote">These are the first {MAX_ROWS}.</p>}
    </>
  );
}

function InboxRow({ item }: { item: ShownItem }) {
  const { text, score, participantHandle: handle, reasons = [] } = item;
  const about = item.postId ? `post in my X archive (id ${item.postId})` : "message in my X inbox";
  return (
    <Row
      name={item.participantName ?? (handle ? null : item.title)}
      handle={handle}
      createdAt={item.createdAt}
    >
      {item.kind === "dm" && (
        <p class="context">
          <Icon name="lock" />
          <bdi>{item.title}</bdi>
        </p>
      )}
      <PostText text={text} />
      {reasons.length > 0 && (
        <ul class="reasons" aria-label="Why it ranks here">
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      )}
      <div class="row-foot">
        {score !== null && (
          <span class="mark score" style={{ "--score": `${score}%` }}>
            Priority {Math.round(score)}
          </span>
        )}
        <span class="actions">
          <AskButton about={about} handle={handle} text={text} />
          {item.postId && <ThreadLink postId={item.postId} />}
          {item.url && (
            <OutsideLink class="action" href={item.url}>
              Reply on X
              <Icon name="outside" />
            </OutsideLink>
          )}
        </span>
      </div>
    </Row>
  );
}
