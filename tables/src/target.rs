//! What predicates can ask about: the processor, the PTX version and the function's modes.

use std::fmt;

/// A PTX ISA version, as in `+ptx62`: ten times the major number, plus the minor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u32);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

named_enum! {
    /// Which features a target has beyond those that later processors keep.
    pub enum Suffix {
        None "",
        /// Those of its family, the processors with the same major number.
        Family "f",
        /// Those of its family and its own.
        Arch "a",
    }
}

/// A processor, such as `sm_90a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sm(u32);

word_newtype!(Version, Sm, Modes);

impl Sm {
    /// The processor without a suffix.
    pub fn plain(number: u16) -> Sm {
        Sm(u32::from(number) << 2)
    }

    pub fn from_name(name: &str) -> Option<Sm> {
        let rest = name.strip_prefix("sm_")?;
        let digits = rest.trim_end_matches(['a', 'f']);
        let number: u16 = digits.parse().ok()?;
        Some(Sm(u32::from(number) << 2 | Suffix::from_name(&rest[digits.len()..])? as u32))
    }

    pub fn number(self) -> u32 {
        self.0 >> 2
    }

    pub fn suffix(self) -> Suffix {
        crate::Word::from_word(self.0 & 3)
    }

    /// Whether this processor has every instruction of `other`.
    pub fn includes(self, other: Sm) -> bool {
        let same_family = self.number() / 10 == other.number() / 10;
        match other.suffix() {
            Suffix::None => self.number() >= other.number(),
            Suffix::Family => {
                same_family && self.suffix() != Suffix::None && self.number() >= other.number()
            }
            Suffix::Arch => self == other,
        }
    }
}

impl fmt::Display for Sm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}{}", self.number(), self.suffix().name())
    }
}

named_enum! {
    /// A choice that options or a function's attributes make.
    pub enum Mode {
        /// Subnormal `f32` values may be flushed to zero.
        FlushF32 "flush_f32",
        /// Any multiplication and addition may be fused.
        Contract "contract",
        /// `f32` division uses `div.approx`.
        ApproxDiv "approx_div",
        /// `f32` division uses `div.full`.
        FullDiv "full_div",
        /// `f32` division is exact, even with `afn`.
        ExactDiv "exact_div",
        /// `f32` division keeps subnormals, even where they may be flushed.
        UnflushedDiv "unflushed_div",
        /// `f32` square roots use `sqrt.approx`.
        ApproxSqrt "approx_sqrt",
        /// `f32` square roots are exact, even with `afn`.
        ExactSqrt "exact_sqrt",
        /// `log2` on `f32` uses `lg2.approx`.
        ApproxLog2 "approx_log2",
        /// `f16` arithmetic is done in `f32`.
        NoF16Math "no_f16_math",
        /// Samplers are objects of their own, not properties of textures. It holds for a whole
        /// module, and is set for one that needs it.
        SeparateSamplers "separate_samplers",
    }
}

/// A set of [`Mode`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modes(u16);

impl Modes {
    /// Whether a mode is on.
    pub fn has(self, mode: Mode) -> bool {
        self.0 >> mode as u16 & 1 != 0
    }

    /// The same set, with one mode on or off.
    #[must_use]
    pub fn with(self, mode: Mode, on: bool) -> Modes {
        Modes(self.0 & !(1 << mode as u16) | u16::from(on) << mode as u16)
    }
}

/// Everything that decides a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub sm: Sm,
    pub ptx: Version,
    pub modes: Modes,
}

named_enum! {
    /// A question about a [`Target`].
    pub enum Setting { Sm "sm", Ptx "ptx", Includes "includes", Mode "mode" }
}

impl Target {
    /// Answers a question; `argument` is the [`Sm`] or the [`Mode`] that it is about.
    pub fn setting(self, setting: Setting, argument: u32) -> i128 {
        match setting {
            Setting::Sm => self.sm.number().into(),
            Setting::Ptx => self.ptx.0.into(),
            Setting::Includes => self.sm.includes(Sm(argument)).into(),
            Setting::Mode => self.modes.has(crate::Word::from_word(argument)).into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suffixes_limit_inheritance() {
        let includes = |a, b| Sm::from_name(a).unwrap().includes(Sm::from_name(b).unwrap());
        assert!(includes("sm_120", "sm_90"));
        assert!(includes("sm_103a", "sm_100f"));
        assert!(!includes("sm_103", "sm_100f"));
        assert!(!includes("sm_120f", "sm_100f"));
        assert!(!includes("sm_100a", "sm_90a"));
    }
}
