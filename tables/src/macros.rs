/// Declares an enumeration whose variants have names in `.isa` files and in IR dumps.
macro_rules! named_enum {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $variant:ident $text:literal),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];
            /// The name of each value, in order.
            pub const NAMES: &[&str] = &[$($text),*];

            /// As `.isa` files spell it.
            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The value with this name.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        #[doc(hidden)]
        impl $crate::Word for $name {
            fn to_word(self) -> u32 {
                self as u32
            }

            #[inline]
            fn from_word(word: u32) -> Self {
                Self::ALL[word as usize]
            }
        }
    };
}

/// Makes a wrapper around an unsigned integer storable in a table.
macro_rules! word_newtype {
    ($($name:ident),*) => {$(
        #[doc(hidden)]
        impl $crate::Word for $name {
            fn to_word(self) -> u32 {
                self.0.into()
            }

            #[inline]
            fn from_word(word: u32) -> Self {
                Self(word as _)
            }
        }
    )*};
}

/// Declares a table entry, each of whose fields is one word. The one declaration gives the
/// generator its writer and the runtime its reader, so the two cannot disagree.
macro_rules! record {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$doc:meta])* $field:ident: $ty:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name { $($(#[$doc])* pub $field: $ty),* }

        impl $crate::Record for $name {
            const WORDS: usize = [$(stringify!($field)),*].len();

            #[inline(always)]
            fn read(words: &[[u8; 4]]) -> Self {
                let mut next = $crate::record::fields(words);
                Self { $($field: $crate::Word::from_word(next())),* }
            }

            fn write(&self, out: &mut Vec<u32>) {
                $(out.push($crate::Word::to_word(self.$field));)*
            }
        }
    };
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $tag:literal => $variant:ident { $($field:ident: $ty:ty),* $(,)? }),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub enum $name { $($(#[$doc])* $variant { $($field: $ty),* }),* }

        impl $crate::Record for $name {
            const WORDS: usize = 1 + $crate::record::largest(&[$([$(stringify!($field)),*].len()),*]);

            #[inline(always)]
            fn read(words: &[[u8; 4]]) -> Self {
                let mut next = $crate::record::fields(words);
                match next() {
                    $($tag => Self::$variant { $($field: $crate::Word::from_word(next())),* },)*
                    _ => unreachable!("the writer emits only declared tags"),
                }
            }

            fn write(&self, out: &mut Vec<u32>) {
                let end = out.len() + Self::WORDS;
                match *self {
                    $(Self::$variant { $($field),* } => {
                        out.push($tag);
                        $(out.push($crate::Word::to_word($field));)*
                    })*
                }
                out.resize(end, 0);
            }
        }
    };
}
