import { expect, test } from "vitest";
import { chooseShowcase } from "../../origin/demo/showcase.ts";
import { idAt, seededStore, tweet } from "../support/store.ts";

const id = (sequence) => idAt("2024-05-01T12:00:00Z", sequence);

async function showcaseOf(records) {
  const { reader } = await seededStore(records);
  return reader.run(chooseShowcase, 5);
}

test.each([
  ["a name over a commoner word", ["about about", "about the Alps", "about them"], "Alps"],
  ["a hashtag", ["nice day #rowing", "nice one #rowing"], "#rowing"],
  ["a plain word", ["the river https://example.com/Path", "a river"], "river"],
  ["a piece of unspaced text", ["東京はとてもいい天気なので散歩に行きました"], "東京"],
  ["nothing that the query language reserves", ["OR OR"], undefined],
  ["nothing where there is no word", ["🙂", "42"], undefined],
])("the search is for %s", async (_, texts, query) => {
  const showcase = await showcaseOf(texts.map((text, at) => tweet(id(at), text)));
  expect(showcase.query).toBe(query);
  expect(showcase.tweetId).toBeDefined();
});

test("the thread is a conversation, from its first post", async () => {
  const chain = [1, 2, 3, 4, 5, 6, 7].map((at) =>
    tweet(id(at), "reply", { replyToId: id(at - 1) }),
  );
  const { tweetId } = await showcaseOf([tweet(id(0), "start"), ...chain, tweet(id(9), "alone")]);
  expect(tweetId).toBe(id(0));
});

test.for([
  ["The lighthouse keeper waved at our ferry", "waved keeper lighthosue"],
  ["Der Leuchtturm blinkt https://example.com/something @somebody", "blinkt leuchttrum"],
  ["東京はとてもいい天気なので、散歩に行きました", "散歩に行きました 東京はとてもいい天気のなで"],
  ["Hello", undefined],
])("%j is half remembered as %j", async ([text, about]) => {
  const showcase = await showcaseOf([tweet(id(0), text), tweet(id(1), "ok")]);
  expect(showcase.about).toBe(about);
});

test("an archive of likes alone is searched as a whole", async () => {
  expect(await showcaseOf([tweet(id(0), "a heron", { collection: "likes" })])).toEqual({
    resource: "all",
    query: "heron",
    tweetId: id(0),
  });
});

test("an archive with no posts has nothing to choose", async () => {
  expect(await showcaseOf([])).toEqual({ resource: "all" });
});
