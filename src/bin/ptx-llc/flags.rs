//! The flags, in llc's syntax: one dash or two, and `=` or a space before a value.

use std::ffi::OsString;
use std::fmt::Write;

use ptx_isel::{Mode, Pass};

use crate::settings::Settings;

type Outcome = Result<(), String>;

struct Flag {
    name: &'static str,
    /// What the value is called; empty for a switch, which may be given `=true` or `=false`.
    value: &'static str,
    help: &'static str,
    apply: fn(&mut Settings, &str) -> Outcome,
}

const fn flag(
    name: &'static str,
    value: &'static str,
    help: &'static str,
    apply: fn(&mut Settings, &str) -> Outcome,
) -> Flag {
    Flag { name, value, help, apply }
}

const FLAGS: &[Flag] = &[
    flag("o", "FILE", "The output, or - for standard output", |_, _| Ok(())),
    flag("link", "FILE", "A library, such as libdevice; may be repeated", |_, _| Ok(())),
    flag("isa", "FILE", "More instructions and rules; may be repeated", |_, _| Ok(())),
    flag("mcpu", "SM", "The processor; `help` lists them [sm_30]", |s, v| {
        set(&mut s.cpu, v.into())
    }),
    flag("mattr", "+ptxNN", "The PTX version [the lowest that suffices]", |s, v| {
        s.features.extend(v.split(',').filter(|feature| !feature.is_empty()).map(String::from));
        Ok(())
    }),
    flag("mtriple", "TRIPLE", "Overrides the module's target triple", |s, v| {
        set(&mut s.reading.triple, Some(v.into()))
    }),
    flag("march", "nvptx64", "The architecture", |s, v| set(&mut s.arch, Some(v.into()))),
    flag("O", "0..3", "0 turns optimisation off [2]", |s, v| {
        set(&mut s.optimize, choice(v, &["0", "1", "2", "3"])? > 0)
    }),
    flag("j", "N", "The most threads to use [all]", |s, v| {
        set(
            &mut s.threads,
            v.parse().ok().filter(|&threads| threads > 0).ok_or("expected a number from 1 up")?,
        )
    }),
    flag("filetype", "asm|null", "`null` writes nothing", |s, v| {
        set(&mut s.discard, choice(v, &["asm", "null"])? == 1)
    }),
    flag("fp-contract", "fast|on|off", "`fast` fuses any multiplication and addition", |s, v| {
        set(&mut s.contract_fast, choice(v, &["fast", "on", "off"])? == 0)
    }),
    flag("nvptx-fma-level", "0..2", "Overrides -fp-contract: 0 is `off`, others `fast`", |s, v| {
        set(&mut s.fma_level, Some(choice(v, &["0", "1", "2"])?))
    }),
    flag(
        "nvptx-prec-divf32",
        "0..3",
        "f32 division: approximate, 2 ulp, exact, exact unflushed",
        |s, v| {
            let level = choice(v, &["0", "1", "2", "3"])?;
            s.modes = s.modes.with(Mode::ApproxDiv, level == 0).with(Mode::FullDiv, level == 1);
            s.modes = s.modes.with(Mode::ExactDiv, level >= 2);
            s.mode(Mode::UnflushedDiv, level == 3)
        },
    ),
    flag("nvptx-prec-sqrtf32", "", "f32 square roots: exact, or with =0 approximate", |s, v| {
        s.mode(Mode::ExactSqrt, truth(v)?).and(s.mode(Mode::ApproxSqrt, !truth(v)?))
    }),
    flag("nvptx-approx-log2f32", "", "Allows `lg2.approx` for `llvm.log2`", |s, v| {
        s.mode(Mode::ApproxLog2, truth(v)?)
    }),
    flag("nvptx-no-f16-math", "", "Does f16 arithmetic in f32", |s, v| {
        s.mode(Mode::NoF16Math, truth(v)?)
    }),
    flag("denormal-fp-math-f32", "MODE", "`preserve-sign` flushes f32 subnormals", |s, v| {
        set(&mut s.flush_f32, Some(flushes(v)?))
    }),
    flag("denormal-fp-math", "MODE", "The default for -denormal-fp-math-f32", |s, v| {
        set(&mut s.flush, flushes(v)?)
    }),
    flag("nvptx-short-ptr", "", "32-bit shared, constant and local pointers", |s, v| {
        set(&mut s.reading.short_pointers, truth(v)?)
    }),
    flag(
        "nvptx-force-min-byval-param-align",
        "",
        "Aligns `byval` parameters to 4 bytes",
        |s, v| set(&mut s.min_byval_align, truth(v)?),
    ),
    flag("nvvm-reflect-add", "NAME=N", "Sets an answer of `__nvvm_reflect`", |s, v| {
        v.split(',').try_for_each(|pair| {
            let parsed = pair
                .split_once('=')
                .and_then(|(name, value)| Some((name.into(), value.parse().ok()?)));
            s.reading.reflect.push(parsed.ok_or("expected NAME=NUMBER")?);
            Ok(())
        })
    }),
    flag(
        "relaxed-atomicrmw",
        "",
        "Ignores the ordering and scope of `atomicrmw`, as llc 22 does",
        |s, v| set(&mut s.relaxed_atomicrmw, truth(v)?),
    ),
    flag("print-after", "PASS", "Shows each function after a pass, or after `all`", |s, v| {
        let names: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).chain(["all"]).collect();
        v.split(',').try_for_each(|name| {
            s.print_after.extend(
                Pass::ALL.get(choice(name, &names)?).map_or(Pass::ALL, std::slice::from_ref),
            );
            Ok(())
        })
    }),
    flag(
        "stop-after",
        "PASS",
        "Writes each function as it is after a pass, instead of PTX",
        |s, v| {
            let names: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
            set(&mut s.stop_after, Some(Pass::ALL[choice(v, &names)?]))
        },
    ),
    flag("run-pass", "PASS", "Reads machine code, and runs only these passes on it", |s, v| {
        let passes: Vec<_> = Pass::ALL.iter().filter(|pass| pass.takes_machine_code()).collect();
        let names: Vec<_> = passes.iter().map(|pass| pass.name()).collect();
        v.split(',')
            .try_for_each(|name| choice(name, &names).map(|at| s.run_passes.push(*passes[at])))
    }),
    flag("trace-rules", "", "Shows each rule that fires, and on which line", |s, v| {
        set(&mut s.trace_rules, truth(v)?)
    }),
    flag("explain", "", "Comments each instruction with its IR and its rules", |s, v| {
        set(&mut s.explain, truth(v)?)
    }),
    flag("why-not", "FILE:LINE|NAME", "Shows why a rule or an instruction is not used", |s, v| {
        set(&mut s.why_not, Some(v.into()))
    }),
    flag("version", "", "Shows the version", |s, _| set(&mut s.show_version, true)),
    flag("help", "", "Shows this", |s, _| set(&mut s.show_help, true)),
];

