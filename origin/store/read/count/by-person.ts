/** Groups by a person, who is one group under all their handles. */
import { personOf, soleUserNamed } from "../people.ts";
import type { Scope } from "../scope.ts";
import type { Selection } from "../selection.ts";
import { tallyByLabel } from "./by-label.ts";
import { type Tally, tallyBy } from "./tally.ts";

export function tallyByAuthor(selection: Selection): Tally {
  const { scope } = selection;
  const tally = tallyBy(selection, idOrHandle("author_id", "author_handle"), (name) => [
    identify(scope, name),
  ]);
  return withNames(scope, tally);
}

/** The owner's replies to their own posts make threads, and are no conversation with anyone. */
export function tallyByAddressee(selection: Selection): Tally {
  const { scope } = selection;
  const tally = tallyBy(selection, idOrHandle("reply_to_user_id", "reply_to_handle"), (name) =>
    [identify(scope, name)].filter((key) => key !== scope.account.userId),
  );
  return withNames(scope, tally);
}

export function tallyByMention(selection: Selection): Tally {
  const { scope } = selection;
  return withNames(
    scope,
    tallyByLabel(selection, "mentions", (name) => identify(scope, name)),
  );
}

/** SQL: a user id, or else `@handle` in lower case. */
function idOrHandle(id: string, handle: string): string {
  return `coalesce(t.${id}, '@' || lower(t.${handle}))`;
}

function identify(scope: Scope, name: string): string {
  return (name.startsWith("@") && soleUserNamed(scope, name.slice(1))?.toString()) || name;
}

function withNames(scope: Scope, tally: Tally): Tally {
  return {
    ...tally,
    describe(key) {
      if (key.startsWith("@")) return { key };
      const { handle, displayName, followsYou, youFollow } = personOf(scope, BigInt(key));
      return {
        key: handle ? `@${handle}` : `user ${key}`,
        userId: key,
        displayName: displayName ?? undefined,
        followsYou,
        youFollow,
      };
    },
  };
}
