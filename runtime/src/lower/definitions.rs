//! Lists the functions to compile, and adds those that stand for something PTX lacks.

use std::borrow::Cow;

use ptx_isel_tables::{Attrs, IntCmp, Op, Space, Type};

use crate::ir::{
    Address, Build, CallSite, Function, FunctionDecl, Global, GlobalId, GlobalKind, Initializer,
    Inst, Kernel, Layout, Linkage, Module, Relocation, Role, Signature, Symbol, Variable,
};
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Definition {
    pub id: GlobalId,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub enum Body {
    Of(GlobalId),
    Startup(Startup),
}

/// A kernel that calls the functions listed between two addresses, which the loader fills in.
#[derive(Clone, Copy)]
pub struct Startup {
    start: GlobalId,
    end: GlobalId,
    backwards: bool,
}

pub fn definitions(module: &mut Module<'_>) -> Result<Vec<Definition>> {
    let mut definitions = Vec::new();
    for id in module.ids() {
        let global = module.global(id);
        match global.kind {
            GlobalKind::Function(_) if global.linkage != Linkage::Extern => {
                definitions.push(Definition { id, body: Body::Of(id) });
            }
            GlobalKind::Alias(target) => {
                let function = module
                    .function(target)
                    .filter(|_| module.global(target).linkage != Linkage::Extern);
                let Some(function) = function else {
                    let message = format!(
                        "the alias `{}` does not name a function of this module",
                        global.name.escape_ascii()
                    );
                    return Err(Error::new(message)
                        .at(global.offset)
                        .with_help("PTX has no aliases for variables"));
                };
                // `.alias` can name neither a kernel nor a weak function, so those are compiled twice.
                if function.kernel.is_some()
                    || [id, target].iter().any(|&id| module.global(id).linkage == Linkage::Weak)
                {
                    module.globals[id.index()].kind = GlobalKind::Function(function.clone());
                    definitions.push(Definition { id, body: Body::Of(target) });
                }
            }
            _ => {}
        }
    }
    let (constructors, destructors) = (module.constructors.clone(), module.destructors.clone());
    definitions.extend(add_startup(module, "init", &constructors));
    definitions.extend(add_startup(module, "fini", &destructors));
    Ok(definitions)
}

/// PTX has no sections, so by the convention of LLVM's offloading runtimes, the loader finds
/// each entry by its name, sorts them into an array, and launches `nvptx$device$init`.
fn add_startup(
    module: &mut Module<'_>,
    kind: &str,
    functions: &[(u32, GlobalId)],
) -> Option<Definition> {
    let offset = module.global(functions.first()?.1).offset;
    // This keeps the entries of different modules apart when they are linked.
    let unique = module.fingerprint();
    let pointer = |space, relocations| {
        let (layout, initializer) =
            (Layout { size: 8, align: 8 }, Some(Initializer { bytes: Vec::new(), relocations }));
        GlobalKind::Variable(Variable {
            space,
            layout,
            role: Role::Data,
            is_constant: false,
            initializer,
        })
    };
    let add = |module: &mut Module<'_>, name: String, linkage, kind| {
        let existing = module
            .ids()
            .find(|&id| *module.global(id).name == *name.as_bytes() && linkage == Linkage::Weak);
        existing.unwrap_or_else(|| {
            module.globals.push(Global {
                name: Cow::Owned(name.into()),
                linkage,
                kind,
                is_linked: false,
                offset,
            });
            GlobalId(module.globals.len() as u32 - 1)
        })
    };
    for &(priority, global) in functions {
        let function = String::from_utf8_lossy(&module.global(global).name).replace('.', "_");
        let entry = Relocation {
            offset: 0,
            size: 8,
            address: Address { global, addend: 0, generic: false },
        };
        let name = format!("__{kind}_array_object_{function}_{unique:x}_{priority}");
        add(module, name, Linkage::Visible, pointer(Space::Const, vec![entry]));
    }
    let [start, end] = ["start", "end"].map(|bound| {
        add(
            module,
            format!("__{kind}_array_{bound}"),
            Linkage::Weak,
            pointer(Space::Global, Vec::new()),
        )
    });
    let kernel = Some(Kernel { max_threads: vec![1], ..Kernel::default() });
    let (decl, count) = (
        GlobalKind::Function(FunctionDecl { kernel, ..FunctionDecl::default() }),
        module.globals.len(),
    );
    let id = add(module, format!("nvptx$device${kind}"), Linkage::Weak, decl);
    (id.index() == count).then_some(Definition {
        id,
        body: Body::Startup(Startup { start, end, backwards: kind == "fini" }),
    })
}

impl Startup {
    pub fn build(self, func: &mut Function) {
        let [entry, body, exit] = [(); 3].map(|()| func.new_block());
        let access = Attrs::access(Space::Global, 8);
        func.open(entry);
        let [start, end] = [self.start, self.end].map(|bound| {
            let address = func.symbol(Symbol::Global(bound), Type::I64);
            func.load(Type::I64, address, access)
        });
        let (first, last, step) = if self.backwards { (end, start, -8) } else { (start, end, 8) };
        let is_empty = func.icmp(IntCmp::Eq, start, end);
        func.terminate(Op::Branch, &[is_empty], &[(exit, &[]), (body, &[first])]);

        let cursor = func.new_param(Type::I64);
        func[body].params = func.new_list(&[cursor]);
        func.open(body);
        let next = func.offset(cursor, step);
        let callee = func.load(Type::I64, if self.backwards { next } else { cursor }, access);
        func.calls.push(CallSite { signature: Signature::default(), variadic_args: Vec::new() });
        func.emit(Inst::new(Op::Invoke, Type::VOID), &[callee]);
        let is_done = func.icmp(IntCmp::Eq, next, last);
        func.terminate(Op::Branch, &[is_done], &[(exit, &[]), (body, &[next])]);

        func.open(exit);
        func.terminate(Op::Return, &[], &[]);
    }
}
