/** What bird prints. It reads every list from the top, and pages by itself. */
import { parseArgs } from "node:util";

const FLAGS = {
  count: { type: "string", short: "n" },
  following: { type: "boolean" },
  json: { type: "boolean" },
  "json-full": { type: "boolean" },
};

export function answerAsBird(x, args) {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const { me } = x;
  const command = positionals.join(" ");
  if (command === "whoami") {
    const stdout = x.birdWhoami ?? `🙋 @${me.username} (Owner 1984)\n🪪 ${me.id}\n⚙️ graphql\n`;
    return { code: 0, stdout };
  }
  if (values["json-full"] && x.isOldBird) {
    return { code: 1, stderr: "error: unknown option '--json-full'\n" };
  }
  if (command === "dms" && !x.birdHasDms) {
    return { code: 1, stderr: "error: unknown command 'dms'\n" };
  }
  const fault = x.faults.shift();
  if (fault) return fault;

  const count = Number(values.count);
  if (command === "dms") return { code: 0, stdout: JSON.stringify(conversations(x, count)) };
  const collection = { home: "timeline", [`search from:${me.username}`]: "authored" }[command];
  const tweets = x
    .entries(collection ?? command)
    .slice(0, count)
    .map(({ item }) => toTweet(x, item, values["json-full"]));
  // Old releases print a bare array, and leave line breaks raw inside its strings.
  const stdout = x.isOldBird
    ? JSON.stringify(tweets, null, 2).replaceAll("\\n", "\n")
    : JSON.stringify({ tweets });
  return { code: 0, stdout };
}

function toTweet(x, post, isFull) {
  const reference = (type) => post.referenced_tweets?.find((each) => each.type === type)?.id;
  const quoted = x.posts.get(reference("quoted"));
  const { username, name } = x.user(post.author_id);
  return {
    id: post.id,
    text: post.note_tweet?.text ?? post.text,
    authorId: post.author_id,
    author: { username, name },
    likeCount: post.public_metrics?.like_count,
    retweetCount: post.public_metrics?.retweet_count,
    media: x.media
      .filter(({ media_key }) => post.attachments?.media_keys.includes(media_key))
      .map(toMedia),
    inReplyToStatusId: reference("replied_to"),
    quotedTweet: quoted && toTweet(x, quoted, isFull),
    _raw: isFull ? { legacy: { entities: post.entities } } : undefined,
  };
}

/** A video's `url` is its thumbnail. */
function toMedia({ type, url, preview_image_url, variants = [] }) {
  const files = variants.filter(({ content_type }) => content_type === "video/mp4");
  const [best] = files.sort((a, b) => b.bit_rate - a.bit_rate);
  return { type, url: url ?? preview_image_url, videoUrl: best?.url };
}

function conversations(x, count) {
  const events = x.entries("dms").map(({ item }) => ({
    id: item.id,
    conversationId: item.dm_conversation_id,
    text: item.text,
    senderId: item.sender_id,
    sender: x.user(item.sender_id),
  }));
  const latest = [...Map.groupBy(events, (event) => event.conversationId)].slice(0, count);
  return {
    success: true,
    conversations: latest.map(([id, messages]) => ({
      id,
      participants: [x.me, ...messages.map(({ sender }) => sender)],
      messages,
    })),
    events: latest.flatMap(([, messages]) => messages),
  };
}
