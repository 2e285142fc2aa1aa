use std::any::{Any, TypeId};

/// What functions keep between calls or get from their host, one value of each Rust type.
#[derive(Default)]
pub struct States(Vec<State>);

struct State {
    ty: TypeId,
    value: Box<dyn Any>,
    is_from_host: bool,
}

impl States {
    pub fn set<T: Any>(&mut self, value: T) {
        self.replace(State { ty: TypeId::of::<T>(), value: Box::new(value), is_from_host: true });
    }

    /// The state of this type, made on first use.
    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        let index = self.position(TypeId::of::<T>(), || Box::<T>::default());
        self.0[index].value.downcast_mut().expect("the state was found by its type")
    }

    /// Moves out the state of this type.
    pub fn take<T: Any + Default>(&mut self) -> T {
        let index = self.position(TypeId::of::<T>(), || Box::<T>::default());
        *self.0.remove(index).value.downcast().expect("the state was found by its type")
    }

    /// Forgets what functions have kept, and keeps what was [`set`](Self::set).
    pub fn start_afresh(&mut self) {
        self.0.retain(|state| state.is_from_host);
    }

    fn replace(&mut self, state: State) {
        self.0.retain(|held| held.ty != state.ty);
        self.0.push(state);
    }

    fn position(&mut self, ty: TypeId, make: fn() -> Box<dyn Any>) -> usize {
        self.0.iter().position(|state| state.ty == ty).unwrap_or_else(|| {
            self.0.push(State { ty, value: make(), is_from_host: false });
            self.0.len() - 1
        })
    }
}
