use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::rc::{Rc, Weak};

use super::{Value, heap};
use crate::types::Ty;

/// A B-tree node, which even one entry takes whole.
const BASE_BYTES: usize = 24 * heap::VALUE_BYTES;
const ENTRY_BYTES: usize = 4 * heap::VALUE_BYTES;

thread_local! {
    static GUARDS: Cell<usize> = const { Cell::new(0) };
    static MAYBE_CYCLIC: RefCell<Vec<Weak<Contents>>> = const { RefCell::new(Vec::new()) };
}

/// A Go map: every clone sees a change. Entries come in the order that `range` and `fmt` give them.
#[derive(Clone)]
pub struct Map(Rc<Contents>);

struct Contents {
    ty: Ty,
    entries: RefCell<BTreeMap<Key, Value>>,
    nil: bool,
    maybe_cyclic: Cell<bool>,
}

impl Map {
    pub fn new(ty: Ty) -> Self {
        Self::build(ty, false)
    }

    pub fn nil(ty: Ty) -> Self {
        Self::build(ty, true)
    }

    fn build(ty: Ty, nil: bool) -> Self {
        heap::claim(BASE_BYTES);
        Self(Rc::new(Contents { ty, entries: RefCell::default(), nil, maybe_cyclic: Cell::new(false) }))
    }

    #[inline]
    pub fn ty(&self) -> Ty {
        self.0.ty
    }

    /// Go panics on a write to a nil map; callers check this first.
    pub fn is_nil(&self) -> bool {
        self.0.nil
    }

    pub fn len(&self) -> usize {
        self.0.entries.borrow().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn get(&self, key: impl Into<Value>) -> Option<Value> {
        self.0.entries.borrow().get(&Key(key.into())).cloned()
    }

    pub fn insert(&self, key: Value, value: Value) {
        let holds_others = matches!(value, Value::List(_) | Value::Map(_) | Value::Struct(_) | Value::Pointer(..));
        if holds_others && !self.0.maybe_cyclic.get() && !self.is_unique() {
            self.0.maybe_cyclic.set(true);
            MAYBE_CYCLIC.with_borrow_mut(|maps| maps.push(Rc::downgrade(&self.0)));
        }
        let replaced = self.0.entries.borrow_mut().insert(Key(key), value);
        if replaced.is_none() {
            heap::claim(ENTRY_BYTES);
        }
    }

    pub fn remove(&self, key: impl Into<Value>) -> Option<Value> {
        let removed = self.0.entries.borrow_mut().remove(&Key(key.into()));
        removed.inspect(|_| heap::give_back(ENTRY_BYTES))
    }

    /// A copy of the entries, so that the map may change while they are walked.
    pub fn entries(&self) -> Vec<(Value, Value)> {
        self.0.entries.borrow().iter().map(|(key, value)| (key.0.clone(), value.clone())).collect()
    }

    pub fn keys(&self) -> Vec<Value> {
        self.0.entries.borrow().keys().map(|key| key.0.clone()).collect()
    }

    /// Whether both are the very same map.
    pub fn is_same(&self, other: &Map) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Whether nothing else holds this map.
    pub(crate) fn is_unique(&self) -> bool {
        Rc::strong_count(&self.0) == 1
    }
}

impl Contents {
    fn clear(&self) {
        let entries = self.entries.take();
        heap::give_back(entries.len() * ENTRY_BYTES);
        heap::drop_contents(entries);
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        heap::give_back(BASE_BYTES);
        self.clear();
    }
}

/// Frees maps that hold themselves, which reference counts alone never would.
///
/// When the last guard of a thread is dropped, every map that may hold itself is emptied.
/// Keep one for as long as any value is needed.
pub struct CycleGuard(PhantomData<Rc<()>>);

impl Default for CycleGuard {
    fn default() -> Self {
        GUARDS.set(GUARDS.get() + 1);
        Self(PhantomData)
    }
}

impl Drop for CycleGuard {
    fn drop(&mut self) {
        GUARDS.set(GUARDS.get() - 1);
        if GUARDS.get() == 0 {
            MAYBE_CYCLIC.take().iter().filter_map(Weak::upgrade).for_each(|map| map.clear());
        }
    }
}

struct Key(Value);

impl Key {
    /// Go orders keys of different types by the addresses of those types.
    fn type_rank(&self) -> u8 {
        match self.0 {
            Value::Nil => 0,
            Value::String(..) => 1,
            Value::Uint(..) => 2,
            Value::Int(..) => 3,
            Value::Float(_) => 4,
            Value::Bool(_) => 5,
            _ => 6,
        }
    }
}

impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Value::String(left, ours), Value::String(right, theirs)) if ours == theirs => left.cmp(right),
            (Value::Int(left, ours), Value::Int(right, theirs)) if ours == theirs => left.cmp(right),
            (Value::Uint(left, ours), Value::Uint(right, theirs)) if ours == theirs => left.cmp(right),
            (Value::Float(left), Value::Float(right)) => (left + 0.0).total_cmp(&(right + 0.0)),
            (Value::Bool(left), Value::Bool(right)) => left.cmp(right),
            (left, right) => (self.type_rank(), left.type_name()).cmp(&(other.type_rank(), right.type_name())),
        }
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}
