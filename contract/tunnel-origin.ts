/** The one message that the tunnel's origin sends to `birdgate up`, which forks it. */
export type StartReport = { ok: true; pid: number } | { ok: false; code: string; message: string };
