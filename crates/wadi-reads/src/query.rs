//! The grammar that Consul's and Nomad's queries share, such as `tag.name?partition=p@dc~near|filter`.

use wadi_template::strconv::quote;

use crate::ConsulScope;

/// Reads a query from left to right. A malformed part shows only at [`finish`](Self::finish).
pub(crate) struct Scanner<'a> {
    /// How errors name this kind of query, such as `kv.get`.
    label: &'static str,
    whole: &'a str,
    rest: &'a str,
    is_valid: bool,
}

/// A Consul query's `?parameters@datacenter`, not yet checked.
pub(crate) struct RawScope<'a> {
    label: &'static str,
    parameters: &'a str,
    datacenter: String,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(label: &'static str, query: &'a str) -> Self {
        Self { label, whole: query, rest: query, is_valid: true }
    }

    fn take(&mut self, accepts: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !accepts(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    pub(crate) fn require(&mut self, condition: bool) {
        self.is_valid &= condition;
    }

    /// Passes over a text, if it comes next.
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// All up to one of `ends`, less one leading slash. A slash alone stays.
    pub(crate) fn path(&mut self, ends: &[char]) -> &'a str {
        let path = self.take(|c| !ends.contains(&c));
        path.strip_prefix('/').filter(|rest| !rest.is_empty()).unwrap_or(path)
    }

    /// One or more letters, digits, underscores or characters of `punctuation`.
    pub(crate) fn word(&mut self, punctuation: &str) -> &'a str {
        let word = self.take(|c| c.is_ascii_alphanumeric() || c == '_' || punctuation.contains(c));
        self.require(!word.is_empty());
        word
    }

    /// The word after a mark, or nothing if the mark does not come next.
    pub(crate) fn marked(&mut self, mark: &str, punctuation: &str) -> &'a str {
        if self.eat(mark) { self.word(punctuation) } else { "" }
    }

    /// `name` or `tag.name`, as the tag and the name. The tag may have dots of its own.
    pub(crate) fn tagged_name(&mut self) -> (String, String) {
        let word = self.word("=:.-");
        let (tag, name) = word.rsplit_once('.').unwrap_or(("", word));
        self.require(!name.is_empty() && !name.contains(['=', ':']) && (!tag.is_empty() || name == word));
        (tag.to_owned(), name.to_owned())
    }

    pub(crate) fn parameters(&mut self) -> RawScope<'a> {
        RawScope { label: self.label, parameters: self.marked("?", "-=&"), datacenter: String::new() }
    }

    pub(crate) fn scope(&mut self) -> RawScope<'a> {
        let parameters = self.parameters();
        RawScope { datacenter: self.marked("@", ".-").to_owned(), ..parameters }
    }

    pub(crate) fn finish(&self) -> Result<(), String> {
        if self.is_valid && self.rest.is_empty() { Ok(()) } else { Err(invalid_format(self.label, self.whole)) }
    }
}

pub(crate) fn invalid_format(label: &str, query: &str) -> String {
    format!("{label}: invalid format: {}", quote(query))
}

impl RawScope<'_> {
    /// The scope of a query that accepts `peer` and `sameness-group` but makes no use of them.
    pub(crate) fn local(self) -> Result<ConsulScope, String> {
        Ok(ConsulScope { peer: String::new(), sameness_group: String::new(), ..self.checked()? })
    }

    pub(crate) fn checked(self) -> Result<ConsulScope, String> {
        let mut scope = ConsulScope { datacenter: self.datacenter, ..ConsulScope::default() };
        // From the end, since the first of two values counts.
        for parameter in self.parameters.rsplit('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            *match name {
                "ns" => &mut scope.namespace,
                "peer" => &mut scope.peer,
                "partition" => &mut scope.partition,
                "sameness-group" => &mut scope.sameness_group,
                _ => {
                    let (label, name, all) = (self.label, quote(name), quote(self.parameters));
                    return Err(format!(
                        "{label}: invalid query parameter key {name} in query {all}: \
                         supported keys: ns,peer,partition,sameness-group"
                    ));
                }
            } = value.to_owned();
        }
        Ok(scope)
    }
}

/// The path that an HTTP server serves: without `.`, `..` or repeated slashes, but with any closing slash.
pub(crate) fn served_path(path: &str) -> String {
    if path.split('/').all(|step| !matches!(step, "" | "." | "..")) {
        return path.to_owned();
    }
    let cleaned = wadi_functions::path::clean(format!("/{path}").as_bytes());
    let mut served = String::from_utf8_lossy(cleaned.get(1..).unwrap_or_default()).into_owned();
    if path.ends_with('/') && !served.is_empty() {
        served.push('/');
    }
    served
}
