//! Reads the bits of some registers as another type. Bit casts, loads and stores all do that.

use ptx_isel_tables::{Op, Type};
use smallvec::SmallVec;

use super::Legalizer;
use crate::ir::{Build, Inst, Value, Values};

/// A register whose low `len` bits lie at bit `start` of the whole.
#[derive(Clone, Copy)]
pub struct Piece {
    pub value: Value,
    pub start: u32,
    pub len: u32,
}

/// In order, and without gaps.
pub type Pieces = SmallVec<[Piece; 8]>;

impl Legalizer<'_> {
    pub(super) fn bitcast(&mut self, value: Value) -> Value {
        let (mut source, ty) = (self.func.arg(value, 0), self.func[value].ty);
        if self.func[source].ty == Type::B128 {
            let halves =
                self.emit_many(Inst::new(Op::Split, Type::I64), &[source], &[Type::I64; 2]);
            source = self.whole(Type::I128, &halves);
        }
        let pieces = self.pieces(source);
        self.gather(&pieces, 0, ty.bits(), ty)
    }

    pub(super) fn pieces(&mut self, value: Value) -> Pieces {
        let mut pieces = Pieces::new();
        self.append_pieces(value, 0, self.func[value].ty.bits(), &mut pieces);
        pieces
    }

    fn append_pieces(&mut self, value: Value, start: u32, len: u32, out: &mut Pieces) {
        let Some((part, count)) = self.layout(self.func[value].ty) else {
            return out.push(Piece { value, start, len });
        };
        for index in (0..count).take_while(|index| index * part.bits() < len) {
            let (skipped, value) = (index * part.bits(), self.part(value, index));
            self.append_pieces(value, start + skipped, part.bits().min(len - skipped), out);
        }
    }

    /// A value whose low `len` bits are those from `start` on. Bits past the last piece are 0.
    pub(super) fn gather(&mut self, pieces: &[Piece], start: u32, len: u32, ty: Type) -> Value {
        let in_parts = |this: &mut Self, part: Type, count: u32| -> Values {
            let gather = |skipped| {
                this.gather(
                    pieces,
                    start + skipped,
                    part.bits().min(len.saturating_sub(skipped)),
                    part,
                )
            };
            (0..count).map(|index| index * part.bits()).map(gather).collect()
        };
        if let Some((part, count)) = self.layout(ty) {
            let parts = in_parts(self, part, count);
            return self.whole(ty, &parts);
        }
        let first = pieces.partition_point(|piece| piece.start + piece.len <= start);
        let touched = &pieces
            [first..first + pieces[first..].partition_point(|piece| piece.start < start + len)];
        let bits = ty.bits();
        match touched {
            _ if len == 0 || touched.is_empty() => self.func.constant(ty, 0),
            [only]
                if only.start == start
                    && only.len == bits
                    && self.func[only.value].ty.bits() == bits =>
            {
                self.cast(Op::Bitcast, only.value, ty)
            }
            [_, _, ..] if ty.is_vector() => {
                let lanes = in_parts(self, ty.element(), ty.lanes());
                self.emit(Inst::new(Op::Build, ty), &lanes)
            }
            _ if bits >= 32 && touched.iter().any(|piece| piece.start == start + bits / 2)
                || ty == Type::B128 =>
            {
                let halves = in_parts(self, Type::int(bits / 2), 2);
                let whole = self.emit(
                    Inst::new(Op::Join, if ty == Type::B128 { ty } else { ty.as_int() }),
                    &halves,
                );
                self.cast(Op::Bitcast, whole, ty)
            }
            _ => {
                let fields: Values = touched
                    .iter()
                    .map(|&piece| self.field(piece, start, len, ty.as_int()))
                    .collect();
                let merged = fields[1..]
                    .iter()
                    .fold(fields[0], |all, &field| self.binary(Op::Or, all, field));
                self.cast(Op::Bitcast, merged, ty)
            }
        }
    }

    /// What one piece gives to an integer that begins at `start`.
    fn field(&mut self, piece: Piece, start: u32, len: u32, ty: Type) -> Value {
        let own = self.func[piece.value].ty.as_int();
        let mut value = self.cast(Op::Bitcast, piece.value, own);
        if piece.len < own.bits() && piece.start + piece.len < start + len {
            value = self.binary_int(Op::And, value, (1 << piece.len) - 1);
        }
        if piece.start < start {
            value = self.binary_int(Op::Lshr, value, (start - piece.start).into());
        }
        value = self.resize(value, ty, Op::Zext);
        if piece.start > start {
            self.binary_int(Op::Shl, value, (piece.start - start).into())
        } else {
            value
        }
    }
}
