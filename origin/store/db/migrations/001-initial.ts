/** Format 1. Times are epoch milliseconds, and NULL is "not known". */
export const INITIAL_SCHEMA = `
CREATE TABLE profiles (
  user_id         INTEGER PRIMARY KEY,
  handle          TEXT NOT NULL COLLATE NOCASE,
  display_name    TEXT,
  bio             TEXT,
  followers_count INTEGER,
  observed_at     INTEGER NOT NULL
) STRICT;
CREATE INDEX profiles_by_handle ON profiles (handle);

CREATE TABLE accounts (
  key     INTEGER PRIMARY KEY,
  user_id INTEGER NOT NULL UNIQUE REFERENCES profiles,
  is_demo INTEGER NOT NULL
) STRICT;

-- Shared by the accounts. A row says nothing about who may read it: holdings does.
CREATE TABLE tweets (
  id               INTEGER PRIMARY KEY,
  created_at       INTEGER,
  is_deleted       INTEGER NOT NULL,
  superseded_by    INTEGER,          -- the last version of an edited post
  author_id        INTEGER,
  author_handle    TEXT,
  reply_to_id      INTEGER,
  reply_to_user_id INTEGER,
  reply_to_handle  TEXT,
  quoted_id        INTEGER,
  is_repost        INTEGER NOT NULL,
  like_count       INTEGER,
  repost_count     INTEGER,
  counted_at       INTEGER,          -- when the two counts were seen
  fidelity         INTEGER NOT NULL, -- 0 no text, 1 excerpt, 2 standard, 3 complete
  observed_at      INTEGER NOT NULL, -- when the text was seen
  text             TEXT NOT NULL,
  urls             TEXT,             -- JSON
  media            TEXT              -- JSON
) STRICT;
CREATE INDEX tweets_by_parent ON tweets (reply_to_id) WHERE reply_to_id IS NOT NULL;
CREATE INDEX tweets_by_addressee ON tweets (reply_to_user_id) WHERE reply_to_user_id IS NOT NULL;
CREATE INDEX tweets_by_successor ON tweets (superseded_by) WHERE superseded_by IS NOT NULL;
-- A date range is searched as a range of ids. These are the posts whose id does not tell their time.
CREATE INDEX tweets_off_the_clock ON tweets (created_at)
  WHERE abs(created_at - (id >> 22) - 1288834974657) > 60000;

CREATE TABLE holdings (
  tweet_id    INTEGER NOT NULL,
  account     INTEGER NOT NULL,
  collection  TEXT NOT NULL,
  from_export INTEGER NOT NULL,
  from_sync   INTEGER NOT NULL,
  PRIMARY KEY (tweet_id, account, collection)
) STRICT, WITHOUT ROWID;
CREATE INDEX holdings_by_collection ON holdings (account, collection, tweet_id);

CREATE TABLE dm_conversations (
  account     INTEGER NOT NULL REFERENCES accounts,
  id          TEXT NOT NULL,
  is_group    INTEGER NOT NULL,
  title       TEXT,
  titled_at   INTEGER,
  from_export INTEGER NOT NULL,
  from_sync   INTEGER NOT NULL,
  PRIMARY KEY (account, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE dm_participants (
  account         INTEGER NOT NULL,
  conversation_id TEXT NOT NULL,
  user_id         INTEGER NOT NULL,
  PRIMARY KEY (account, conversation_id, user_id),
  FOREIGN KEY (account, conversation_id) REFERENCES dm_conversations ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE dm_messages (
  key             INTEGER PRIMARY KEY,
  account         INTEGER NOT NULL,
  id              INTEGER NOT NULL,
  conversation_id TEXT NOT NULL,
  sender_id       INTEGER NOT NULL,
  created_at      INTEGER,
  media_count     INTEGER NOT NULL,
  from_export     INTEGER NOT NULL,
  from_sync       INTEGER NOT NULL,
  observed_at     INTEGER NOT NULL,
  text            TEXT NOT NULL,
  UNIQUE (account, id),
  FOREIGN KEY (account, conversation_id) REFERENCES dm_conversations
) STRICT;
CREATE INDEX dm_messages_by_conversation ON dm_messages (account, conversation_id, id, sender_id);

CREATE TABLE sync_cursors (
  account    INTEGER NOT NULL REFERENCES accounts,
  collection TEXT NOT NULL,
  state      TEXT NOT NULL, -- JSON
  updated_at INTEGER NOT NULL,
  PRIMARY KEY (account, collection)
) STRICT, WITHOUT ROWID;

CREATE TABLE inbox_scores (
  account   INTEGER NOT NULL REFERENCES accounts,
  item_id   TEXT NOT NULL,
  model     TEXT NOT NULL,
  score     INTEGER NOT NULL,
  summary   TEXT NOT NULL,
  reasoning TEXT NOT NULL,
  scored_at INTEGER NOT NULL,
  PRIMARY KEY (account, item_id)
) STRICT, WITHOUT ROWID;

-- The rest is derived from the tables above, and "db reindex" makes it again.

CREATE TABLE tallies (
  account INTEGER NOT NULL,
  view    TEXT NOT NULL,
  month   TEXT NOT NULL, -- YYYY-MM, or empty for undated posts
  count   INTEGER NOT NULL,
  PRIMARY KEY (account, view, month)
) STRICT, WITHOUT ROWID;

-- We fold and cut the text ourselves, so FTS5 has only to split at spaces.
CREATE VIRTUAL TABLE tweet_index USING fts5 (
  tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#@+:._-'"
);
CREATE VIRTUAL TABLE dm_index USING fts5 (
  tokens, content = '', contentless_delete = 1, tokenize = "ascii tokenchars '#@+:._-'"
);
`;
