//! From a byte of the output back to what wrote it, and quoting what an action writes.

use wadi_template::{Span, Write};

use super::values::text_field;
use super::{PassView, Site};
use crate::explain::problem::Repair;

impl<'a> PassView<'a> {
    /// The writes that put something into a stretch of the output. The pass has to be traced.
    pub(crate) fn writes_in(self, stretch: Span) -> impl DoubleEndedIterator<Item = &'a Write> + Clone {
        let writes = &self.pass.record.writes;
        let first = writes.partition_point(|write| write.output.end <= stretch.start);
        let end = writes.partition_point(|write| write.output.start < stretch.end);
        writes[first..end.max(first)].iter().filter(|write| !write.output.is_empty())
    }

    pub(crate) fn written(self, write: &Write) -> &'a [u8] {
        &self.pass.output[write.output.clone()]
    }

    /// The last command of the action that made a write. Plain text has none.
    pub(crate) fn writer(self, write: &Write) -> Option<Site<'a>> {
        self.outline.site(write.node?)
    }

    /// Where a byte of the output was typed: that very byte in plain text, or else the action's pipeline.
    pub(crate) fn typed(self, offset: usize) -> Span {
        let Some(write) = self.writes_in(Span::new(0, offset + 1)).next_back() else { return Span::default() };
        let start =
            (write.span.start + offset.saturating_sub(write.output.start)).min(write.span.end.saturating_sub(1));
        self.writer(write).map_or(Span::new(start, start + 1), |site| site.span())
    }

    /// Lets `toJSON` quote an action's value, in place of any quotes typed around it.
    pub(crate) fn quote_as_json(self, site: Site<'a>) -> Repair {
        let field = text_field(&self.value(site).unwrap_or_default());
        let encoded = || self.then(site, field, "toJSON").titled("Quote it with `toJSON`");
        let (before, after) = (&self.template.text()[..site.tag.start], &self.template.text()[site.tag.end..]);
        let (before, after) =
            (before.rsplit('\n').next().unwrap_or_default(), after.lines().next().unwrap_or_default());
        let without = |open: usize, close: usize| {
            let (open, close) = (site.tag.start - before.len() + open, site.tag.end + close);
            encoded().replace(Span::new(open, open + 1), "").replace(Span::new(close, close + 1), "")
        };
        let marks = ['"', '\''].into_iter();
        let adjacent = marks
            .clone()
            .filter(|&mark| before.ends_with(mark) && after.starts_with(mark))
            .map(|_| without(before.len() - 1, 0));
        // Nomad's env parser joins quoted and bare parts, so the quotes around a longer value can go too.
        let whole_value =
            marks.filter_map(|mark| Some(without(before.rfind(&format!("={mark}"))? + 1, after.rfind(mark)?)));
        adjacent.chain(whole_value.filter(|_| self.template.sets_env())).next().unwrap_or_else(encoded)
    }
}
