import type { Exchange } from "./exchanges.ts";

/** Direct messages. One with a title is a group; those that end on someone else are waiting. */
export const CHATS: (Exchange & { title?: string })[] = [
  {
    hoursAgo: 5,
    lines: [
      "mira: I am writing a chapter on small production databases. Could Tidepool be the case study?",
      "wren: I'd be honoured. What do you need?",
      "mira: File size, queries per day, and your worst outage. Can you send them by Friday?",
    ],
  },
  {
    hoursAgo: 20,
    title: "Small Software organisers",
    lines: [
      "noor: The library can give us the big room, but we have to be out by nine.",
      "jonas: I can bring the projector and the adapter that actually works.",
      "wren: I'll do the door and the name badges.",
      "odile: Poster is ready: https://design.example.org/poster-draft",
      "noor: Wonderful. Wren, could you also collect the soup? It is on your way.",
    ],
  },
  {
    hoursAgo: 52,
    lines: [
      "priya: Quiet heads-up: your staging site lists its directory. Nothing secret in it, but have a look.",
      "wren: Ouch. Fixed, and I added a check for it. Thank you for telling me privately.",
      "priya: Confirmed closed. You owe me a coffee.",
      "wren: A large one. ☕",
    ],
  },
  {
    hoursAgo: 4 * 24,
    lines: [
      "tomas: ¡Hola! The sailing club wants 60 licences. Do you do invoices?",
      "wren: I do, and clubs get a third off. Who should it be addressed to?",
      "tomas: To the treasurer, tesoreria@club.example.org. Could it be dated this month?",
    ],
  },
  {
    hoursAgo: 12 * 24,
    lines: [
      "hana: There is a bittern in the east reedbed. Please don't post the location.",
      "wren: Not a word. Is dawn too early?",
      "hana: Dawn is late. Meet me at the second gate.",
      "wren: I'll bring the flask.",
    ],
  },
  {
    hoursAgo: 140 * 24,
    lines: [
      "sam: I have an interview on Tuesday and I am terrified. Would you do a practice round with me?",
      "wren: Of course. Sunday at four? Bring a project that you like talking about.",
      "sam: It went well!! They asked about SQLite and I could not stop talking.",
      "wren: That is the correct amount. Proud of you.",
    ],
  },
];
