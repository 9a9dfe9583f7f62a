import type { MarkedMessage } from "../../../contract/api/inbox.ts";
import type { LocalCopy, Media } from "../../../contract/tweets.ts";
import { plural } from "../text/format.ts";
import { Icon } from "./icon.tsx";
import { OutsideLink } from "./links.tsx";

const MEDIA_NAMES: Record<Media["type"], string> = {
  image: "Photo",
  video: "Video",
  gif: "GIF",
  unknown: "Attachment",
};

/** Shows the copies on this machine. The rest are links: loading one would tell X what is being read. */
export function Attachments({ media }: { media: Media[] }) {
  const copies = media.flatMap(({ local, ...item }) => (local ? { ...item, local } : []));
  // A still of a video keeps its link, or the video would be out of reach.
  const linked = media.filter(({ type, local }) => !local || (type === "video" && !isVideo(local)));
  return (
    <>
      {copies.length > 0 && (
        <div class="gallery">
          {copies.map((item) => (
            <Copy key={item.local.url} {...item} />
          ))}
        </div>
      )}
      {linked.length > 0 && (
        <div class="attachments">
          {linked.map(({ type, url, altText }) => (
            <OutsideLink key={url} class="attachment" href={url}>
              <Icon name="media" />
              <span>
                {MEDIA_NAMES[type]}
                {altText && <bdi>: {altText}</bdi>}
              </span>
            </OutsideLink>
          ))}
        </div>
      )}
    </>
  );
}

/** The archive has no address for a message's attachment, so one without a copy is only counted. */
export function MessageAttachments({ mediaCount, copies = [] }: MarkedMessage) {
  const lacking = mediaCount - copies.length;
  return (
    <>
      {copies.length > 0 && (
        <div class="gallery">
          {copies.map((local) => (
            <Copy key={local.url} type={isVideo(local) ? "video" : "image"} local={local} />
          ))}
        </div>
      )}
      {lacking > 0 && <p class="context">{plural(lacking, "attachment")}, not on this machine</p>}
    </>
  );
}

function Copy({ type, altText, local }: Pick<Media, "type" | "altText"> & { local: LocalCopy }) {
  const label = altText || MEDIA_NAMES[type];
  if (isVideo(local)) {
    const isGif = type === "gif";
    return (
      <video
        src={local.url}
        aria-label={label}
        preload="metadata"
        controls
        playsInline
        loop={isGif}
        muted={isGif}
      />
    );
  }
  return (
    <a href={local.url} target="_blank" rel="noopener noreferrer">
      <img src={local.url} alt={label} title={altText} loading="lazy" />
    </a>
  );
}

function isVideo({ contentType }: LocalCopy): boolean {
  return contentType.startsWith("video/");
}
