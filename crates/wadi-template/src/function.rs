//! Declaring functions and methods, and what their bodies can reach.

use std::any::Any;
use std::fmt::Write;

use crate::types::Ty;
use crate::{Budget, Limit, Note, Span, States, Templates, Value};

/// A function or method, declared once: argument checks, completion, hover and the reference all read this.
pub struct Function {
    pub name: &'static str,
    pub params: &'static [Param],
    /// The parameter that takes any further arguments.
    pub variadic: Option<Param>,
    pub result: Ty,
    pub help: &'static str,
    /// A template that calls the function, and what it renders. Methods have none.
    pub example: Option<(&'static str, &'static str)>,
    /// Gets arguments that already fit the parameters.
    pub body: fn(&mut Call<'_>, &[Value]) -> CallResult,
}

pub struct Param {
    pub name: &'static str,
    pub ty: Ty,
}

impl Param {
    /// The name without the underscore that marks a parameter as unused in Rust.
    #[doc(hidden)]
    pub const fn plain_name(name: &'static str) -> &'static str {
        if let [b'_', ..] = name.as_bytes() { name.split_at(1).1 } else { name }
    }
}

impl Function {
    /// The parameter that takes the argument at `index`.
    #[inline]
    pub fn param(&self, index: usize) -> Option<&Param> {
        self.params.get(index).or(self.variadic.as_ref())
    }

    /// The Go signature under the name that a template calls it by.
    pub fn signature(&self, name: &str) -> String {
        let fixed = self.params.iter().map(|param| format!("{} {}", param.name, param.ty));
        let rest = self.variadic.iter().map(|param| format!("{} ...{}", param.name, param.ty));
        let mut signature = format!("{name}({})", fixed.chain(rest).collect::<Vec<_>>().join(", "));
        _ = write!(signature, " {}", self.result);
        signature.replace("interface {}", "any")
    }
}

impl std::fmt::Debug for Function {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

pub type CallResult = Result<Value, CallError>;

/// Why a call gave no value.
#[derive(Clone, Debug, PartialEq)]
pub enum CallError {
    /// An error or panic of the Go function, in its words.
    Failed(String),
    Limit(Limit),
    /// Only a mock could say what the real function returns, and the scenario has none.
    MockMissing {
        /// What to add, as a noun phrase.
        what: String,
        /// Where it goes in the scenario, as a JSON Pointer.
        pointer: String,
    },
    /// The code that the call needs lies in a module that has not been loaded.
    EngineIncomplete,
}

impl From<String> for CallError {
    fn from(message: String) -> Self {
        Self::Failed(message)
    }
}

impl From<&str> for CallError {
    fn from(message: &str) -> Self {
        Self::Failed(message.to_owned())
    }
}

impl From<Limit> for CallError {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// The running template, as far as a function may use it.
pub(crate) trait Runtime {
    fn states(&mut self) -> &mut States;
    fn budget(&mut self) -> &mut Budget;
    fn execute_template(&mut self, name: &[u8], data: Value) -> CallResult;
    fn execute_in(&mut self, templates: &Templates, name: &str, data: Value) -> CallResult;
}

/// One call of a function or method.
pub struct Call<'a> {
    pub(crate) runtime: &'a mut dyn Runtime,
    pub(crate) receiver: &'a Value,
    pub(crate) span: Span,
    /// One bit for each of the first arguments that came out of an interface-typed slot.
    pub(crate) boxed: u8,
    pub(crate) origin: Option<usize>,
    pub(crate) only_copies: bool,
    pub(crate) note: Option<Box<Note>>,
}

impl<'a> Call<'a> {
    /// The value that a method is called on: the pointer for a pointer type's method, else what it points to.
    pub fn receiver(&self) -> &'a Value {
        self.receiver
    }

    /// The function's name and its written arguments.
    pub fn span(&self) -> Span {
        self.span
    }

    pub fn state<T: Any + Default>(&mut self) -> &mut T {
        self.runtime.states().get()
    }

    /// Pays for work beyond one scan of the string and list arguments and of the result, which the caller pays for.
    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        self.runtime.budget().spend(steps)
    }

    /// Says that the function merely copies or keeps its texts, so that the caller pays for a copy and not for a scan.
    pub fn only_copies(&mut self) {
        self.only_copies = true;
    }

    pub fn budget(&mut self) -> &mut Budget {
        self.runtime.budget()
    }

    /// Marks the result with a number of the host's, so that a trace can tell which output came from it.
    pub fn set_origin(&mut self, origin: usize) {
        self.origin = Some(origin);
    }

    /// Renders a named template of the running set, and gives its output.
    pub fn execute_template(&mut self, name: &[u8], data: Value) -> CallResult {
        self.runtime.execute_template(name, data)
    }

