import type { Fields } from "../../contract/json.ts";
import type { Media } from "../../contract/tweets.ts";
import { countOf, objectsOf, textOf } from "./fields.ts";

const MEDIA_TYPES = new Map<unknown, Media["type"]>([
  ["photo", "image"],
  ["video", "video"],
  ["animated_gif", "gif"],
]);

export function mediaType(type: unknown): Media["type"] {
  // The oldest exports give no type, and had only photos.
  return MEDIA_TYPES.get(type ?? "photo") ?? "unknown";
}

/** Of a video's variants, the address of the MP4 file with the highest bit rate. */
export function bestVideo(variants: unknown): string | undefined {
  const rateOf = (variant: Fields): number => countOf(variant.bitrate ?? variant.bit_rate) ?? 0;
  const [best] = objectsOf(variants)
    .filter((variant) => variant.content_type === "video/mp4")
    .sort((a, b) => rateOf(b) - rateOf(a));
  return textOf(best?.url);
}
