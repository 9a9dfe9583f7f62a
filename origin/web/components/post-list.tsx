import { useEffect, useRef, useState } from "preact/hooks";
import { errorMessage } from "../../../contract/errors.ts";
import { usePage } from "../context.ts";
import type { Batch, Host } from "../data/host.ts";
import { usePlace } from "../data/use-place.ts";
import { savedPlace } from "../history.ts";
import type { Listing } from "../tabs.ts";
import type { View } from "../view.ts";
import { PostRow } from "./post-row.tsx";

/** The first batch, or after Back or a reload as many posts as the reader had loaded. */
export async function loadList(host: Host, listing: Listing, view: View): Promise<Batch> {
  const wanted = savedPlace()?.rows ?? 0;
  let list = await host.posts(listing, view);
  while (list.next && list.posts.length < wanted) list = await extended(host, listing, view, list);
  return list;
}

async function extended(host: Host, listing: Listing, view: View, list: Batch): Promise<Batch> {
  const more = await host.posts(listing, view, list);
  return { ...list, ...more, posts: [...list.posts, ...more.posts] };
}

export function PostList({ listing, loaded }: { listing: Listing; loaded: Batch }) {
  const { host, view, notify } = usePage();
  const [list, setList] = useState(loaded);
  const [isLoading, setLoading] = useState(false);
  const card = useRef<HTMLDivElement>(null);
  const firstNewRow = useRef(-1);
  usePlace(card, list.posts.length);

  // The keyboard goes on from the first new row, and not from below them all.
  useEffect(() => {
    card.current?.querySelectorAll("article")[firstNewRow.current]?.focus({ preventScroll: true });
  }, [list]);

  async function loadMore() {
    setLoading(true);
    try {
      const longer = await extended(host, listing, view, list);
      firstNewRow.current = list.posts.length;
      setList(longer);
    } catch (error) {
      notify({ text: errorMessage(error), isError: true });
    }
    setLoading(false);
  }

  return (
    <>
      <div class="card" ref={card}>
        {list.posts.map((post) => (
          <PostRow key={post.id} post={post} />
        ))}
      </div>
      {list.next && (
        <button type="button" class="button more" disabled={isLoading} onClick={loadMore}>
          {isLoading ? "Loading…" : "Load more"}
        </button>
      )}
      {list.note && <p class="footnote">{list.note}</p>}
    </>
  );
}
