/** The calls of Insights and Agents. */
import type { Agents, PostsRead } from "../../../contract/api/agents.ts";
import type { Insights } from "../../../contract/api/insights.ts";
import { TIME_ZONE } from "../text/format.ts";
import type { ShownPost } from "./host.ts";
import { shownPost } from "./origin-posts.ts";
import type { Client } from "./request.ts";

export interface OwnerCalls {
  insights(): Promise<Insights<ShownPost>>;
  agents(): Promise<Agents>;
  postsRead(client: string): Promise<PostsRead<ShownPost>>;
  setPaused(paused: boolean): Promise<void>;
}

export function ownerCalls(client: Client): OwnerCalls {
  return {
    async insights() {
      const insights = await client.get<Insights>("insights", { timeZone: TIME_ZONE });
      const { mostLiked, onThisDay } = insights;
      return {
        ...insights,
        mostLiked: mostLiked.map(shownPost),
        onThisDay: { ...onThisDay, posts: onThisDay.posts.map(shownPost) },
      };
    },
    agents: () => client.get("agents"),
    async postsRead(name) {
      const read = await client.get<PostsRead>("agents/posts", { client: name });
      return { ...read, items: read.items.map(shownPost) };
    },
    setPaused: (paused) => client.post("agents/pause", { paused }),
  };
}
