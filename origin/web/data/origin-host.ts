import {
  ACCOUNT_PARAMETER,
  type KeptSummary,
  WEB_TOKEN_HEADER,
} from "../../../contract/api/browse.ts";
import type { Inbox, InboxItem } from "../../../contract/triage.ts";
import { chosenAccount } from "../account.ts";
import { TIME_ZONE } from "../text/format.ts";
import { commonCalls, type Host, MAX_ROWS, type ShownItem } from "./host.ts";
import { inboxCalls, messageCalls } from "./inbox-calls.ts";
import { fetchPosts, postCalls } from "./origin-posts.ts";
import { ownerCalls } from "./owner-calls.ts";
import { createClient } from "./request.ts";

export function originHost(): Host {
  const client = createClient(() => ({ query: { [ACCOUNT_PARAMETER]: chosenAccount() } }));
  return {
    ...commonCalls(client),

    posts: (listing, view, after) => fetchPosts(client, listing, view, after),

    inbox: async (kind) =>
      (await client.get<Inbox>("triage", { kind, limit: MAX_ROWS })).items.map(shownItem),

    explorer: {
      ...ownerCalls(client),
      overview: () => client.get("overview"),
      ...postCalls(client),
      digest: (period, useModel, signal) =>
        client.post("report", { period, useModel, timeZone: TIME_ZONE }, signal),
      keptSummary: async (period) =>
        (await client.get<{ summary: KeptSummary | null }>("summary", { period })).summary,
      inbox: inboxCalls(client),
      messages: messageCalls(client),
      unlock: (token) =>
        createClient(() => ({ headers: { [WEB_TOKEN_HEADER]: token } })).post("session", {}),
    },
  };
}

export function shownItem(item: InboxItem): ShownItem {
  return {
    ...item,
    kind: item.entityKind,
    participantHandle: item.participant.handle,
    participantName: item.participant.displayName,
    postId: item.entityKind === "mention" ? item.entityId : undefined,
  };
}
