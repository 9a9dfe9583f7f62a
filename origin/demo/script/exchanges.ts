import type { Line } from "../people.ts";

/** Lines that follow one another, the first of them that many hours ago. */
export interface Exchange {
  hoursAgo: number;
  lines: Line[];
}

const DAYS = 24;

/** Each line replies to the one before. Those that end on someone else still wait for the owner. */
export const THREADS: Exchange[] = [
  {
    hoursAgo: 2,
    lines: [
      "sam: @wren how do you decide when a query needs an index? Is there a rule, or do you just feel it?",
    ],
  },
  {
    hoursAgo: 4,
    lines: ["promo: @wren Get 10,000 REAL followers today 🚀🚀🚀 https://followers.example.com"],
  },
  {
    hoursAgo: 7,
    lines: [
      "noor: @wren could you do ten minutes on offline sync next Thursday? I need to know by Monday.",
    ],
  },
  {
    hoursAgo: 13,
    lines: [
      "wren: How I made search in Tidepool 100 times faster with SQLite, in four posts. 🧵",
      "wren: First, measure. The slow part was not matching. It was sorting 80,000 matches in order to show twenty.",
      "wren: So the rowid now rises with time. FTS5 can walk its index backwards and stop at the twentieth hit. No sort at all.",
      "wren: Result: 310 ms down to 3 ms on a five-year-old phone. Write-up: https://tidepool.example.com/blog/stop-early",
      "mira: Lovely. What happens with a phrase made of very common words?",
      "wren: That is still the slow case, about half a second. I give it a deadline and suggest adding a rarer word.",
      "aiko: Does the same trick hold for Japanese, where every query is a phrase?",
    ],
  },
  {
    hoursAgo: 21,
    lines: [
      "hana: Planned the whole shorebird survey with the app that @wren makes. Dry socks for all nine volunteers.",
    ],
  },
  {
    hoursAgo: 30,
    lines: [
      "tomas: @wren la marea de Cádiz sale con una hora de retraso. ¿Puede ser el cambio de horario?",
      "wren: Sí, era eso. Ya está corregido, ¡gracias por avisar!",
    ],
  },
  {
    hoursAgo: 2 * DAYS,
    lines: [
      "odile: @wren the new chart is lovely, but the night colours fail contrast. Want my palette?",
    ],
  },
  {
    hoursAgo: 3 * DAYS,
    lines: [
      "kofi: What is the first thing that you would ask an agent that could read everything you ever posted?",
      "wren: “What did I say I would do, and never mention again?”",
      "kofi: Brave. Would you let it read your DMs too?",
      "wren: No. Those are half somebody else's.",
    ],
  },
  {
    hoursAgo: 5 * DAYS,
    lines: [
      "jonas: @wren your status page says 100% and I take that personally. What do you monitor it with?",
    ],
  },
  {
    hoursAgo: 6 * DAYS,
    lines: [
      "bram: @wren saved you the last seeded loaf. Coming by before two?",
      "wren: On the bike now. Guard it with your life.",
    ],
  },
  {
    hoursAgo: 16 * DAYS,
    lines: [
      "priya: Name one thing in your set-up that would fail open.",
      "wren: Until this morning, a proxy route that fell through to the origin when it ran out of quota. Thanks for the nudge.",
      "priya: That is the classic. Glad that you found it first.",
    ],
  },
  {
    hoursAgo: 44 * DAYS,
    lines: [
      "wren: Things I learned from a year of running a paid app alone:",
      "wren: 1. Answer mail in the morning and write code after. The mail tells you which code.",
      "wren: 2. Boring technology is a gift to the person on call, who is you.",
      "wren: 3. Raise the price. The only complaint came from someone who had never paid.",
      "noor: This is a talk. You know that this is a talk.",
      "wren: Fine. But I want the comfortable microphone.",
    ],
  },
  {
    hoursAgo: 95 * DAYS,
    lines: [
      "sam: @wren silly question, but what is a migration?",
      "wren: Not silly. It is a numbered script that takes the database from one shape to the next, so every copy gets there the same way.",
      "sam: Oh! Like commits, but for tables. Thank you.",
    ],
  },
  {
    hoursAgo: 170 * DAYS,
    lines: [
      "wren: Small wader, grey above, runs like a clockwork toy at the edge of the waves. @hana help?",
      "hana: Sanderling. The running is the whole identification.",
      "wren: Number 112 for my list. 🙏",
    ],
  },
  {
    hoursAgo: 290 * DAYS,
    lines: [
      "wren: Tidepool was down for 47 minutes today. Here is what happened.",
      "wren: A log file filled the disk. The alert about the disk was written to the same log file.",
      "wren: Logs now rotate, the alert comes from another machine, and the app keeps a month of tides offline anyway.",
      "jonas: Welcome to the club. We have jackets, but they are on the full disk.",
    ],
  },
  {
    hoursAgo: 430 * DAYS,
    lines: [
      "mira: Unpopular opinion: most apps would be better with one database file and no network.",
      "wren: Running exactly that in production. The hardest part is convincing people that there is no more to it.",
    ],
  },
  {
    hoursAgo: 700 * DAYS,
    lines: [
      "aiko: @wren 日本の港にも対応する予定はありますか？",
      "wren: はい！ It will take me a while to get search right, but it is on the list.",
    ],
  },
];

/** The second line quotes the first. */
export const QUOTES: Exchange[] = [
  {
    hoursAgo: 26,
    lines: [
      "priya: Before you connect an agent to your data, write down what it must never see. Then make that impossible, not merely forbidden.",
      "wren: This is why my agent's database connection cannot write. Manners are not a security model.",
    ],
  },
  {
    hoursAgo: 11 * DAYS,
    lines: [
      "odile: Show people the answer first and the chart second.",
      "wren: Moved “High tide 14:32” above the graph because of this. Obvious, in the way that good advice is.",
    ],
  },
  {
    hoursAgo: 230 * DAYS,
    lines: [
      "hana: We need people to count birds on the north shore. No experience needed, only patience.",
      "wren: I did this last time and it was the best-run project that I have ever been on.",
    ],
  },
];

/** The second line is the first, edited. */
export const EDIT: Exchange = {
  hoursAgo: 4 * DAYS,
  lines: [
    "wren: Highest tide of the month tomorrow: 54 m at the harbour mouth. Move your kayaks.",
    "wren: Highest tide of the month tomorrow: 5.4 m at the harbour mouth. Move your kayaks.",
  ],
};

export const LONG_POST: Exchange = {
  hoursAgo: 8 * DAYS,
  lines: [
    `wren: Why I keep my own copy of everything.

Twelve years ago I wrote a few hundred posts on a forum about boat repair. They were the best technical writing that I had done, because each one answered a real person with a real leak. The forum was sold, then redesigned, then switched off. I have two of those posts, both because someone quoted them in an e-mail.

Since then I have had one rule: if I would be sorry to lose it, it lives in a file that I can open without anyone's permission. Notes are text. Photos are in folders. Posts, likes and bookmarks go into a database on the computer behind the sofa.

What I did not expect is that the copy would become more useful than the original. It has no adverts and no ranking, it answers in a millisecond, and it remembers what I thought before I changed my mind. An archive is not nostalgia. It is a lighthouse log: dull on any one day, and priceless across ten years.`,
  ],
};
