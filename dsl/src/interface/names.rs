//! Rust identifiers for the names in a description.

use rustc_hash::FxHashSet;

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

/// The identifiers of one scope.
#[derive(Default)]
pub struct Names(FxHashSet<String>);

impl Names {
    pub fn reserving(name: &str) -> Names {
        Names([name.to_owned()].into_iter().collect())
    }

    pub fn snake(&mut self, text: &str) -> String {
        self.distinct(words(text).collect::<Vec<_>>().join("_").to_ascii_lowercase(), "unused", "_")
    }

    pub fn camel(&mut self, text: &str) -> String {
        let capitalized = words(text).map(|word| word[..1].to_ascii_uppercase() + &word[1..]);
        self.distinct(capitalized.collect(), "None", "")
    }

    fn distinct(&mut self, stem: String, if_empty: &str, separator: &str) -> String {
        let stem = match stem.bytes().next() {
            None => if_empty.to_owned(),
            Some(b'0'..=b'9') => format!("_{stem}"),
            _ if KEYWORDS.contains(&stem) && KEYWORDS.split(' ').any(|word| word == stem) => {
                stem + "_"
            }
            _ => stem,
        };
        let (mut name, mut number) = (stem.clone(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{}{separator}{number}", stem.trim_end_matches('_'));
        }
        name
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}
