//! go-spew's two views of a value, for debugging: an indented dump, and a line with types.

use wadi_template::format::{self, Directive, Flags, Operand, Piece, Pieces};
use wadi_template::types::{ANY, ANY_MAP};
use wadi_template::{Budget, Limit, Str, Ty, Value, limits, strconv};

use super::Output;
use crate::cost;

/// The settings of `spew.ConfigState` that change what is written here. Keys are always sorted.
#[derive(Clone)]
pub struct Config {
    pub indent: Str,
    /// Zero is no limit.
    pub max_depth: i64,
    pub calls_methods: bool,
    pub shows_addresses: bool,
    pub shows_capacities: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self { indent: " ".into(), max_depth: 0, calls_methods: true, shows_addresses: true, shows_capacities: true }
    }
}

/// `spew.Sdump`.
pub fn dump(values: &[Value], config: &Config, budget: &mut Budget) -> Result<Vec<u8>, Limit> {
    let mut walk = Walk::new(config, budget);
    for value in values {
        walk.dump(value, 0, true)?;
        walk.out.put("\n");
    }
    Ok(walk.out.bytes)
}

/// `spew.Sprintf`, which differs from `fmt.Sprintf` in what `%v` prints.
pub fn sprintf(template: &[u8], values: &[Value], config: &Config, budget: &mut Budget) -> Result<Vec<u8>, Limit> {
    let mut walk = Walk::new(config, budget);
    for piece in Pieces::new(template, values) {
        walk.out.budget.spend(20)?;
        match piece {
            Piece::Text(text) => walk.out.put(text),
            Piece::Complaint(text) => walk.out.put(text),
            Piece::Directive(Directive { verb, flags, operand, .. }) => match (operand, verb) {
                (Operand::Missing, _) => walk.out.put(format!("%!{verb}(MISSING)")),
                (Operand::BadIndex, _) => walk.out.put(format!("%!{verb}(BADINDEX)")),
                (Operand::Argument(_), 'T') => {
                    format::write_with(&mut walk.out.bytes, &WRAPPER.into(), 's', Flags { sharp: false, ..flags })?
                }
                (Operand::Argument(index), 'v') => {
                    walk.flags = flags;
                    walk.line(&values[index], 0, true)?;
                }
                (Operand::Argument(index), _) => format::write_with(&mut walk.out.bytes, &values[index], verb, flags)?,
            },
            Piece::Extra(extra) => {
                walk.flags = Flags::default();
                for (index, value) in extra.iter().enumerate() {
                    walk.out.put(format!("{}{WRAPPER}=", if index == 0 { "%!(EXTRA " } else { ", " }));
                    walk.line(value, 0, true)?;
                }
                walk.out.put(")");
            }
        }
    }
    Ok(walk.out.bytes)
}

/// The type that spew wraps each argument in.
const WRAPPER: &str = "*spew.formatState";

struct Walk<'b> {
    out: Output<'b>,
    config: &'b Config,
    flags: Flags,
    /// The types of the pointers that lead here. Store values are made afresh, so a repeated type marks a cycle.
    open_pointers: Vec<Ty>,
}

/// What stands before a part of a collection.
enum Label {
    None,
    Key(Value),
    Field(&'static str),
}

fn parts(value: &Value) -> Option<Vec<(Label, Value)>> {
    Some(match value {
        _ if value.is_nil() => return None,
        Value::List(items) => items.iter().map(|item| (Label::None, item.clone())).collect(),
        Value::Map(map) => map.entries().into_iter().map(|(key, value)| (Label::Key(key), value)).collect(),
        Value::Struct(object) => {
            let fields = object.ty().fields().iter().enumerate();
            fields.map(|(index, field)| (Label::Field(field.name), object.field(index))).collect()
        }
        _ => return None,
    })
}

fn type_name(value: &Value) -> &'static str {
    value.ty().unwrap_or(&ANY).name
}

impl<'b> Walk<'b> {
    fn new(config: &'b Config, budget: &'b mut Budget) -> Self {
        Self { out: Output::new(budget), config, flags: Flags::default(), open_pointers: Vec::new() }
    }

    /// Pays for writing a value with its type, and gives the depth of its parts.
    fn visit(&mut self, value: &Value, depth: usize) -> Result<usize, Limit> {
        self.out.budget.spend(30 + value.bytes().len() as u64 / 2 + cost::of_characters(value.bytes()))?;
        self.out.pay_for(value)?;
        self.out.visit(depth)
    }

    /// Writes what has no parts, without asking its methods.
    fn leaf(&mut self, value: &Value) -> Result<(), Limit> {
        let plain = match value {
            Value::Int(number, _) => Value::int(*number),
            _ if value.is_nil() => Value::Nil,
            _ => value.clone(),
        };
        format::write_value(&mut self.out.bytes, &plain)
    }

    fn stringer(&self, value: &Value) -> Option<Str> {
        self.config.calls_methods.then(|| value.stringer())?
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.config.max_depth != 0 && depth as i64 > self.config.max_depth
    }

