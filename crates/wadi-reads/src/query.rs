//! The grammar that Consul's and Nomad's queries share, such as `tag.name?partition=p@dc~near|filter`.

use wadi_template::Call;
use wadi_template::strconv::quote;

use crate::consul::scope::Names;
use crate::{ConsulScope, Reads};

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
    datacenter: &'a str,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(label: &'static str, query: &'a str) -> Self {
        Self { label, whole: query, rest: query, is_valid: true }
    }

    /// `accepts` has to treat all bytes outside ASCII alike, so that no character is split.
    fn take(&mut self, accepts: impl Fn(u8) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.bytes().take_while(|byte| accepts(*byte)).count());
        self.rest = rest;
        taken
    }

    pub(crate) fn require(&mut self, condition: bool) {
        self.is_valid &= condition;
    }

    /// Passes over a text, if it comes next.
    #[inline]
    pub(crate) fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// All up to one of `ends`, less one leading slash. A slash alone stays.
    pub(crate) fn path(&mut self, ends: &[u8]) -> &'a str {
        let path = self.take(|byte| ends.iter().all(|end| *end != byte));
        path.strip_prefix('/').filter(|rest| !rest.is_empty()).unwrap_or(path)
    }

    /// One or more letters, digits, underscores or characters of `punctuation`.
    pub(crate) fn word(&mut self, punctuation: &str) -> &'a str {
        let word =
            self.take(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || punctuation.as_bytes().contains(&byte));
        self.require(!word.is_empty());
        word
    }

    /// The word after a mark, or nothing if the mark does not come next.
    #[inline]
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

    #[inline]
    pub(crate) fn parameters(&mut self) -> RawScope<'a> {
        RawScope { label: self.label, parameters: self.marked("?", "-=&"), datacenter: "" }
    }

    #[inline]
    pub(crate) fn scope(&mut self) -> RawScope<'a> {
        let parameters = self.parameters();
        RawScope { datacenter: self.marked("@", ".-"), ..parameters }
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
    #[inline]
    pub(crate) fn local(self, call: &mut Call<'_>) -> Result<ConsulScope, String> {
        if self.parameters.is_empty() && self.datacenter.is_empty() {
            return Ok(ConsulScope::default());
        }
        Ok(Names { peer: String::new(), sameness_group: String::new(), ..self.names(call)? }.into())
    }

    pub(crate) fn checked(self, call: &mut Call<'_>) -> Result<ConsulScope, String> {
        self.names(call).map(ConsulScope::from)
    }

    pub(crate) fn names(self, call: &mut Call<'_>) -> Result<Names, String> {
        let mut scope = Names { datacenter: self.datacenter.to_owned(), ..Names::default() };
        // From the end, since the first of two values counts.
        for parameter in self.parameters.rsplit('&').filter(|parameter| !parameter.is_empty()) {
            let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
            let knows_groups = !call.state::<Reads>().servers.conduct.lacks_sameness_groups;
            *match name {
                "ns" => &mut scope.namespace,
                "peer" => &mut scope.peer,
                "partition" => &mut scope.partition,
                "sameness-group" if knows_groups => &mut scope.sameness_group,
                _ => {
                    let (label, name, all) = (self.label, quote(name), quote(self.parameters));
                    let more = if knows_groups { ",sameness-group" } else { "" };
                    return Err(format!(
                        "{label}: invalid query parameter key {name} in query {all}: supported keys: ns,peer,partition{more}"
                    ));
                }
            } = value.to_owned();
        }
        Ok(scope)
    }
}