    /// Renders a named template of another set, with this run's states and options, and gives its output.
    pub fn execute_in(&mut self, templates: &Templates, name: &str, data: Value) -> CallResult {
        self.runtime.execute_in(templates, name, data)
    }
}

/// Declares a `&[Function]`.
///
/// ```
/// use wadi_template::{Value, functions, types::STRINGS};
///
/// functions! {
///     pub static EXAMPLES;
///
///     /// Puts a prefix before each word.
///     #[example(r#"{{ prefix "-" "a" "b" }}"# => "[-a -b]")]
///     "prefix"(_, prefix: string; words: ...string) -> STRINGS {
///         Ok(Value::strings(words.iter().map(|word| [prefix, word.bytes()].concat())))
///     }
/// }
/// assert_eq!(EXAMPLES[0].signature("prefix"), "prefix(prefix string, words ...string) []string");
/// ```
///
/// The first name in the parentheses takes the [`Call`]. The body gets each parameter as follows.
///
/// | declared | Go type | the body gets |
/// | --- | --- | --- |
/// | `string` | `string` | `&Str` |
/// | `int`, `int64` | the same | `i64` |
/// | `float64` | `float64` | `f64` |
/// | `bool` | `bool` | `bool` |
/// | `strings`, `list` | `[]string`, `[]interface {}` | `&List` |
/// | `dict` | `map[string]interface {}` | `&Map` |
/// | `any` | `interface {}` | `&Value` |
/// | the name of a static [`Type`](crate::Type) | that type | `&Value` |
/// | `...` before any of these | variadic | `&[Value]` |
#[macro_export]
macro_rules! functions {
    (
        $(#[$meta:meta])* $visibility:vis static $list:ident;
        $(
            #[doc = $help:literal]
            $(#[example($example:expr => $output:expr)])?
            $name:literal ($call:tt $(, $param:ident : $ty:ident)* $(; $rest:ident : ... $rest_ty:ident)?)
                -> $result:ident $body:block
        )*
    ) => {
        $(#[$meta])* $visibility static $list: &[$crate::Function] = &[$(
            $crate::Function {
                name: $name,
                params: &[$($crate::functions!(@param $param $ty)),*],
                variadic: $crate::functions!(@option $($crate::functions!(@param $rest $rest_ty))?),
                result: $crate::functions!(@type $result),
                help: $help.trim_ascii(),
                example: $crate::functions!(@option $(($example, $output))?),
                body: |$call, _arguments| {
                    #[allow(irrefutable_let_patterns, clippy::redundant_at_rest_pattern)]
                    let [$($param,)* $($rest @ ..)?] = _arguments else {
                        return $crate::Function::misfit();
                    };
                    $(let $param = $crate::functions!(@bind $ty $param);)*
                    $body
                },
            }
        ),*];
    };
    (@option) => { None };
    (@option $value:expr) => { Some($value) };
    (@param $name:ident $ty:ident) => {
        $crate::Param { name: $crate::Param::plain_name(stringify!($name)), ty: $crate::functions!(@type $ty) }
    };
    (@type any) => { &$crate::types::ANY };
    (@type bool) => { &$crate::types::BOOL };
    (@type int) => { &$crate::types::INT };
    (@type int64) => { &$crate::types::INT64 };
    (@type float64) => { &$crate::types::FLOAT64 };
    (@type string) => { &$crate::types::STRING };
    (@type strings) => { &$crate::types::STRINGS };
    (@type list) => { &$crate::types::LIST };
    (@type dict) => { &$crate::types::DICT };
    (@type $ty:ident) => { &$ty };
    (@bind bool $value:ident) => { $crate::functions!(@checked $value.as_bool()) };
    (@bind int $value:ident) => { $crate::functions!(@checked $value.as_int()) };
    (@bind int64 $value:ident) => { $crate::functions!(@checked $value.as_int()) };
    (@bind float64 $value:ident) => { $crate::functions!(@checked $value.as_float()) };
    (@bind string $value:ident) => { $crate::functions!(@checked $value.as_str()) };
    (@bind strings $value:ident) => { $crate::functions!(@checked $value.as_list()) };
    (@bind list $value:ident) => { $crate::functions!(@checked $value.as_list()) };
    (@bind dict $value:ident) => { $crate::functions!(@checked $value.as_map()) };
    (@bind $ty:ident $value:ident) => { $value };
    (@checked $binding:expr) => {
        match $binding {
            Some(value) => value,
            None => return $crate::Function::misfit(),
        }
    };
}

impl Function {
    #[doc(hidden)]
    pub const HAS_REFERENCE: bool = true;

    /// The answer of a body that is given arguments unlike its parameters, which execution never does.
    #[doc(hidden)]
    #[cold]
    pub fn misfit() -> CallResult {
        Err("the arguments do not fit the signature".into())
    }
}
