import { useEffect, useState } from "preact/hooks";
import { usePage } from "../context.ts";

export type Loaded<T> =
  | { state: "loading"; previous?: T }
  | { state: "failed"; error: unknown }
  | { state: "ready"; value: T };

/** Calls `load` when `inputs` change and when the page reloads its data, and at no other time. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const key = JSON.stringify([usePage().revision, inputs]);
  const [last, setLast] = useState<{ key: string; loaded: Loaded<T> }>();

  useEffect(() => {
    let isWanted = true;
    const settle = (loaded: Loaded<T>) => isWanted && setLast({ key, loaded });
    load().then(
      (value) => settle({ state: "ready", value }),
      (error: unknown) => settle({ state: "failed", error }),
    );
    return () => {
      isWanted = false;
    };
  }, [key]);

  if (last?.key === key) return last.loaded;
  return { state: "loading", previous: last && latest(last.loaded) };
}

/** The value, or while it loads again the one before, for parts that should not flicker. */
export function latest<T>(loaded: Loaded<T>): T | undefined {
  if (loaded.state === "failed") return undefined;
  return loaded.state === "ready" ? loaded.value : loaded.previous;
}