    fn indent(&mut self, depth: usize) -> Result<(), Limit> {
        limits::reserve_text(self.config.indent.len() as u64 * depth as u64)?;
        self.out.put(self.config.indent.repeat(depth));
        Ok(())
    }

    fn address(&mut self, pointer: &Value) -> Result<(), Limit> {
        self.out.put(format!("({})", format::show(pointer, 'p')?));
        Ok(())
    }

    /// Writes a pointer's target with `write`, unless that would go round in a circle.
    fn follow(
        &mut self,
        ty: Ty,
        circle: &str,
        write: impl FnOnce(&mut Self) -> Result<(), Limit>,
    ) -> Result<(), Limit> {
        if self.open_pointers.contains(&ty) {
            self.out.put(circle);
            return Ok(());
        }
        self.open_pointers.push(ty);
        write(self)?;
        self.open_pointers.pop();
        Ok(())
    }

    fn dump(&mut self, value: &Value, depth: usize, typed: bool) -> Result<(), Limit> {
        let inner = self.visit(value, depth)?;
        if let Value::Pointer(target, ty) = value {
            return self.dump_pointer(value, target.as_deref(), ty, depth);
        }
        if typed {
            self.out.put(format!("({}) ", type_name(value)));
        }
        self.out.put(sizes(value, self.config.shows_capacities));
        if let Some(text) = self.stringer(value).or_else(|| value.as_str().map(|text| Str::from(strconv::quote(text))))
        {
            self.out.put(text);
            return Ok(());
        }
        let Some(mut parts) = parts(value) else { return self.leaf(value) };
        self.out.put("{\n");
        if self.is_too_deep(inner) {
            parts.clear();
            self.indent(inner)?;
            self.out.put("<max depth reached>\n");
        }
        for (index, (label, part)) in parts.iter().enumerate() {
            self.indent(inner)?;
            match label {
                Label::None => {}
                Label::Key(key) => self.dump(key, inner, true)?,
                Label::Field(name) => self.out.put(name),
            }
            self.out.put(if matches!(label, Label::None) { "" } else { ": " });
            self.dump(part, inner, true)?;
            self.out.put(if index + 1 < parts.len() { ",\n" } else { "\n" });
        }
        self.indent(depth)?;
        self.out.put("}");
        Ok(())
    }

    fn dump_pointer(&mut self, pointer: &Value, target: Option<&Value>, ty: Ty, depth: usize) -> Result<(), Limit> {
        self.out.put(format!("({ty})"));
        let Some(target) = target else {
            self.out.put("(<nil>)");
            return Ok(());
        };
        if self.config.shows_addresses {
            self.address(pointer)?;
        }
        self.out.put("(");
        self.follow(ty, "<already shown>", |this| this.dump(target, depth, false))?;
        self.out.put(")");
        Ok(())
    }

    /// With `%#v`, a value shows its type unless its collection's type already tells it.
    fn line(&mut self, value: &Value, depth: usize, typed: bool) -> Result<(), Limit> {
        let depth = self.visit(value, depth)?;
        let typed = typed && self.flags.sharp;
        if typed {
            self.out.put(format!("({})", type_name(value)));
        }
        if let Value::Pointer(Some(target), ty) = value {
            self.out.put(if typed { "" } else { "<*>" });
            if self.flags.plus {
                self.address(value)?;
            }
            return self.follow(ty, "<shown>", |this| this.line(target, depth, false));
        } else if let Some(text) = self.stringer(value) {
            self.out.put(text);
            return Ok(());
        }
        let (Some(mut parts), Some(ty)) = (parts(value), value.ty()) else { return self.leaf(value) };
        let (open, close) = match value {
            Value::List(_) => ("[", "]"),
            Value::Map(_) => ("map[", "]"),
            _ => ("{", "}"),
        };
        self.out.put(open);
        if self.is_too_deep(depth) {
            parts.clear();
            self.out.put("<max>");
        }
        for (index, (label, part)) in parts.iter().enumerate() {
            self.out.put(if index > 0 { " " } else { "" });
            match label {
                Label::Key(key) => {
                    self.line(key, depth, ty == &ANY_MAP)?;
                    self.out.put(":");
                }
                Label::Field(name) if self.flags.plus || self.flags.sharp => self.out.put(format!("{name}:")),
                _ => {}
            }
            self.line(part, depth, ty.element().is_none_or(|element| element.is_interface()))?;
        }
        self.out.put(close);
        Ok(())
    }
}

fn sizes(value: &Value, with_capacity: bool) -> String {
    let (length, capacity) = match value {
        Value::List(list) => (list.len(), if with_capacity { list.capacity() } else { 0 }),
        Value::Map(map) => (map.len(), 0),
        other => (other.bytes().len(), 0),
    };
    match (length, capacity) {
        (0, 0) => String::new(),
        (_, 0) => format!("(len={length}) "),
        (0, _) => format!("(cap={capacity}) "),
        _ => format!("(len={length} cap={capacity}) "),
    }
}
