//! Inlines the functions that libraries define.

use std::rc::Rc;

use ptx_isel_tables::{Op, Type, Word};
use rustc_hash::FxHashMap;

use super::{has_types, math};
use crate::context::Context;
use crate::ir::{
    self, Block, BodyReader, Build, CallSite, Function, GlobalId, Inst, Linkage, Local, Rewrite,
    Signature, Symbol, Value, Values, rewrite,
};
use crate::{Error, Result, optimize};

/// A larger function is called instead. This also keeps nested inlining from growing exponentially.
const MAX_INSTRUCTIONS: usize = 4000;
/// How deep calls within libraries are followed.
const MAX_DEPTH: usize = 16;

/// The library functions that one function has used, ready to be copied.
///
/// Nothing is kept from one function to the next: what a recursive library's functions become
/// depends on where it is entered, and the output must not depend on which thread saw what.
pub struct Inliner<'a> {
    cx: Context<'a>,
    reader: &'a mut dyn BodyReader,
    /// `None` for one that must be called, or is being prepared.
    prepared: FxHashMap<GlobalId, Option<Rc<Function>>>,
    depth: usize,
}

impl<'a> Inliner<'a> {
    pub fn new(cx: Context<'a>, reader: &'a mut dyn BodyReader) -> Self {
        Inliner { cx, reader, prepared: FxHashMap::default(), depth: 0 }
    }

    /// Inlines what `func` calls in libraries, and calls them for the operations that PTX lacks.
    pub fn run(&mut self, func: &mut Function) -> Result<()> {
        if self.cx.unit.has_libraries { rewrite(&mut Pass { inliner: self, func }) } else { Ok(()) }
    }

    fn prepare(&mut self, id: GlobalId) -> Result<Option<Rc<Function>>> {
        let (global, decl) = (self.cx.unit.module.global(id), self.cx.unit.module.function(id));
        let is_plain = |signature: &Signature| {
            !signature.variadic && signature.params.iter().all(|param| param.by_value.is_none())
        };
        let is_wanted = decl.is_some_and(|decl| {
            !decl.no_inline && decl.kernel.is_none() && is_plain(&decl.signature)
        });
        if !(is_wanted && global.is_linked && global.linkage == Linkage::Internal)
            || self.depth == MAX_DEPTH
        {
            return Ok(None);
        }
        if let Some(known) = self.prepared.get(&id) {
            return Ok(known.clone());
        }
        self.prepared.insert(id, None);
        let mut body = Function::default();
        self.reader.read(id, &mut body)?;
        let within = |error: Error| {
            Error::new(format!("in the linked function `{}`: {error}", global.name.escape_ascii()))
        };
        ir::check_order(&mut body).map_err(within)?;
        // Pruning first spares reading what only the dead branches call.
        optimize::prune(&mut body);
        self.depth += 1;
        let inlined = self.run(&mut body);
        self.depth -= 1;
        inlined.map_err(within)?;
        let fits = body.code.len() <= MAX_INSTRUCTIONS
            && body.code.iter().all(|&value| body[value].op != Op::Alloca);
        let body = fits.then(|| Rc::new(body));
        self.prepared.insert(id, body.clone());
        Ok(body)
    }

    /// Emits the body of `callee`, if it can be inlined and takes and gives these types.
    fn inline(
        &mut self,
        func: &mut Function,
        callee: GlobalId,
        args: &[Value],
        results: &[Type],
    ) -> Result<Option<Values>> {
        let (decl, params) =
            (self.cx.unit.module.function(callee), args.iter().map(|&arg| func[arg].ty));
        if !decl.is_some_and(|decl| has_types(&decl.signature, params, results)) {
            return Ok(None);
        }
        Ok(self.prepare(callee)?.map(|body| Copier::new(&body, func).copy(args, results)))
    }

    /// Inlines or calls a function of libdevice.
    fn call_math(
        &mut self,
        func: &mut Function,
        callee: GlobalId,
        args: &[Value],
    ) -> Result<Value> {
        let ty = func[args[0]].ty;
        if let Some(results) = self.inline(func, callee, args, &[ty])? {
            return Ok(results[0]);
        }
        let scalar = ir::Param::scalar(ty);
        let signature = Signature {
            params: vec![scalar.clone(); args.len()],
            result: Some(scalar),
            ..Signature::default()
        };
        func.calls.push(CallSite { signature, variadic_args: Vec::new() });
        let operands: Values =
            [func.symbol(Symbol::Global(callee), Type::I64)].iter().chain(args).copied().collect();
        Ok(func.emit(Inst::new(Op::Invoke, ty).data(func.calls.len() as u32 - 1), &operands))
    }
}

struct Pass<'p, 'a> {
    inliner: &'p mut Inliner<'a>,
    func: &'p mut Function,
}

