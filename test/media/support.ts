/** An export with media. Its files hold invented words in place of pictures. */
import { day } from "../archive/harness.ts";
import { chat, exportFiles, message, post } from "../support/exports.ts";

export const photo = (name) => ({
  type: "photo",
  media_url_https: `https://pbs.twimg.com/media/${name}`,
});

const video = (name) => ({
  type: "video",
  media_url_https: "https://pbs.twimg.com/ext_tw_video_thumb/1/pu/img/thumb.jpg",
  video_info: {
    variants: [{ content_type: "video/mp4", url: `https://video.twimg.com/vid/${name}?tag=12` }],
  },
});

export const postWith = (id, ...media) => post(id, "Look", { extended_entities: { media } });

export function profileWith(avatar) {
  return [{ profile: { avatarMediaUrl: `https://pbs.twimg.com/profile_images/1/${avatar}.jpg` } }];
}

export const WITH_MEDIA = {
  ...exportFiles({
    tweets: [
      postWith(day(1), photo("Zebra-1.jpg"), photo("Ant?format=png"), photo("Absent.jpg")),
      postWith(day(2), video("Best.mp4")),
      post(day(3), "And again", { in_reply_to_status_id_str: day(2) }),
    ],
    "deleted-tweets": [postWith(day(4), photo("Regret.jpg"))],
    "direct-messages": [
      chat("1001-2002", [
        message(day(5), "2002", "Here", { mediaUrls: ["https://ton.twitter.com/dm/1/2/Note.jpg"] }),
      ]),
    ],
    profile: profileWith("Face"),
  }),
  [`data/tweets_media/${day(1)}-Zebra-1.jpg`]: "a zebra",
  [`data/tweets_media/${day(1)}-Ant.png`]: "<script>an ant</script>",
  [`data/tweets_media/${day(2)}-OtherSize.mp4`]: "0123456789",
  [`data/deleted_tweets_media/${day(4)}-Regret.jpg`]: "a regret",
  [`data/direct_messages_media/${day(5)}-Note.jpg`]: "a note",
  "data/profile_media/1001-Face.jpg": "a face",
  "data/profile_media/1001-1600000000.jpg": "a wide banner",
};
