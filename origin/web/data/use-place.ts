import { useLayoutEffect } from "preact/hooks";
import { type Added, LEAVING, savedPlace, savePlace } from "../history.ts";

/** Browsers limit how often a page may write to its history. */
const SETTLE_MS = 300;

export function mainRows(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>("main article")];
}

/** Returns to where the reader was in a list once it is shown, and keeps that place from then on. */
export function usePlace(added?: Added): void {
  useLayoutEffect(() => {
    const place = savedPlace();
    if (!place) return;
    scrollTo(0, place.scrollY);
    if (document.activeElement !== document.body) return;
    mainRows()[place.focusedRow]?.focus({ preventScroll: true });
  }, []);

  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const cancel = () => clearTimeout(timer);
    function save() {
      cancel();
      const focusedRow = mainRows().findIndex((row) => row.contains(document.activeElement));
      savePlace({ added, scrollY, focusedRow });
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
  }, [added?.before, added?.after]);
}
