/** `/` goes to the search box, `j` and `k` to the next and previous row, and Enter opens it. */
export function onShortcut(event: KeyboardEvent): void {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (!(target instanceof Element) || target.matches("input, select")) return;

  const layer = document.querySelector("dialog[open]") ?? document;
  let destination: HTMLElement | null | undefined;
  if (key === "/") destination = layer.querySelector<HTMLElement>("input[type=search]");
  if (key === "j" || key === "k") {
    const rows = [...layer.querySelectorAll("article")];
    const current = rows.findIndex((row) => row.contains(target));
    destination = rows[current + (key === "j" ? 1 : -1)];
  }
  if (key === "Enter" && target.matches("article")) {
    // Or the same key would go on to press whatever the row's action gives the focus to.
    event.preventDefault();
    target.querySelector<HTMLElement>("[data-opens-row]")?.click();
  }
  if (destination) {
    event.preventDefault();
    destination.focus();
  }
}
