/** The one way in. Readers yield records; how they merge with what is stored is decided here. */
import type { Statement } from "better-sqlite3";
import { type Account, findAccount } from "./accounts.ts";
import { DmWriter } from "./dm-writer.ts";
import { explainFailure } from "./failures.ts";
import type { Store } from "./open.ts";
import { type Outcome, outcomeOf, PROVENANCE } from "./outcome.ts";
import type { Collection, ProfileRecord, Source, StoreRecord } from "./records.ts";
import { integer, requireId } from "./tweet-row.ts";
import { TweetWriter } from "./tweet-writer.ts";

export interface Writer {
  /** The account of that user, created if need be. */
  account(profile: ProfileRecord, options?: { isDemo?: boolean }): Account;
  /** Throws `invalid_id`, having written nothing, for a record whose id is no int64. */
  put(account: Account, source: Source, record: StoreRecord): Outcome;
  /** Removes what came from the account's exports and was not also synced. */
  clearExported(
    account: Account,
    what: { collections: readonly Collection[]; messages: boolean },
  ): void;
}

/** Takes the database's one write lock, and commits all that `work` puts or none of it. */
export async function write<T>(store: Store, work: (writer: Writer) => T | Promise<T>): Promise<T> {
  try {
    store.exec("BEGIN IMMEDIATE");
  } catch (error) {
    throw explainFailure(error, store.name);
  }
  try {
    const tweets = new TweetWriter(store);
    const result = await work(createWriter(store, tweets));
    tweets.finish();
    store.exec("COMMIT");
    return result;
  } catch (error) {
    // After a full disk SQLite has rolled back already.
    if (store.inTransaction) store.exec("ROLLBACK");
    throw explainFailure(error, store.name);
  }
}

function createWriter(store: Store, tweets: TweetWriter): Writer {
  const dms = new DmWriter(store);
  const putProfile = profileWriter(store);
  return {
    account(profile, { isDemo = false } = {}) {
      putProfile(profile);
      store
        .prepare("INSERT OR IGNORE INTO accounts (user_id, is_demo) VALUES (?, ?)")
        .run(requireId(profile.userId), isDemo ? 1n : 0n);
      return findAccount(store, `acct_${profile.userId}`);
    },

    put({ key }, source, record) {
      // A caller that skips bad records may have swallowed the error that ended the transaction.
      if (!store.inTransaction) throw new Error("The write has ended already.");
      const from = PROVENANCE[source];
      switch (record.kind) {
        case "profile":
          return putProfile(record.profile);
        case "tweet":
          return tweets.put(key, from, record.tweet, record.collection);
        case "conversation":
          return dms.putConversation(key, from, record.conversation);
        case "message":
          return dms.putMessage(key, from, record.message);
      }
    },

    clearExported({ key }, { collections, messages }) {
      for (const collection of collections) tweets.clearExported(key, collection);
      if (messages) dms.clearExported(key);
    },
  };
}

interface ProfileRow {
  user_id: bigint;
  handle: string;
  display_name: string | null;
  bio: string | null;
  followers_count: bigint | null;
  observed_at: bigint;
}

/** The later sighting wins, and the earlier one fills its gaps. */
function profileWriter(store: Store): (profile: ProfileRecord) => Outcome {
  const find: Statement<[bigint], ProfileRow> = store.prepare(
    "SELECT * FROM profiles WHERE user_id = ?",
  );
  const save: Statement<ProfileRow> = store.prepare(`
    INSERT INTO profiles
    VALUES (:user_id, :handle, :display_name, :bio, :followers_count, :observed_at)
    ON CONFLICT DO UPDATE SET (handle, display_name, bio, followers_count, observed_at) =
      (:handle, :display_name, :bio, :followers_count, :observed_at)`);

  return (profile) => {
    const seen: ProfileRow = {
      user_id: requireId(profile.userId),
      handle: profile.handle,
      display_name: profile.displayName || null,
      bio: profile.bio || null,
      followers_count: integer(profile.followersCount),
      observed_at: integer(profile.observedAt) ?? 0n,
    };
    const stored = find.get(seen.user_id);
    const [later, earlier] =
      stored && stored.observed_at >= seen.observed_at ? [stored, seen] : [seen, stored];
    const row: ProfileRow = {
      ...later,
      display_name: later.display_name ?? earlier?.display_name ?? null,
      bio: later.bio ?? earlier?.bio ?? null,
      followers_count: later.followers_count ?? earlier?.followers_count ?? null,
    };
    const changed = Object.values(row).join("\0") !== Object.values(stored ?? {}).join("\0");
    if (changed) save.run(row);
    return outcomeOf(!stored, changed);
  };
}
