//! A small JIT: turns an expression over arrays into one kernel.
//!
//! `cargo run --example fuse -- 'a*b + sin(c)'`

pub mod common;

use std::iter::Peekable;
use std::str::Chars;
use std::{env, ops};

use common::{Result, arguments, check, upload};
use ptx_device::{Device, Grid, Machine};
use ptx_isel::Compiler;
use ptx_isel::build::{Axis, F32, Module, Space, U32, Value};

const MAX_LENGTH: usize = 1000;

pub struct Formula {
    expr: Expr,
    /// The names of the arrays, in the order of the kernel's parameters.
    inputs: Vec<String>,
}

enum Expr {
    Number(f32),
    Input(usize),
    Call(Function, Box<Expr>),
    Binary(char, Box<Expr>, Box<Expr>),
}

/// A name, and what it computes on the host and on the device.
type Function = (&'static str, fn(f32) -> f32, fn(Value<'_>) -> Value<'_>);

const NEGATE: Function = ("-", |x| -x, |x| -x);
const FUNCTIONS: [Function; 5] = [
    ("sin", f32::sin, |x| x.sin()),
    ("cos", f32::cos, |x| x.cos()),
    ("exp2", f32::exp2, |x| x.exp2()),
    ("sqrt", f32::sqrt, |x| x.sqrt()),
    ("abs", f32::abs, |x| x.abs()),
];

impl Formula {
    pub fn parse(text: &str) -> Result<Formula> {
        // The parser recurs, so this keeps it within the stack.
        if text.len() > MAX_LENGTH {
            return Err(format!("an expression may have at most {MAX_LENGTH} bytes").into());
        }
        let mut parser = Parser { rest: text.chars().peekable(), inputs: Vec::new() };
        let expr = parser.sum()?;
        match parser.rest.next() {
            None => Ok(Formula { expr, inputs: parser.inputs }),
            Some(other) => Err(format!("expected an operator, found `{other}`").into()),
        }
    }

    /// The kernel `fused(n, out, inputs...)`, which loads each input once.
    pub fn module(&self) -> Module {
        let mut module = Module::new();
        module.kernel("fused", |k| {
            let array = || k.param(F32.ptr(Space::Global));
            let (n, out) = (k.param(U32), array());
            let arrays: Vec<_> = self.inputs.iter().map(|_| array()).collect();
            let i = k.global_index(Axis::X);
            k.if_then(i.lt(n), || {
                let inputs: Vec<_> = arrays.iter().map(|array| array.at(i).load()).collect();
                // Without fast math, `sin` and `cos` would need libdevice.
                let result = k.fast_math(|| {
                    self.expr.eval(&inputs, &|number| k.constant(F32, number), &|f, x| f.2(x))
                });
                out.at(i).store(result);
            });
        });
        module
    }

    pub fn run(&self, device: &mut dyn Device) -> Result {
        let n = 500u32;
        let sample = |input: usize, i: u32| 0.5 + ((i as usize + 37 * input) % 101) as f32 / 50.0;
        let out = upload(device, &vec![0.0; n as usize])?;
        let mut arguments = arguments![n, out].to_vec();
        for input in 0..self.inputs.len() {
            let array: Vec<_> = (0..n).map(|i| sample(input, i)).collect();
            arguments.extend(arguments![upload(device, &array)?]);
        }
        device.launch("fused", Grid::linear(n.div_ceil(128) as usize, 128), &arguments)?;
        let on_host = |i| {
            let inputs: Vec<_> = (0..self.inputs.len()).map(|input| sample(input, i)).collect();
            self.expr.eval(&inputs, &|number| number, &|f, x| f.1(x))
        };
        let expected: Vec<_> = (0..n).map(on_host).collect();
        let largest = expected.iter().filter(|x| x.is_finite()).fold(1f32, |a, b| a.max(b.abs()));
        check(device, out, &expected, 1e-4 * largest)
    }
}

impl Expr {
    /// Values have the operators of `f32`, so one walk computes on the host or builds the kernel.
    fn eval<T>(&self, inputs: &[T], number: &dyn Fn(f32) -> T, call: &dyn Fn(Function, T) -> T) -> T
    where
        T: Copy + ops::Add<Output = T> + ops::Sub<Output = T>,
        T: ops::Mul<Output = T> + ops::Div<Output = T>,
    {
        let eval = |expr: &Expr| expr.eval(inputs, number, call);
        match self {
            Expr::Number(value) => number(*value),
            Expr::Input(index) => inputs[*index],
            Expr::Call(function, argument) => call(*function, eval(argument)),
            Expr::Binary('+', a, b) => eval(a) + eval(b),
            Expr::Binary('-', a, b) => eval(a) - eval(b),
            Expr::Binary('*', a, b) => eval(a) * eval(b),
            Expr::Binary(_, a, b) => eval(a) / eval(b),
        }
    }
}

struct Parser<'a> {
    rest: Peekable<Chars<'a>>,
    inputs: Vec<String>,
}

impl Parser<'_> {
    fn take(&mut self, choices: &str) -> Option<char> {
        while self.rest.next_if(|c| c.is_whitespace()).is_some() {}
        self.rest.next_if(|&c| choices.contains(c))
    }

    fn chain(&mut self, operators: &str, part: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut left = part(self)?;
        while let Some(operator) = self.take(operators) {
            left = Expr::Binary(operator, left.into(), part(self)?.into());
        }
        Ok(left)
    }

    fn sum(&mut self) -> Result<Expr> {
        self.chain("+-", |this| this.chain("*/", Self::factor))
    }

    fn factor(&mut self) -> Result<Expr> {
        match self.take("-(") {
            Some('-') => return Ok(Expr::Call(NEGATE, self.factor()?.into())),
            Some(_) => {
                let inside = self.sum()?;
                return Ok(self.take(")").map(|_| inside).ok_or("expected `)`")?);
            }
            None => {}
        }
        let letters =
            std::iter::from_fn(|| self.rest.next_if(|&c| c.is_alphanumeric() || c == '.'));
        let word: String = letters.collect();
        if let Some(&function) = FUNCTIONS.iter().find(|function| function.0 == word) {
            return Ok(Expr::Call(function, self.factor()?.into()));
        }
        if !word.starts_with(char::is_alphabetic) {
            return Ok(Expr::Number(word.parse().map_err(|_| "expected a name or a number")?));
        }
        if !self.inputs.contains(&word) {
            self.inputs.push(word.clone());
        }
        Ok(Expr::Input(self.inputs.iter().take_while(|input| **input != word).count()))
    }
}

fn main() -> Result {
    let formula = Formula::parse(&env::args().nth(1).unwrap_or("a*b + sin(c)".into()))?;
    let ptx = Compiler::new("sm_70".parse()?).compile(&formula.module())?.to_string();
    print!("{ptx}");
    formula.run(&mut *Machine::chosen()?.load(&ptx)?)?;
    eprintln!("The results are right.");
    Ok(())
}
