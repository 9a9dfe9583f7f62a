import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { LEAVING, savedPlace, savePlace } from "../history.ts";

/** Browsers limit how often a page may write to its history. */
const SETTLE_MS = 300;

/** Returns to where the reader was in a list once it is shown, and keeps that place from then on. */
export function usePlace(list: RefObject<HTMLElement | null>, rowCount: number): void {
  const rows = () => [...(list.current?.querySelectorAll("article") ?? [])];

  useLayoutEffect(() => {
    const place = savedPlace();
    if (!place) return;
    scrollTo(0, place.scrollY);
    if (document.activeElement !== document.body) return;
    rows()[place.focusedRow]?.focus({ preventScroll: true });
  }, []);

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const cancel = () => clearTimeout(timer);
    function save() {
      cancel();
      const focusedRow = rows().findIndex((row) => row.contains(document.activeElement));
      savePlace({ rows: rowCount, scrollY, focusedRow });
    }
    function saveSoon() {
      cancel();
      timer = setTimeout(save, SETTLE_MS);
    }

    const listeners = new AbortController();
    const { signal } = listeners;
    addEventListener("scroll", saveSoon, { signal });
    addEventListener("popstate", cancel, { signal });
    addEventListener("beforeunload", save, { signal });
    addEventListener(LEAVING, save, { signal });
    saveSoon();
    return () => {
      cancel();
      listeners.abort();
    };
  }, [rowCount]);
}
