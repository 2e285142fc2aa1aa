// Elements made from text, which therefore stays text.

/** Text in which code stands between backticks. */
export function prose(text: string): HTMLElement {
  return element("p", "", ...text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part)));
}

export function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}
