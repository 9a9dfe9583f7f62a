import { useState } from "preact/hooks";
import { errorMessage } from "../../../contract/errors.ts";
import { usePage } from "../context.ts";

/** A list's pages, and a way to add one at either end. */
export function usePages<T>(first: T) {
  const { notify } = usePage();
  const [pages, setPages] = useState([first]);
  const [isLoading, setLoading] = useState(false);

  async function add(next: Promise<T>, end: "before" | "after" = "after") {
    setLoading(true);
    try {
      const page = await next;
      setPages(end === "before" ? [page, ...pages] : [...pages, page]);
    } catch (error) {
      notify({ text: errorMessage(error), isError: true });
    }
    setLoading(false);
  }
  return { pages, head: pages[0] ?? first, tail: pages.at(-1) ?? first, isLoading, add };
}
