import { useEffect, useRef, useState } from "preact/hooks";
import type { BirdclawTransport } from "../../../contract/api/types.ts";
import { errorMessage } from "../../../contract/errors.ts";
import { usePage } from "../context.ts";
import type { Batch } from "../data/host.ts";
import { useLoad } from "../data/use-load.ts";
import { type Listing, TABS } from "../tabs.ts";
import { monthName } from "../text/months.ts";
import { ActivityChart } from "./activity-chart.tsx";
import { Choices, ViewLink } from "./links.tsx";
import { PostRow } from "./post-row.tsx";
import { Advice, Message, WhenLoaded } from "./states.tsx";

interface Props {
  listing: Listing;
  whenEmpty: string;
  transport: BirdclawTransport | null;
}

export function PostsTab(props: Props) {
  const { listing } = props;
  const { host, view } = usePage();
  const { q, all, sort, month } = view;
  const loaded = useLoad(() => host.posts(listing, view), [listing, q, all, sort, month]);
  return (
    <>
      {host.explorer && <ActivityChart explorer={host.explorer} listing={listing} />}
      {q && (
        <div class="toolbar">
          <Choices
            label="Where to search"
            field="all"
            options={[
              [false, TABS[view.tab].label],
              [true, "Everything"],
            ]}
          />
          <Choices
            label="Order"
            field="sort"
            options={[
              ["recent", "Newest"],
              ["relevance", "Best match"],
            ]}
          />
        </div>
      )}
      <WhenLoaded loaded={loaded}>
        {(first) =>
          first.posts.length > 0 ? (
            <PostList listing={listing} first={first} />
          ) : (
            <Nothing {...props} />
          )
        }
      </WhenLoaded>
    </>
  );
}

function PostList({ listing, first }: { listing: Listing; first: Batch }) {
  const { host, view, notify } = usePage();
  const [later, setLater] = useState<Batch[]>([]);
  const [isLoading, setLoading] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const posts = [first, ...later].flatMap((batch) => batch.posts);
  const last = later.at(-1) ?? first;

  // The keyboard goes on from the first new row, and not from below them all.
  useEffect(() => {
    if (last === first) return;
    const rows = list.current?.querySelectorAll("article");
    rows?.[posts.length - last.posts.length]?.focus({ preventScroll: true });
  }, [last]);

  async function loadMore() {
    setLoading(true);
    try {
      setLater([...later, await host.posts(listing, view, last.next)]);
    } catch (error) {
      notify({ text: errorMessage(error), isError: true });
    }
    setLoading(false);
  }

  return (
    <>
      <div class="card" ref={list}>
        {posts.map((post) => (
          <PostRow key={post.id} post={post} />
        ))}
      </div>
      {last.next && (
        <button type="button" class="button more" disabled={isLoading} onClick={loadMore}>
          {isLoading ? "Loading…" : "Load more"}
        </button>
      )}
      {last.note && <p class="footnote">{last.note}</p>}
    </>
  );
}

function Nothing({ whenEmpty, transport }: Props) {
  const { tab, q, all, month } = usePage().view;
  if (!q && !month) {
    return (
      <Message icon={tab} title="Nothing here yet">
        <p>{whenEmpty}</p>
        {transport && (
          <p>
            <Advice
              text={transport.installed ? "Press Sync to fetch them." : transport.statusText}
            />
          </p>
        )}
      </Message>
    );
  }
  return (
    <Message icon="search" title="No posts match">
      <p>
        Nothing in {all ? "your archive" : TABS[tab].label}
        {q && <> for “{q}”</>}
        {month && ` in ${monthName(month)}`}.
      </p>
      {q && (
        <p>
          <Advice text='A search can hold `"a phrase"`, `this OR that`, `-word`, `data*` and `from:name`.' />
        </p>
      )}
      {(month || !all) && (
        <ViewLink class="button" to={month ? { month: "" } : { all: true }}>
          {month ? "Show all time" : "Search everything"}
        </ViewLink>
      )}
    </Message>
  );
}
