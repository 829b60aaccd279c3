//! The types of a function, read from its `define` line and laid out as on NVPTX.

use ptx_simulator::Result;

use super::cursor::Cursor;

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Integer(usize),
    Half,
    Brain,
    Single,
    Double,
}

impl Scalar {
    pub fn bits(self) -> usize {
        match self {
            Scalar::Integer(bits) => bits,
            Scalar::Half | Scalar::Brain => 16,
            Scalar::Single => 32,
            Scalar::Double => 64,
        }
    }
}

/// A type, as the scalars in it and their offsets.
#[derive(Default)]
pub struct Shape {
    pub fields: Vec<(usize, Scalar)>,
    pub size: usize,
    pub align: usize,
    pub is_scalar: bool,
    /// Whether `signext` or `zeroext` defines the bits above an integer.
    pub is_extended: bool,
    pub is_signed: bool,
}

impl Shape {
    pub fn parse(text: &mut Cursor, source: &str) -> Result<Shape> {
        let mut whole = Shape { align: 1, ..Shape::default() };
        if text.eat("{") {
            while !text.eat("}") {
                whole.append(&Shape::parse(text, source)?);
                text.eat(",");
            }
        } else if let Some((_, end)) = [("[", "]"), ("<", ">")].iter().find(|ends| text.eat(ends.0))
        {
            let count = text.count()?;
            text.expect("x")?;
            let element = Shape::parse(text, source)?;
            text.expect(end)?;
            (0..count).for_each(|_| whole.append(&element));
            if *end == ">" {
                whole.align = whole.size.next_power_of_two();
            }
        } else {
            return Shape::named(text.word(), source);
        }
        Ok(Shape { size: whole.size.next_multiple_of(whole.align), ..whole })
    }

    fn named(name: &str, source: &str) -> Result<Shape> {
        let scalar = match (name, name.strip_prefix('i').and_then(|bits| bits.parse().ok())) {
            (_, Some(bits)) => Scalar::Integer(bits),
            ("ptr", _) => Scalar::Integer(64),
            ("half", _) => Scalar::Half,
            ("bfloat", _) => Scalar::Brain,
            ("float", _) => Scalar::Single,
            ("double", _) => Scalar::Double,
            _ => {
                let definition = source.split_once(&format!("\n{name} = type"));
                let (_, body) = definition.ok_or_else(|| format!("unknown type `{name}`"))?;
                return Shape::parse(&mut Cursor::new(body), source);
            }
        };
        let stored = scalar.bits().div_ceil(8);
        let align = stored.next_power_of_two().min(32);
        let (fields, size) = (vec![(0, scalar)], stored.next_multiple_of(align));
        Ok(Shape { fields, size, align, is_scalar: true, ..Shape::default() })
    }

    fn append(&mut self, member: &Shape) {
        let start = self.size.next_multiple_of(member.align);
        self.fields.extend(member.fields.iter().map(|&(offset, ty)| (start + offset, ty)));
        (self.size, self.align) = (start + member.size, self.align.max(member.align));
    }

    /// The first type in the text of a parameter or a result, or the one that is passed `byval`.
    fn declared(text: &str, source: &str) -> Option<Shape> {
        let by_value = text.split_once("byval(");
        let mut rest = Cursor::new(by_value.map_or(text, |(_, pointee)| pointee));
        let shape = loop {
            match Shape::parse(&mut { rest }, source) {
                Ok(shape) => break shape,
                Err(_) if rest.word().is_empty() => return None,
                Err(_) => {}
            }
        };
        let is_signed = text.contains("signext");
        let is_extended = is_signed || text.contains("zeroext");
        let is_scalar = shape.is_scalar && by_value.is_none();
        Some(Shape { is_scalar, is_extended, is_signed, ..shape })
    }
}

#[derive(Default)]
pub struct Signature {
    pub parameters: Vec<Shape>,
    pub result: Option<Shape>,
}

impl Signature {
    /// A function that the source does not define takes and gives nothing.
    pub fn find(source: &str, name: &str) -> Result<Signature> {
        let (alias, opening) = (format!("@{name} = alias"), format!("@{name}("));
        for line in source.lines() {
            if let Some((_, target)) = line.strip_prefix(&alias).and_then(|l| l.rsplit_once('@')) {
                return Signature::find(source, target);
            }
            let Some((result, list)) =
                line.strip_prefix("define").and_then(|l| l.split_once(&opening))
            else {
                continue;
            };
            let (mut list, mut parameters) = (Cursor::new(list), Vec::new());
            while !list.eat(")") {
                let text = list.item();
                parameters
                    .push(Shape::declared(text, source).ok_or(format!("no type in `{text}`"))?);
                list.eat(",");
            }
            return Ok(Signature { parameters, result: Shape::declared(result, source) });
        }
        Ok(Signature::default())
    }
}
