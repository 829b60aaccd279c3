//! Prints the results.

use ptx_benchmarks::Usage;

use crate::Feature;
use crate::compare::{Comparison, LARGE, Results};

/// Threads save only wall time.
fn seconds(feature: Feature, usage: Usage) -> f64 {
    if feature == Feature::Threads { usage.wall } else { usage.cpu }
}

/// The heading of a feature's column, what it measures, and what that is compared with.
fn names(feature: Feature) -> [&'static str; 3] {
    match feature {
        Feature::Text => ["text", "Text", "llc -O2"],
        Feature::Bitcode => ["bitcode", "Bitcode", "llc -O2"],
        Feature::Unoptimised => ["-O0", "-O0", "llc -O0"],
        Feature::Link => ["--link", "--link", "without"],
        Feature::Isa => ["--isa", "--isa", "without"],
        Feature::Threads => ["-j 2", "-j 2, in wall time", "-j 1"],
        Feature::Cubin => ["cubin", "To a cubin", "llc, ptxas"],
        Feature::Commands | Feature::Rebuild => unreachable!("these are not about a module"),
    }
}

pub fn print_heading(features: &[Feature]) {
    println!("\nMilliseconds, and in brackets how many times faster that is than the comparison.");
    print!("{:<22}{:>7}{:>7}", "", "MB", "llc MB");
    features.iter().for_each(|&feature| print!("{:>17}", names(feature)[0]));
    println!();
}

/// A figure that may be missing.
fn shown(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or("-".into(), |figure| format!("{figure:.decimals$}"))
}

fn shown_ratio(ratio: Option<f64>) -> String {
    shown(ratio, if ratio.is_some_and(|ratio| ratio < 10.0) { 2 } else { 1 })
}

fn speed_up(feature: Feature, comparison: Comparison) -> Option<f64> {
    Some(seconds(feature, comparison.other?) / seconds(feature, comparison.ours))
}

pub fn print_module(results: &Results, features: &[Feature]) {
    let Comparison { ours, other } = results.plain;
    let llc_memory = shown(other.map(|llc| llc.memory), 1);
    print!("{:<22}{:>7.1}{llc_memory:>7}", results.name, ours.memory);
    for &feature in features {
        let cell = results.of(feature).map_or("-".into(), |found| {
            let time = seconds(feature, found.ours) * 1e3;
            format!("{time:.1} ({:>4})", shown_ratio(speed_up(feature, found)))
        });
        print!("{cell:>17}");
    }
    println!();
}

fn geometric_mean(figures: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = figures.fold((0.0, 0), |(sum, count), it| (sum + it.ln(), count + 1));
    (count > 0).then(|| (sum / f64::from(count)).exp())
}

pub fn print_summary(all: &[Results], features: &[Feature]) {
    println!("\nGeometric means. A module is large if llc -O2 takes over {LARGE} s on it.");
    println!("{:<41}{:>18}{:>26}{:>24}", "", "", "Times faster", "Share of its memory");
    println!(
        "{:<29}{:<12}{:>9}{:>9}{:>10}{:>8}{:>8}{:>16}{:>8}",
        "", "Beside", "Modules", "Mean ms", "all", "large", "worst", "all", "worst"
    );
    for &feature in features {
        let [_, title, other] = names(feature);
        print_means([title, other], feature, all, |results| results.of(feature));
    }
    let described = |results: &Results| results.has_debug_info.then_some(results.plain);
    print_means(["Debug information", "llc -O2"], Feature::Text, all, described);

    let share = |results: &Results| {
        Some(1.0 - results.plain.ours.cpu / results.of(Feature::Cubin)?.ours.cpu)
    };
    if let Some(share) = geometric_mean(all.iter().filter_map(share)) {
        println!("After ptx-llc, ptxas takes {:.1}% of the time from IR to cubin.", share * 100.0);
    }
}

fn print_means(
    [title, other]: [&str; 2],
    feature: Feature,
    all: &[Results],
    pick: impl Fn(&Results) -> Option<Comparison>,
) {
    let found = || all.iter().filter_map(&pick);
    let Some(time) = geometric_mean(found().map(|it| seconds(feature, it.ours))) else { return };
    let large = || all.iter().filter(|results| results.is_large()).filter_map(&pick);
    let speed_ups = || found().filter_map(|it| speed_up(feature, it));
    let shares = || found().filter_map(|it| Some(it.ours.memory / it.other?.memory));
    println!(
        "{title:<29}{other:<12}{:>9}{:>9.1}{:>10}{:>8}{:>8}{:>16}{:>8}",
        format!("{} ({})", found().count(), large().count()),
        time * 1e3,
        shown_ratio(geometric_mean(speed_ups())),
        shown_ratio(geometric_mean(large().filter_map(|it| speed_up(feature, it)))),
        shown_ratio(speed_ups().reduce(f64::min)),
        shown(geometric_mean(shares()), 2),
        shown(shares().reduce(f64::max), 2),
    );
}
