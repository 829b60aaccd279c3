//! Reads the DWARF sections of a PTX module back, and shows the entries as indented text.

use std::collections::HashMap;
use std::fmt::Write;

/// A section's bytes, and the symbols that stand for some of them.
#[derive(Default)]
struct Section {
    bytes: Vec<u8>,
    symbols: HashMap<usize, String>,
    at: usize,
}

impl Section {
    fn new(ptx: &str, name: &str) -> Section {
        let (_, rest) = ptx.split_once(&format!(".section .debug_{name} {{\n")).expect(name);
        let mut section = Section::default();
        for line in rest.lines().take_while(|&line| line != "}") {
            match line.split_once(' ').expect(line) {
                (".b8", list) => {
                    section.bytes.extend(list.split(',').map(|byte| byte.parse::<u8>().unwrap()))
                }
                (width, symbol) => {
                    section.symbols.insert(section.bytes.len(), symbol.into());
                    section.bytes.extend(vec![0; width[2..].parse::<usize>().unwrap() / 8]);
                }
            }
        }
        section
    }

    fn fixed(&mut self, width: usize) -> u64 {
        self.at += width;
        let bytes = self.bytes[self.at - width..self.at].iter().rev();
        bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
    }

    fn symbol_or_number(&mut self, width: usize) -> String {
        let symbol = self.symbols.get(&self.at).cloned();
        let number = self.fixed(width);
        symbol.unwrap_or(number.to_string())
    }

    fn leb(&mut self, is_signed: bool) -> i128 {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = i128::from(self.fixed(1));
            (number, shift) = (number | (byte & 0x7f) << shift, shift + 7);
            if byte < 0x80 {
                return number - (i128::from(is_signed && byte >= 0x40) << shift);
            }
        }
    }

    fn string(&mut self) -> String {
        let length = self.bytes[self.at..].iter().position(|&byte| byte == 0).unwrap();
        self.at += length + 1;
        String::from_utf8_lossy(&self.bytes[self.at - length - 1..self.at - 1]).into()
    }

    fn register(&mut self) -> String {
        let name = self.leb(false).to_be_bytes();
        name.iter().filter(|&&byte| byte != 0).map(|&byte| char::from(byte)).collect()
    }

    fn block(&mut self, is_expression: bool) -> String {
        let end = self.fixed(1) as usize + self.at;
        let mut parts = Vec::new();
        while self.at < end {
            parts.push(match self.fixed(1) {
                0x03 if is_expression => self.symbol_or_number(8),
                0x23 if is_expression => format!("+{}", self.leb(false)),
                0x90 if is_expression => self.register(),
                0x92 if is_expression => format!("[{}{:+}]", self.register(), self.leb(true)),
                byte => format!("{byte:02x}"),
            });
        }
        parts.concat()
    }
}

#[rustfmt::skip]
const TAGS: &[(i128, &str)] = &[
    (0x01, "array"), (0x04, "enum"), (0x05, "parameter"), (0x0b, "block"), (0x0d, "member"),
    (0x0f, "pointer"), (0x11, "unit"), (0x13, "struct"), (0x16, "typedef"), (0x19, "variant"),
    (0x1d, "inlined"), (0x21, "subrange"), (0x24, "base"), (0x28, "enumerator"),
    (0x2e, "function"), (0x2f, "template"), (0x33, "variants"), (0x34, "variable"),
    (0x39, "namespace"),
];

/// The attributes that are shown.
#[rustfmt::skip]
const ATTRIBUTES: &[(i128, &str)] = &[
    (0x02, "at"), (0x0b, "size"), (0x0c, "bit"), (0x0d, "bits"), (0x11, "from"), (0x12, "to"),
    (0x15, "tag"), (0x16, "when"), (0x1c, "value"), (0x20, "inline"), (0x31, "of"),
    (0x33, "class"), (0x37, "count"), (0x38, "offset"), (0x47, "defines"), (0x49, "type"),
    (0x59, "call_line"),
];

fn find(table: &[(i128, &'static str)], number: i128) -> Option<&'static str> {
    table.iter().find(|row| row.0 == number).map(|row| row.1)
}

pub fn entries(ptx: &str) -> String {
    let (mut table, mut shapes) = (Section::new(ptx, "abbrev"), HashMap::new());
    while let code @ 1.. = table.leb(false) {
        let (tag, has_children) = (table.leb(false), table.fixed(1) == 1);
        let pairs = std::iter::repeat_with(|| (table.leb(false), table.leb(false)));
        let shape: Vec<_> = pairs.take_while(|pair| pair.0 != 0).collect();
        shapes.insert(code, (tag, has_children, shape));
    }

    let mut info = Section::new(ptx, "info");
    assert_eq!(info.fixed(4) as usize + 4, info.bytes.len());
    assert_eq!(info.fixed(2), 2);
    assert_eq!((info.symbol_or_number(4), info.fixed(1)), (".debug_abbrev".into(), 8));
    let (mut text, mut names, mut depth) = (String::new(), Vec::new(), 0);
    while info.at < info.bytes.len() {
        let offset = info.at;
        let Some((tag, has_children, shape)) = shapes.get(&info.leb(false)) else {
            depth -= 1;
            continue;
        };
        let tag = find(TAGS, *tag).expect("a known tag");
        let (mut name, mut fields) = (None, String::new());
        for &(attribute, form) in shape {
            let value = match form {
                0x01 | 0x07 => info.symbol_or_number(8),
                0x05 => info.symbol_or_number(2),
                0x06 => info.symbol_or_number(4),
                0x08 => info.string(),
                0x0a => info.block(attribute != 0x1c),
                0x0b | 0x0c => info.symbol_or_number(1),
                0x0d => info.leb(true).to_string(),
                0x13 => format!("<{}>", info.fixed(4)),
                _ => panic!("unknown form {form}"),
            };
            match find(ATTRIBUTES, attribute) {
                Some(attribute) => write!(fields, " {attribute}={value}").unwrap(),
                None if attribute == 0x03 => name = Some(value),
                None => {}
            }
        }
        let shown = name.as_ref().map_or(String::new(), |name| format!(" {name}"));
        writeln!(text, "{}{tag}{shown}{fields}", "  ".repeat(depth)).unwrap();
        names.push((format!("<{offset}>"), name.unwrap_or(tag.into())));
        depth += usize::from(*has_children);
    }
    assert_eq!(depth, 0);
    names.iter().fold(text, |text, (offset, name)| text.replace(offset, name))
}
