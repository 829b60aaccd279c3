//! Orders the module's variables: PTX wants each declared before an initialiser names it.

use std::borrow::Cow;

use crate::ir::{GlobalId, Linkage, Module};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Waiting,
    Open,
    Declared,
}

/// Each variable, after those that its initialiser names. In a cycle one comes twice, the first
/// time marked as only a declaration.
pub fn order_variables(module: &mut Module<'_>) -> Vec<(GlobalId, bool)> {
    let order = sort(module);
    // Only an exported variable can be declared ahead. Its name then must not meet another module's.
    let mut fingerprint = None;
    for &(id, ahead) in &order {
        if ahead && module.global(id).linkage == Linkage::Internal {
            let unique = *fingerprint.get_or_insert_with(|| module.fingerprint());
            let global = &mut module.globals[id.index()];
            let suffix = format!("_{}_{unique:x}", id.0);
            global.name = Cow::Owned([&global.name, suffix.as_bytes()].concat());
            global.linkage = Linkage::Visible;
        }
    }
    order
}

fn sort(module: &Module<'_>) -> Vec<(GlobalId, bool)> {
    let (mut order, mut stack) = (Vec::new(), Vec::new());
    let mut states = vec![State::Waiting; module.globals.len()];
    for root in module.ids().filter(|&id| module.variable(id).is_some()) {
        if states[root.index()] == State::Waiting {
            states[root.index()] = State::Open;
            stack.push((root, module.references(root)));
        }
        while let Some((id, pending)) = stack.last_mut() {
            let Some(next) = pending.next() else {
                order.push((*id, false));
                states[id.index()] = State::Declared;
                stack.pop();
                continue;
            };
            match states[next.index()] {
                State::Waiting => {
                    states[next.index()] = State::Open;
                    stack.push((next, module.references(next)));
                }
                State::Open => {
                    order.push((next, true));
                    states[next.index()] = State::Declared;
                }
                State::Declared => {}
            }
        }
    }
    order
}
