import type { Command } from "commander";
import type { ImportReport, Skipped } from "../../origin/archive/report.ts";
import { note, respond } from "../output.ts";
import { counted, grouped, paint, printableLine } from "../terminal.ts";

export function printReport(command: Command, report: ImportReport): void {
  for (const skipped of report.skipped) note(describeSkipped(skipped));
  for (const warning of report.warnings) note(`Note: ${printableLine(warning)}`);
  respond(command, report, render);
}

function describeSkipped({ count, file, reason, first }: Skipped): string {
  const where = first ? ` (${count > 1 ? "first: " : ""}${first})` : "";
  return printableLine(`Skipped ${grouped(count)} in ${file}${where}: ${reason}.`);
}

function render({ mode, accounts, counts, details, backup }: ImportReport): string {
  const verb = mode === "restore" ? "Restored" : "Imported";
  const handles = printableLine(accounts.map((account) => account.handle).join(", "));
  const hidden = list(
    [details.superseded, "earlier version of an edited post", "earlier versions of edited posts"],
    [details.deleted, "deleted post"],
  );
  const conversations = counted(counts.dmConversations, "conversation");
  const lines = [
    list([counts.tweets, "post"]) +
      (details.longPosts > 0
        ? `, with the full text of ${counted(details.longPosts, "long one")}`
        : ""),
    list([counts.likes, "like"]),
    list([counts.bookmarks, "bookmark"]),
    counts.dmMessages > 0 && `${counted(counts.dmMessages, "direct message")} in ${conversations}`,
    list([details.otherPosts, "post by others", "posts by others"]),
  ];
  return [
    paint("bold", `${verb} ${handles}`),
    ...lines.filter(Boolean).map((line) => `  ${line}`),
    hidden && `Kept but hidden: ${hidden}.`,
    details.circle > 0 &&
      `${counted(details.circle, "Circle post")}: agents cannot see these unless you run \`birdgate unhide is:circle\`.`,
    mode === "merge" && details.added === 0 && "None of these is new to the database.",
    backup && `The database as it was is in ${printableLine(backup)}`,
    "Next: `birdgate search tweets WORD --resource all`, or `birdgate serve`.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** Names those of the amounts that are not zero. */
function list(...amounts: Parameters<typeof counted>[]): string {
  return amounts
    .filter(([count]) => count > 0)
    .map((amount) => counted(...amount))
    .join(" and ");
}
