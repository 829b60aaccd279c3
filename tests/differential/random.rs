//! Random choices, types and values, the same for a seed on every machine.

use num_bigint::BigInt;

use crate::operations::{from_host, power_of_two, wrapped};
use crate::program::{Scalar, Type, Value};

const FLOATS: [Scalar; 4] = [Scalar::Half, Scalar::Brain, Scalar::Single, Scalar::Double];

/// The SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.word() % limit as u64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }

    pub fn integer_type(&mut self) -> Scalar {
        Scalar::Integer(match self.below(12) {
            0 => 2 + self.below(70),
            1 => *self.pick(&[1, 24, 48, 96, 128, 128, 136]),
            _ => *self.pick(&[1, 8, 8, 16, 16, 32, 32, 32, 64, 64]),
        })
    }

    pub fn scalar_type(&mut self) -> Scalar {
        if self.one_in(3) { *self.pick(&FLOATS) } else { self.integer_type() }
    }

    pub fn length(&mut self) -> usize {
        *self.pick(&[1, 2, 2, 2, 3, 4, 4, 5, 8])
    }

    pub fn any_type(&mut self) -> Type {
        Type { scalar: self.scalar_type(), length: self.one_in(4).then(|| self.length()) }
    }

    pub fn value(&mut self, ty: Type) -> Value {
        let mut lanes: Value = (0..ty.lanes()).map(|_| self.lane(ty.scalar)).collect();
        if self.one_in(3) {
            lanes = vec![lanes[0].clone(); ty.lanes()];
        }
        lanes
    }

    /// Often a value at an edge.
    pub fn lane(&mut self, scalar: Scalar) -> BigInt {
        let bits = scalar.bits();
        let noise = (0..bits.div_ceil(64)).fold(BigInt::ZERO, |all, _| (all << 64) + self.word());
        let near = BigInt::from(*self.pick(&[-1, 0, 0, 1]));
        let number = match (scalar, self.below(8)) {
            (_, 0 | 1) => noise,
            (_, 2) => near + power_of_two(bits - self.below(2)),
            (Scalar::Integer(_), 3) => wrapped(noise, self.below(bits) + 1),
            (Scalar::Integer(_), 4 | 5) => (power_of_two(self.below(bits)) + near) * self.sign(),
            (Scalar::Integer(_), _) => BigInt::from(self.below(12)) * self.sign(),
            (_, 3) => {
                let edge = self.pick(&[0.0, 0.5, 1.0, 2.0, f64::INFINITY, f64::NAN]);
                from_host(edge * f64::from(self.sign()), scalar) + near
            }
            (_, 4) => {
                from_host(f64::from(self.sign()) * 2f64.powi(self.below(70) as i32), scalar) + near
            }
            _ => {
                from_host((self.below(2000) as f64 - 1000.0) / self.pick(&[1.0, 2.0, 37.0]), scalar)
            }
        };
        wrapped(number, bits)
    }

    fn sign(&mut self) -> i32 {
        *self.pick(&[1, 1, -1])
    }
}
