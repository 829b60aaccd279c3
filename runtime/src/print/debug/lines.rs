//! The `.loc` directives of a function, and the labels where its scopes begin and end.

use rustc_hash::FxHashMap;

use super::{Extent, Summary, code_label, name_label};
use crate::context::Context;
use crate::ir::debug::{Detail, EntryId, Scope};
use crate::ir::{Function, GlobalId, Location};
use crate::machine::MachineInst;
use crate::print::text::put;

/// A file, a line and a column.
type Point = (u32, u32, u32);

pub struct Lines<'a> {
    id: GlobalId,
    func: &'a Function,
    /// Whether `.loc` says where a function was inlined.
    shows_inlining: bool,
    /// As in `Origin::location`.
    current: u32,
    /// The last `.loc`, and the function scope that it named.
    printed: Option<(Point, u32)>,
    /// `inlined_at` means the latest `.loc` of a point. This has the function scope of each.
    latest: FxHashMap<Point, u32>,
    name_labels: FxHashMap<EntryId, u32>,
    scope: u32,
    last_label: u32,
    summary: Summary,
}

impl<'a> Lines<'a> {
    pub fn new(cx: Context<'_>, func: &'a Function) -> Lines<'a> {
        let is_line_table = func.debug.detail == Detail::Lines;
        Lines {
            id: cx.id,
            func,
            shows_inlining: is_line_table && func.debug.scopes.len() > 1 && cx.unit.has(72, 0),
            current: 0,
            printed: None,
            latest: FxHashMap::default(),
            name_labels: FxHashMap::default(),
            scope: 0,
            last_label: 0,
            summary: Summary::default(),
        }
    }

    pub fn begin(&mut self, out: &mut Vec<u8>) {
        self.locate(self.func.location, out);
        if self.func.debug.detail == Detail::Full {
            let extent = |scope: &Scope| Extent {
                entry: scope.entry,
                parent: scope.parent,
                call: self.func.place(scope.call),
                labels: None,
            };
            self.summary.scopes = self.func.debug.scopes.iter().map(extent).collect();
            put!(out, code_label(self.id, 0), ":\n");
        }
    }

    pub fn finish(&mut self, out: &mut Vec<u8>) -> Summary {
        if !self.summary.scopes.is_empty() {
            self.enter(0, out);
            self.summary.scopes[0].labels = Some([0, self.last_label]);
        }
        std::mem::take(&mut self.summary)
    }

    /// The code before a jump's target may come from anywhere, so its location must not carry over.
    pub fn begin_block(&mut self, insts: &[MachineInst], out: &mut Vec<u8>) {
        if !self.func.locations.is_empty()
            && let Some(inst) = insts.iter().find(|inst| inst.origin.location != 0)
        {
            self.locate(inst.origin.location, out);
        }
    }

    /// Comes before each instruction. One with no location goes with the one before it.
    #[inline]
    pub fn locate(&mut self, location: u32, out: &mut Vec<u8>) {
        if location != self.current
            && let Some(place) = self.func.place(location)
        {
            self.current = location;
            self.move_to(place, out);
        }
    }

    fn move_to(&mut self, place: Location, out: &mut Vec<u8>) {
        // `ptxas` gives the address 0 to a label before an instruction on line 0.
        if place.scope != self.scope && place.line != 0 && !self.summary.scopes.is_empty() {
            self.enter(place.scope, out);
        }
        if self.printed == Some(self.key(place)) {
            return;
        }
        let is_stale = |call: &Location| {
            let (point, function) = self.key(*call);
            self.latest.get(&point) != Some(&function)
        };
        let calls = std::iter::successors(self.call_of(place), |&call| self.call_of(call));
        let calls: Vec<_> = calls.take_while(is_stale).collect();
        for place in calls.into_iter().rev().chain([place]) {
            self.directive(place, out);
        }
    }

    fn key(&self, place: Location) -> (Point, u32) {
        let scope = self.func.debug.scopes.get(place.scope as usize);
        let function = scope.filter(|_| self.shows_inlining).map_or(0, |scope| scope.function);
        ((place.file, place.line, place.column), function)
    }

    /// The call that a place was inlined at, if that is to be shown.
    fn call_of(&self, place: Location) -> Option<Location> {
        self.func.place(self.func.debug.scopes.get(self.key(place).1 as usize)?.call)
    }

    fn directive(&mut self, place: Location, out: &mut Vec<u8>) {
        let (point, function) = self.key(place);
        self.printed = Some((point, function));
        if self.shows_inlining {
            self.latest.insert(point, function);
        }
        put!(out, "\t.loc ", place.file + 1, " ", place.line, " ", place.column);
        if let Some(call) = self.call_of(place) {
            let entry = self.func.debug.scopes[function as usize].entry;
            let number = *self.name_labels.entry(entry).or_insert_with(|| {
                self.summary.inlined.push(entry);
                self.summary.inlined.len() as u32 - 1
            });
            put!(out, ", function_name ", name_label(self.id, number));
            put!(out, ", inlined_at ", call.file + 1, " ", call.line, " ", call.column);
        }
        put!(out, "\n");
    }

    /// Puts a label here, which ends the scopes that are left and begins those that are entered.
    fn enter(&mut self, scope: u32, out: &mut Vec<u8>) {
        self.last_label += 1;
        put!(out, code_label(self.id, self.last_label), ":\n");
        let (scopes, extents) = (&self.func.debug.scopes, &mut self.summary.scopes);
        let (mut old, mut new) = (self.scope as usize, scope as usize);
        // A scope comes after its parent, so the later of two is never around the other.
        while old != new {
            if old < new {
                extents[new].labels.get_or_insert([self.last_label; 2]);
                new = scopes[new].parent as usize;
            } else {
                if let Some([_, end]) = &mut extents[old].labels {
                    *end = self.last_label;
                }
                old = scopes[old].parent as usize;
            }
        }
        self.scope = scope;
    }
}
