//! Draws the compile times as SVG: a row for each module, on a logarithmic axis.

use ptx_benchmarks::Text;

use crate::Feature;
use crate::compare::Results;

const WIDTH: f64 = 820.0;
/// The edges of the area with the marks.
const LEFT: f64 = 170.0;
const RIGHT: f64 = 730.0;
const TOP: f64 = 72.0;
const ROW: f64 = 17.0;

/// A label and a colour.
const SERIES: [(&str, &str); 3] =
    [("llc -O2", "#d55e00"), ("ptx-llc", "#0072b2"), ("ptx-llc on bitcode", "#56b4e9")];

/// Milliseconds, in the order of [`SERIES`].
fn times(results: &Results) -> [Option<f64>; 3] {
    let bitcode = results.of(Feature::Bitcode).map(|found| found.ours);
    [results.plain.other, Some(results.plain.ours), bitcode].map(|usage| Some(usage?.cpu * 1e3))
}

fn label(out: &mut Text, [x, y]: [f64; 2], anchor: &str, text: &str) {
    let text = text.replace('&', "&amp;").replace('<', "&lt;");
    writeln!(out, r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}">{text}</text>"#, y + 4.0);
}

fn line(out: &mut Text, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], colour: &str) {
    writeln!(out, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="{colour}"/>"#);
}

fn dot(out: &mut Text, [x, y]: [f64; 2], colour: &str) {
    writeln!(out, r#"<circle cx="{x:.1}" cy="{y:.1}" r="4" fill="{colour}"/>"#);
}

pub fn draw(out: &mut Text, all: &[Results]) {
    let mut rows: Vec<_> = all.iter().map(|results| (&results.name, times(results))).collect();
    let slowest = |times: &[Option<f64>]| times.iter().flatten().fold(0.0, |a, &b| b.max(a));
    rows.sort_by(|a, b| slowest(&b.1).total_cmp(&slowest(&a.1)));
    let powers = || rows.iter().flat_map(|row| row.1).flatten().map(|time| time.max(0.1).log10());
    let low = powers().fold(0.0, f64::min) - 0.1;
    let high = powers().fold(1.0, f64::max) + 0.1;
    let x = |time: f64| LEFT + (time.log10().max(low) - low) / (high - low) * (RIGHT - LEFT);
    let bottom = TOP + ROW * rows.len() as f64;

    let height = bottom + 32.0;
    writeln!(
        out,
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"
 viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
<text x="{LEFT}" y="26" font-size="16">CPU time from LLVM IR to PTX, on one thread</text>"##
    );
    for (index, (name, colour)) in SERIES.into_iter().enumerate() {
        let left = LEFT + 4.0 + 90.0 * index as f64;
        dot(out, [left, 50.0], colour);
        label(out, [left + 10.0, 50.0], "start", name);
    }
    label(out, [WIDTH - 20.0, TOP - 10.0], "end", "times faster");
    for power in low.ceil() as i32..=high.floor() as i32 {
        let time = 10f64.powi(power);
        let name = if power < 3 { format!("{time} ms") } else { format!("{} s", time / 1e3) };
        line(out, [x(time), TOP], [x(time), bottom], "#ddd");
        label(out, [x(time), bottom + 12.0], "middle", &name);
    }
    for (index, (name, times)) in rows.iter().enumerate() {
        let y = TOP + ROW * (index as f64 + 0.5);
        label(out, [LEFT - 10.0, y], "end", name);
        line(out, [LEFT, y], [RIGHT, y], "#f0f0f0");
        if let [Some(llc), Some(ours), _] = *times {
            line(out, [x(ours), y], [x(llc), y], "#999");
            label(out, [WIDTH - 20.0, y], "end", &format!("{:.0}", llc / ours));
        }
        for (time, (_, colour)) in times.iter().zip(SERIES).rev() {
            time.iter().for_each(|&time| dot(out, [x(time), y], colour));
        }
    }
    writeln!(out, "</svg>");
}
