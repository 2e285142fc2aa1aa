use fnv::FnvHashSet;

/// What a `define` or `block` starts afresh.
#[derive(Default)]
pub(super) struct Scope {
    /// The symbols of the variables in sight, in the order that they came into it.
    variables: Vec<usize>,
    in_sight: FnvHashSet<usize>,
    pub(super) loops: usize,
    /// Whether Go would name the latest action's line in an error of the lexer's.
    pub(super) in_action: bool,
}

impl Scope {
    pub(super) fn declare(&mut self, symbol: usize) {
        if self.in_sight.insert(symbol) {
            self.variables.push(symbol);
        }
    }

    pub(super) fn is_in_sight(&self, symbol: usize) -> bool {
        self.in_sight.contains(&symbol)
    }

    pub(super) fn count(&self) -> usize {
        self.variables.len()
    }

    pub(super) fn keep_first(&mut self, count: usize) {
        for symbol in self.variables.drain(count..) {
            self.in_sight.remove(&symbol);
        }
    }
}
