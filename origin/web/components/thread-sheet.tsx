import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { usePage } from "../context.ts";
import type { Explorer } from "../data/host.ts";
import { useLoad } from "../data/use-load.ts";
import { Icon } from "./icon.tsx";
import { PostRow } from "./post-row.tsx";
import { WhenLoaded } from "./states.tsx";

/** The conversation around a post, over the list. As a modal dialog it keeps and returns focus. */
export function ThreadSheet({ explorer }: { explorer: Explorer }) {
  const { view, go } = usePage();
  const loaded = useLoad(() => explorer.thread(view.thread), [view.thread]);
  const dialog = useRef<HTMLDialogElement>(null);

  useLayoutEffect(() => {
    const sheet = dialog.current;
    sheet?.showModal();
    return () => sheet?.close();
  }, []);

  useEffect(() => {
    dialog.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" });
  }, [loaded.state]);

  const close = () => go({ thread: "" });
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: a click on the backdrop; its key is Escape
    <dialog
      class="sheet"
      ref={dialog}
      aria-label="Thread"
      onCancel={close}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div class="sheet-body">
        <div class="sheet-head">
          <h2>Thread</h2>
          <button type="button" class="icon-button" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
        <WhenLoaded loaded={loaded}>
          {({ anchorId, posts, truncated }) => (
            <>
              <div class="thread">
                {posts.map((post, index) => (
                  <PostRow
                    key={post.id}
                    post={post}
                    thread={{ anchorId, aboveId: posts[index - 1]?.id }}
                  />
                ))}
              </div>
              {truncated && <p class="footnote">The conversation is longer than this.</p>}
              {posts.length === 1 && (
                <p class="footnote">The archive holds nothing else of this conversation.</p>
              )}
            </>
          )}
        </WhenLoaded>
      </div>
    </dialog>
  );
}
