import type { Media, Post } from "../../../contract/tweets.ts";
import type { ShownPost } from "../data/host.ts";
import { compact } from "../text/format.ts";
import { Icon, type IconName } from "./icon.tsx";
import { OutsideLink } from "./links.tsx";
import { PostText } from "./post-text.tsx";
import { AskButton, Byline, Row, ThreadLink } from "./row.tsx";

const MEDIA_NAMES: Record<Media["type"], string> = {
  image: "Photo",
  video: "Video",
  gif: "GIF",
  unknown: "Attachment",
};

interface Props {
  post: ShownPost;
  /** Its place in an open thread: the post that was asked for, and the one just above. */
  thread?: { anchorId: string; aboveId: string | undefined };
}

export function PostRow({ post, thread }: Props) {
  const { id, text, authorHandle, details } = post;
  const media = details?.media ?? [];
  return (
    <Row
      name={post.authorName}
      handle={authorHandle}
      createdAt={post.createdAt}
      isCurrent={id === thread?.anchorId}
    >
      {details?.isRepost && (
        <p class="context">
          <Icon name="repost" />
          Reposted
        </p>
      )}
      {details?.replyToId && details.replyToId !== thread?.aboveId && (
        <ReplyContext parent={details.replyToTweet} />
      )}
      {text !== "" && <PostText text={text} matches={post.matches} />}
      {text === "" && media.length === 0 && (
        <p class="missing">The archive has no text for this post.</p>
      )}
      {media.length > 0 && <Attachments media={media} />}
      {details?.quotedTweet && <Quote post={details.quotedTweet} />}
      <div class="row-foot">
        <Mark icon="likes" count={post.likeCount} unit="likes" mine={post.liked && "Liked"} />
        <Mark icon="repost" count={details?.repostCount} unit="reposts" />
        <Mark icon="bookmarks" mine={post.bookmarked && "Bookmarked"} />
        {post.kind === "mention" && post.isReplied && (
          <span class="mark answered">
            <Icon name="check" />
            Answered
          </span>
        )}
        <span class="actions">
          <AskButton about={`post in my X archive (id ${id})`} handle={authorHandle} text={text} />
          {!thread && <ThreadLink postId={id} />}
          <OutsideLink class="action" href={post.url}>
            On X
            <Icon name="outside" />
          </OutsideLink>
        </span>
      </div>
    </Row>
  );
}

function ReplyContext({ parent }: { parent: Post | null }) {
  const handle = parent?.author?.handle;
  return (
    <p class="context">
      <Icon name="reply" />
      <span>
        {handle ? `In reply to @${handle}` : parent?.text ? "In reply to" : "A reply"}
        {parent?.text && <bdi>: {parent.text}</bdi>}
      </span>
    </p>
  );
}

/** Links, since showing a picture would tell X what the owner is reading. */
function Attachments({ media }: { media: Media[] }) {
  return (
    <div class="attachments">
      {media.map(({ type, url, altText }) => (
        <OutsideLink key={url} class="attachment" href={url}>
          <Icon name="media" />
          <span>
            {MEDIA_NAMES[type]}
            {altText && <bdi>: {altText}</bdi>}
          </span>
        </OutsideLink>
      ))}
    </div>
  );
}

function Quote({ post: { author, createdAt, text } }: { post: Post }) {
  return (
    <blockquote class="quote">
      <Byline name={author?.displayName} handle={author?.handle} createdAt={createdAt} />
      <PostText text={text} />
    </blockquote>
  );
}

/** A count, and whether the owner is among those counted. */
function Mark(props: {
  icon: IconName;
  count?: number | null;
  unit?: string;
  mine?: string | false;
}) {
  const { icon, count, unit, mine } = props;
  if (!count && !mine) return null;
  const label = [count && `${count} ${unit}`, mine].filter(Boolean).join(", ");
  return (
    <span class={mine ? `mark mine ${icon}` : "mark"} role="img" aria-label={label} title={label}>
      <Icon name={icon} />
      {count ? compact(count) : null}
    </span>
  );
}
