use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use super::{Value, heap};
use crate::types::Ty;

/// A Go slice. It derefs to its items.
#[derive(Clone)]
pub struct List(Rc<Contents>);

struct Contents {
    ty: Ty,
    items: Vec<Value>,
    sorted: OnceCell<Box<[Value]>>,
    capacity: usize,
    nil: bool,
}

impl List {
    pub fn new(ty: Ty, items: Vec<Value>) -> Self {
        Self::build(ty, items, 0, false)
    }

    pub fn nil(ty: Ty) -> Self {
        Self::build(ty, Vec::new(), 0, true)
    }

    /// Nil when there are no items, as a slice that Go code only appends to is.
    pub fn appended(ty: Ty, items: Vec<Value>) -> Self {
        let nil = items.is_empty();
        Self::build(ty, items, 0, nil)
    }

    /// With a Go `cap` above its length, which `spew` prints.
    pub fn with_capacity(ty: Ty, items: Vec<Value>, capacity: usize) -> Self {
        Self::build(ty, items, capacity, false)
    }

    fn build(ty: Ty, items: Vec<Value>, capacity: usize, nil: bool) -> Self {
        let contents = Contents { ty, capacity: capacity.max(items.len()), items, sorted: OnceCell::new(), nil };
        heap::claim(contents.size());
        Self(Rc::new(contents))
    }

    #[inline]
    pub fn ty(&self) -> Ty {
        self.0.ty
    }

    pub fn is_nil(&self) -> bool {
        self.0.nil
    }

    pub fn capacity(&self) -> usize {
        self.0.capacity
    }

    /// Sorts strings in place, for every holder of this slice: the one change that Go templates can make to one.
    pub fn sort_strings(&self) {
        self.0.sorted.get_or_init(|| {
            let mut items = self.0.items.clone();
            items.sort_unstable_by(|left, right| left.bytes().cmp(right.bytes()));
            items.into()
        });
    }

    /// Whether nothing else holds this slice.
    pub(crate) fn is_unique(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }

    /// Whether both are the very same slice.
    pub fn is_same(&self, other: &List) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Contents {
    fn size(&self) -> usize {
        (2 + self.items.capacity()) * heap::VALUE_BYTES
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        heap::give_back(self.size());
        heap::drop_contents(std::mem::take(&mut self.items));
    }
}

impl Deref for List {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        self.0.sorted.get().map_or(&self.0.items, |sorted| sorted)
    }
}
