//! An embed's options, as `embed.html` takes them in its query, and the HTML that puts an embed in a page.

/// The panes, by the names that the options give them.
pub const PANES: [&str; 4] = ["source", "stores", "output", "problems"];
/// The first follows the reader's system.
pub const THEMES: [&str; 3] = ["auto", "light", "dark"];
/// A plain frame cannot size itself.
const FRAME_HEIGHT: u32 = 480;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// One of the [`THEMES`].
    pub theme: &'static str,
    pub read_only: bool,
    /// Which of the [`PANES`] show. With none chosen, all do that have something to show.
    // A computed length makes Rust 1.95 crash where another crate updates this struct.
    pub panes: [bool; 4],
}

impl Default for Options {
    fn default() -> Self {
        Self { theme: THEMES[0], read_only: false, panes: Default::default() }
    }
}

impl Options {
    /// Reads the options through a lookup of the query's parameters. Letter case and unknown values are passed over.
    pub fn read(parameter: impl Fn(&str) -> Option<String>) -> Self {
        let [theme, panes] = ["theme", "panes"].map(|name| parameter(name).unwrap_or_default().to_ascii_lowercase());
        Self {
            theme: THEMES.into_iter().find(|known| *known == theme).unwrap_or(THEMES[0]),
            read_only: parameter("readonly").is_some(),
            panes: PANES.map(|pane| panes.split([',', ' ']).any(|name| name == pane)),
        }
    }

    /// Those that differ from the defaults. The element's attributes and the frame's parameters are the same.
    fn pairs(&self) -> Vec<(&'static str, String)> {
        let panes: Vec<_> = PANES.into_iter().zip(self.panes).filter(|(_, shown)| *shown).map(|(it, _)| it).collect();
        let all = [
            (self.theme != THEMES[0]).then(|| ("theme", self.theme.to_owned())),
            self.read_only.then(|| ("readonly", String::new())),
            (!panes.is_empty()).then(|| ("panes", panes.join(","))),
        ];
        all.into_iter().flatten().collect()
    }

    /// The address of the frame that shows a link's scenario. `site` ends in a slash.
    pub fn frame_address(&self, site: &str, link: &str) -> String {
        let mut address = format!("{site}embed.html");
        for (position, (name, value)) in self.pairs().into_iter().enumerate() {
            address += &format!("{}{name}={value}", if position == 0 { '?' } else { '&' });
        }
        address + link.find('#').map_or("", |fragment| &link[fragment..])
    }

    pub fn frame_snippet(&self, site: &str, link: &str) -> String {
        let address = escape(&self.frame_address(site, link));
        format!(
            "<iframe src=\"{address}\" title=\"Wadi example\" width=\"100%\" height=\"{FRAME_HEIGHT}\" \
             loading=\"lazy\" allow=\"clipboard-write\"></iframe>\n"
        )
    }

    /// `source` is what a reader without JavaScript sees.
    pub fn element_snippet(&self, site: &str, link: &str, source: &str) -> String {
        let mut attributes = String::new();
        for (name, value) in self.pairs() {
            attributes += &if value.is_empty() { format!(" {name}") } else { format!(" {name}=\"{value}\"") };
        }
        let (site, link, source) = (escape(site), escape(link), escape(source));
        format!(
            "<script src=\"{site}embed.js\" defer></script>\n\
             <wadi-embed{attributes} src=\"{link}\">\n<pre><code>{source}</code></pre>\n</wadi-embed>\n"
        )
    }
}

/// Keeps text as text in HTML, and in what site generators make HTML from: they expand `{{`, and in Markdown a blank
/// line ends the HTML.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let mut line_is_blank = false;
    for character in text.chars() {
        if matches!(character, '&' | '<' | '>' | '"' | '{' | '\r') || character == '\n' && line_is_blank {
            escaped += &format!("&#{};", u32::from(character));
        } else {
            escaped.push(character);
        }
        line_is_blank = character == '\n' || line_is_blank && matches!(character, ' ' | '\t');
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_survive_the_frames_address() {
        let options = Options { theme: "dark", read_only: true, panes: [true, false, true, false] };
        let address = options.frame_address("/wadi/", "https://example.com/#v1=abc");
        assert_eq!(address, "/wadi/embed.html?theme=dark&readonly=&panes=source,output#v1=abc");
        let pairs = options.pairs();
        assert_eq!(Options::read(|name| pairs.iter().find(|it| it.0 == name).map(|it| it.1.clone())), options);
        assert_eq!(Options::default().frame_address("/", "#v1=abc"), "/embed.html#v1=abc");
    }

    #[test]
    fn escaped_text_has_no_markup_no_action_and_no_blank_line() {
        assert_eq!(escape("<a b=\"&\">\n \n{{ x }}\n"), "&#60;a b=&#34;&#38;&#34;&#62;\n &#10;&#123;&#123; x }}\n");
    }
}
