/** The query and the filters that searching, counting and exporting share. */
import { type Command, Option } from "commander";
import { RESOURCES } from "../contract/tweets.ts";
import { accountOption } from "./options.ts";

const LANGUAGE = `
Query:
  sqlite index         both words; case, accents and width do not matter
  "write ahead log"    a phrase
  css OR html          either word
  -word                without this word
  (css OR html) grid   parentheses group words
  migrat*              a prefix of three characters or more
  #tag  @name          has this hashtag; mentions this person
  github.com           a domain, with its subdomains
  from:me  to:name     written by this person; a reply to this person
  has:links|media      has a link; has a picture or video
  is:reply             that kind of post; also is:repost, is:quote and is:circle
  min_faves:10         at least ten likes
  since:2022 until:7d  from that date on; before that date
  on:12-25  hour:9     that day in any year; that hour on any day

Dates: 2022-01-31, 2022-01, 2022, "Jan 31 2022", ISO times, today, yesterday, 24h, 7d, 2w.
They are UTC unless they have an offset, or --time-zone is given.`;

export function addQuery(command: Command, argument = "[query...]"): Command {
  return command
    .argument(argument, "words and operators, as under Query below")
    .option("--since <date>", "only from this time on")
    .option("--until <date>", "only before this time")
    .option("--time-zone <name>", "the time zone for dates, as in Europe/Berlin (default: UTC)")
    .addOption(accountOption())
    .allowUnknownOption() // `-word` belongs to the query.
    .addHelpText("after", LANGUAGE);
}

export function addPostFilters(command: Command, defaultResource = "home"): Command {
  return addQuery(command)
    .addOption(
      new Option(
        "--resource <name>",
        "where to look: home is your own posts and your timeline; all includes likes and bookmarks",
      )
        .choices(RESOURCES)
        .default(defaultResource),
    )
    .option("--liked", "look in all your likes")
    .option("--bookmarked", "look in all your bookmarks");
}

/** Undefined when none was given. A mistyped `--flag` is an error, unless it follows a `--`. */
export function queryOf(command: Command, args: string[]): string | undefined {
  const separator = process.argv.indexOf("--");
  const literal = separator < 0 ? [] : process.argv.slice(separator + 1);
  const words = args.filter((word) => word !== "--");
  const flag = words.find((word) => word.startsWith("--") && !literal.includes(word));
  if (flag) command.error(`error: unknown option '${flag}'`);
  return words.length > 0 ? words.join(" ") : undefined;
}
