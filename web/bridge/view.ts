// Keeps things where a person can see them.

/** A modal dialog covers and disables all that is outside it, so `host` moves into one for as long as it is open. */
export function hostNotices(home: Element, host: Element, onDialog: () => void): void {
  const place = () => {
    const parent = [...document.querySelectorAll("dialog[open]")].at(-1) ?? home;
    if (host.parentNode === parent) return;
    parent.append(host);
    if (parent !== home) onDialog();
  };
  place();
  new MutationObserver(place).observe(document.body, { subtree: true, attributeFilter: ["open"] });
}

const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => scrollToCurrent(target)));

/** Shows the current item of a list of files, now and whenever the list's room changes. */
export function keepCurrentInView(list: Element): void {
  const current = list.querySelector("[aria-current]");
  for (let folder; (folder = current?.closest("details:not([open])")); ) folder.setAttribute("open", "");
  const scroller = list.closest(".side") ?? list;
  resizes.disconnect();
  resizes.observe(scroller);
  scrollToCurrent(scroller);
}

/** `scrollIntoView` would also scroll the page, and the page around an embed. */
function scrollToCurrent(scroller: Element): void {
  const [item, room] = [scroller.querySelector("[aria-current]")?.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (!item) return;
  scroller.scrollBy(
    Math.min(item.left - room.left, Math.max(0, Math.ceil(item.right - room.right))),
    Math.min(item.top - room.top, Math.max(0, Math.ceil(item.bottom - room.bottom))),
  );
}