/// Switches that only tune or check LLVM's internals. They cannot change what a program means.
const IGNORED: [&str; 10] = [
    "asm-verbose",
    "disable-nvptx-load-store-vectorizer",
    "disable-nvptx-require-structured-cfg",
    "disable-post-ra",
    "disable-verify",
    "enable-misched",
    "nvptx-early-byval-copy",
    "nvptx-mad-wide-opt",
    "nvptx-sched4reg",
    "verify-machineinstrs",
];

fn set<T>(setting: &mut T, value: T) -> Outcome {
    *setting = value;
    Ok(())
}

fn choice(value: &str, choices: &[&str]) -> Result<usize, String> {
    choices
        .iter()
        .position(|&choice| choice == value)
        .ok_or_else(|| format!("expected one of {}", choices.join(", ")))
}

fn truth(value: &str) -> Result<bool, String> {
    Ok(choice(&value.to_ascii_lowercase(), &["0", "1", "false", "true"])? % 2 == 1)
}

fn flushes(mode: &str) -> Result<bool, String> {
    Ok(choice(mode, &["preserve-sign", "ieee", "positive-zero", "dynamic"])? == 0)
}

/// `; did you mean ...?`, if one of the names is near.
pub fn suggestion(name: &str, known: impl Iterator<Item = String>) -> String {
    let nearest =
        known.map(|other| (strsim::osa_distance(name, &other), other)).min_by_key(|near| near.0);
    let near = nearest.filter(|(distance, _)| *distance <= name.len().div_ceil(3));
    near.map_or(String::new(), |(_, other)| format!("; did you mean `{other}`?"))
}

pub fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Settings, String> {
    let mut settings = Settings::default();
    while let Some(arg) = args.next() {
        if arg == "--" {
            settings.inputs.extend(args.by_ref().map(Into::into));
            break;
        }
        if arg == "-" || !arg.as_encoded_bytes().starts_with(b"-") {
            settings.inputs.push(arg.into());
            continue;
        }
        let text = arg.to_str().ok_or_else(|| format!("`{}` is not valid UTF-8", arg.display()))?;
        let (name, attached) = split(text.strip_prefix("--").unwrap_or(&text[1..]));
        let Some(flag) = FLAGS.iter().find(|flag| flag.name == name) else {
            if IGNORED.contains(&name) {
                continue;
            }
            let known =
                FLAGS.iter().map(|flag| flag.name).chain(IGNORED).map(|name| format!("-{name}"));
            return Err(format!(
                "unknown flag `-{name}`{}",
                suggestion(&format!("-{name}"), known)
            ));
        };
        let value = match attached {
            Some(value) => value.into(),
            None if flag.value.is_empty() => "true".into(),
            None => {
                args.next().ok_or_else(|| format!("`-{name}` needs a value: {}", flag.value))?
            }
        };
        // A file name need not be text.
        match name {
            "o" => settings.output = Some(value.clone().into()),
            "link" => settings.libraries.push(value.clone().into()),
            "isa" => settings.extensions.push(value.clone().into()),
            _ => {}
        }
        let value = value.to_string_lossy();
        (flag.apply)(&mut settings, &value)
            .map_err(|why| format!("invalid `-{name}={value}`: {why}"))?;
    }
    Ok(settings)
}

/// Takes `name=value`, `O2` and `j4` apart.
fn split(flag: &str) -> (&str, Option<&str>) {
    match (flag.as_bytes(), flag.split_once('=')) {
        (_, Some((name, value))) => (name, Some(value)),
        ([b'O' | b'j', b'0'..=b'9', ..], _) => (&flag[..1], Some(&flag[1..])),
        (b"h", _) => ("help", None),
        _ => (flag, None),
    }
}

pub fn help() -> String {
    let mut text = String::from(
        "Compiles LLVM IR to PTX.\n\nUsage: ptx-llc [FLAGS] [FILE]\n\n\
         Without FILE it reads standard input and writes standard output. Without -o, in.ll gives\n\
         in.s. Flags take one dash or two, and `=` or a space before a value.\n\n",
    );
    for Flag { name, value, help, .. } in FLAGS {
        let _ = writeln!(text, "  {:36}{help}", format!("-{name} {value}"));
    }
    text += "\nAccepted and ignored:\n";
    IGNORED.iter().for_each(|name| _ = writeln!(text, "  -{name}"));
    text + "\nExit status: 0, 1 for bad input, 2 for bad usage.\n"
}
