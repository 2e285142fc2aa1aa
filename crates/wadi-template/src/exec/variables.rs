use super::Slot;
use crate::syntax::ROOT_VARIABLE;

const UNBOUND: usize = usize::MAX;

/// The stack of variables, each found by its symbol in one step.
pub(super) struct Variables {
    stack: Vec<Binding>,
    /// For each symbol, the place of its newest binding.
    newest: Vec<usize>,
    /// Bindings below this belong to calling templates, and are out of sight.
    floor: usize,
}

struct Binding {
    slot: Slot,
    symbol: usize,
    shadowed: usize,
}

impl Variables {
    pub(super) fn new(symbols: usize) -> Self {
        Self { stack: Vec::new(), newest: vec![UNBOUND; symbols], floor: 0 }
    }

    #[inline]
    pub(super) fn height(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub(super) fn declare(&mut self, symbol: usize, slot: Slot) {
        let shadowed = std::mem::replace(&mut self.newest[symbol], self.stack.len());
        self.stack.push(Binding { slot, symbol, shadowed });
    }

    #[inline]
    pub(super) fn get(&mut self, symbol: usize) -> Option<&mut Slot> {
        let place = self.newest[symbol];
        self.stack.get_mut(place).filter(|_| place >= self.floor).map(|binding| &mut binding.slot)
    }

    #[inline]
    pub(super) fn unwind(&mut self, height: usize) {
        while self.stack.len() > height {
            if let Some(binding) = self.stack.pop() {
                self.newest[binding.symbol] = binding.shadowed;
            }
        }
    }

    /// Hides all variables and binds `$`. Gives the floor to come back to.
    pub(super) fn enter_template(&mut self, data: Slot) -> usize {
        let floor = std::mem::replace(&mut self.floor, self.stack.len());
        self.declare(ROOT_VARIABLE, data);
        floor
    }

    pub(super) fn leave_template(&mut self, floor: usize) {
        self.unwind(self.floor);
        self.floor = floor;
    }
}