impl Rewrite for Pass<'_, '_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let Pass { inliner, func } = self;
        let results = if func[value].op == Op::Invoke
            && let Some(Symbol::Global(callee)) = func[func.arg(value, 0)].symbol()
        {
            let types: Vec<_> = func.results(value).map(|result| func[result].ty).collect();
            inliner.inline(func, callee, &Values::from(&func.args(value)[1..]), &types)?
        } else if let Some(callee) = math::callee(inliner.cx, func, value) {
            Some(smallvec::smallvec![
                math::by_calls(func, value, |func, args| inliner.call_math(func, callee, args))?
            ])
        } else {
            None
        };
        match results {
            Some(results) => func.replace_results(value, &results),
            None => func.schedule(value),
        }
        Ok(())
    }
}

/// Copies a body into the open block of another function. The copies get the call's origin.
struct Copier<'a> {
    from: &'a Function,
    to: &'a mut Function,
    values: Vec<Option<Value>>,
    blocks: Vec<Block>,
    /// How many locals the caller had.
    first_local: u32,
}

impl<'a> Copier<'a> {
    fn new(from: &'a Function, to: &'a mut Function) -> Self {
        let first_local = to.locals.len() as u32;
        to.locals.extend_from_slice(&from.locals);
        Copier {
            from,
            to,
            values: vec![None; from.value_count()],
            blocks: vec![Block(0); from.blocks.len()],
            first_local,
        }
    }

    fn copy(mut self, args: &[Value], results: &[Type]) -> Values {
        let from = self.from;
        // Constant arguments may decide branches.
        self.to.has_static_branches = true;
        self.map(from.params(from.order[0]).iter().copied(), args);
        for &block in &from.order[1..] {
            let types: Vec<_> = from.params(block).iter().map(|&param| from[param].ty).collect();
            let (copy, params) = self.to.new_block_with(&types);
            (self.blocks[block.index()], self.to[copy].no_unroll) = (copy, from[block].no_unroll);
            self.map(from.params(block).iter().copied(), &params);
        }
        let (after, returned) = self.to.new_block_with(results);
        self.mark_slots(Op::LifetimeStart);
        for (position, &block) in from.order.iter().enumerate() {
            if position > 0 {
                self.to.open(self.blocks[block.index()]);
            }
            for &value in from.code(block) {
                let (inst, args) = (from[value], self.operands(from.args(value)));
                match inst.op {
                    Op::Return => self.to.terminate(Op::Jump, &[], &[(after, &args)]),
                    op if op.is_terminator() => {
                        let edges = from.edges(block).iter();
                        let edges: Vec<_> = edges
                            .map(|edge| {
                                (
                                    self.blocks[edge.target.index()],
                                    self.operands(from.list(edge.args)),
                                )
                            })
                            .collect();
                        self.to.terminate(
                            op,
                            &args,
                            &edges
                                .iter()
                                .map(|(target, args)| (*target, &args[..]))
                                .collect::<Vec<_>>(),
                        );
                    }
                    _ => self.instruction(value, &args),
                }
            }
        }
        self.to.open(after);
        self.mark_slots(Op::LifetimeEnd);
        returned
    }

    /// The callee's stack slots live only as long as the call.
    fn mark_slots(&mut self, marker: Op) {
        for (index, local) in (self.first_local..).zip(&self.from.locals) {
            if let Local::Stack(_) = local {
                let slot = self.to.symbol(Symbol::Local(index), Type::I64);
                self.to.emit(Inst::new(marker, Type::VOID), &[slot]);
            }
        }
    }

    fn instruction(&mut self, value: Value, args: &[Value]) {
        let (from, mut inst) = (self.from, self.from[value]);
        if inst.op == Op::Invoke {
            self.to.calls.push(from.calls[inst.data as usize].clone());
            inst.data = self.to.calls.len() as u32 - 1;
        } else if inst.op == Op::InlineAsm {
            self.to.asms.push(from.asms[inst.data as usize].clone());
            inst.data = self.to.asms.len() as u32 - 1;
        }
        let types: smallvec::SmallVec<[Type; 4]> =
            from.results(value).map(|result| from[result].ty).collect();
        let results = self.to.emit_many(inst, args, &types);
        self.map(from.results(value), &results);
    }

    fn map(&mut self, originals: impl Iterator<Item = Value>, copies: &[Value]) {
        originals
            .zip(copies)
            .for_each(|(original, &copy)| self.values[original.index()] = Some(copy));
    }

    fn operands(&mut self, originals: &[Value]) -> Values {
        let copy = |&original: &Value| {
            let original = self.from.resolve(original);
            *self.values[original.index()].get_or_insert_with(|| match self.from[original] {
                inst if let Some(Symbol::Local(index)) = inst.symbol() => self
                    .to
                    .create(inst.data(Symbol::Local(self.first_local + index).to_word()), &[]),
                floating => self.to.create(floating, &[]),
            })
        };
        originals.iter().map(copy).collect()
    }
}
