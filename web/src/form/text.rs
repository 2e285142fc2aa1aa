//! Values that are edited as text.

use wadi_stores::{Fields, Json};
use yew::prelude::*;

use super::{Form, Handle, Part};
use crate::ui::{Accept, Input, Shape, Streak};

pub(crate) trait AsText: Sized + 'static {
    const SHAPE: Shape = Shape::Line;

    fn to_text(&self) -> String;

    /// An error is a sentence to show under the field.
    fn from_text(text: &str) -> Result<Self, String>;
}

impl AsText for String {
    fn to_text(&self) -> String {
        self.clone()
    }

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

macro_rules! whole_numbers {
    ($($number:ty),*) => {$(
        impl AsText for $number {
            fn to_text(&self) -> String {
                self.to_string()
            }

            fn from_text(text: &str) -> Result<Self, String> {
                text.trim().parse().map_err(|_| format!("Type a whole number from 0 to {}.", Self::MAX))
            }
        }
    )*};
}
whole_numbers!(u16, u32, u64);

/// An empty field stands for no value.
impl<T: AsText> AsText for Option<T> {
    const SHAPE: Shape = T::SHAPE;

    fn to_text(&self) -> String {
        self.as_ref().map(T::to_text).unwrap_or_default()
    }

    fn from_text(text: &str) -> Result<Self, String> {
        (!text.is_empty()).then(|| T::from_text(text)).transpose()
    }
}

/// One item a line, since a tag may hold commas and spaces.
impl AsText for Vec<String> {
    const SHAPE: Shape = Shape::Lines;

    fn to_text(&self) -> String {
        self.join("\n")
    }

    fn from_text(text: &str) -> Result<Self, String> {
        Ok(text.lines().filter(|line| !line.is_empty()).map(str::to_owned).collect())
    }
}

impl AsText for Json {
    const SHAPE: Shape = Shape::Lines;

    fn to_text(&self) -> String {
        self.to_string()
    }

    fn from_text(text: &str) -> Result<Self, String> {
        text.parse().map_err(|error| format!("Not JSON: {error}."))
    }
}

impl AsText for Fields {
    const SHAPE: Shape = Shape::Lines;

    fn to_text(&self) -> String {
        Json::Object(self.clone()).to_text()
    }

    fn from_text(text: &str) -> Result<Self, String> {
        Json::from_text(text)?.as_object().cloned().ok_or_else(|| "Type a JSON object.".to_owned())
    }
}

impl<T: 'static> Handle<T> {
    /// Stores typed text as `parse` reads it. `show` is the reverse of `parse`.
    pub(super) fn accept(&self, parse: fn(&str) -> Result<T, String>, show: fn(&T) -> String) -> Accept {
        let handle = self.clone();
        Callback::from(move |(text, streak): (String, Streak)| {
            let parsed = parse(&text)?;
            let shown = show(&parsed);
            handle.typed(streak, |value| *value = parsed);
            Ok(shown)
        })
    }
}

impl<T: AsText> Part<'_, T> {
    pub(crate) fn input(&self, label: &str, placeholder: &str) -> Html {
        self.sized_input(label, placeholder, T::SHAPE)
    }

    /// An input for a value that may have many lines.
    pub(crate) fn long_input(&self, label: &str) -> Html {
        self.sized_input(label, "", Shape::Lines)
    }

    /// An input for a value that nearly always has one line.
    pub(crate) fn value_input(&self, label: &str) -> Html {
        self.sized_input(label, "", Shape::Value)
    }

    /// An input for a name or a path.
    pub(crate) fn name_input(&self, label: &str) -> Html {
        self.sized_input(label, "", Shape::Name)
    }

    /// An input under its caption. The placeholder is the default, or an example.
    pub(crate) fn field(&self, caption: &'static str, placeholder: &str) -> Html {
        self.captioned(caption, self.input(caption, placeholder))
    }

    pub(crate) fn long_field(&self, caption: &'static str) -> Html {
        html! { <div class="whole-row">{self.captioned(caption, self.long_input(caption))}</div> }
    }

    fn sized_input(&self, label: &str, placeholder: &str, shape: Shape) -> Html {
        let accept = self.handle.accept(T::from_text, T::to_text);
        self.form.input(self.handle.pointer.clone(), label, placeholder, shape, self.value.to_text(), accept)
    }
}

impl Form {
    pub(crate) fn input(
        &self,
        pointer: AttrValue,
        label: &str,
        placeholder: &str,
        shape: Shape,
        value: String,
        accept: Accept,
    ) -> Html {
        let (session, label, placeholder) = (self.session.clone(), label.to_owned(), placeholder.to_owned());
        html! { <Input {session} {pointer} {label} {placeholder} {shape} {value} {accept} /> }
    }
}
