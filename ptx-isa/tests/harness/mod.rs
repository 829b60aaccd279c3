//! For the tests that need another program, and are ignored without it.

use std::process::Command;

macro_rules! tests {
    ($($name:ident),* $(,)?) => {
        [$(libtest_mimic::Trial::test(stringify!($name), || {
            $name();
            Ok(())
        })),*]
    };
}

pub struct Run {
    status: Option<i32>,
    output: String,
    pub errors: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run {
            status: output.status.code(),
            output: text(output.stdout),
            errors: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn expect(&self, status: i32, texts: &[&str]) {
        let all = format!("{}{}", self.errors, self.output);
        assert_eq!(self.status, Some(status), "{all}");
        texts.iter().for_each(|text| assert!(all.contains(text), "no {text:?} in:\n{all}"));
    }
}
