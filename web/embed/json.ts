// Finds where JSON goes wrong. Of the browsers' own parsers, only Firefox's always says.

const TOKEN = /([ \t\r\n]*)("(?:[ !#-[\]-\uffff]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null|[^]|)/y;

/** The first fault in a text that is not JSON, such as `an unexpected "}" at line 2, column 1`. */
export function syntaxFault(json: string): string {
  let [token, start] = ["", 0];
  const next = () => {
    TOKEN.lastIndex = start + token.length;
    token = TOKEN.exec(json)?.[2] ?? "";
    start = TOKEN.lastIndex - token.length;
    return true;
  };
  const take = (expected: string) => token === expected && next();
  const member = () => /^"./.test(token) && next() && take(":") && value();
  const rest = (item: () => boolean, end: string): boolean => {
    if (take(end)) return true;
    do if (!item()) return false;
    while (take(","));
    return take(end);
  };
  const value = (): boolean => {
    if (take("{")) return rest(member, "}");
    return take("[") ? rest(value, "]") : /^(\d|[-"tfn].)/.test(token) && next();
  };
  next();
  value();
  const lines = json.slice(0, start).split("\n");
  const what = token ? `an unexpected ${token.length > 1 ? token.slice(0, 30) : `"${token}"`}` : "an early end";
  return `${token === '"' ? "a malformed string" : what} at line ${lines.length}, column ${[...(lines.at(-1) ?? "")].length + 1}`;
}
