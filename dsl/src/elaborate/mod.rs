//! Expands declarations into forms and rules.

mod declarations;
mod family;
mod fit;
mod form;
mod instruction;
mod intrinsic;
mod meaning;
mod operation;
mod pattern;
mod rule;
mod sequence;

use ptx_isel_tables::layout::Processor;
use ptx_isel_tables::{Sm, Version};

pub use declarations::Declarations;
pub use form::{CLAUSES, LazyForms, effect_names, missing_operand, unknown_clause};
pub use sequence::Sequence;

use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{self, Cx, Env};
use crate::model::Model;
use crate::resolve;
use crate::source::Sources;
use crate::syntax::{Expr, Item};
use crate::targets::Targets;

/// The model has the rules of `own`, and whatever those use of `inherited`.
pub fn elaborate(
    sources: &Sources,
    inherited: &[Item],
    own: &[Item],
    errors: &mut Vec<Diagnostic>,
) -> Model {
    let declarations = Declarations::new(inherited.iter().chain(own), errors);
    errors.extend(resolve::check(&declarations, own));
    let mut cx = Cx::new(sources, &declarations, errors);
    let files = own.iter().filter_map(Item::name).map(|name| name.span.file);
    cx.first_own_file = files.min().unwrap_or(u32::MAX);
    for item in inherited.iter().chain(own) {
        let result = cx.declare_targets(item);
        cx.reported(result);
    }
    cx.model.targets.processors.sort_by_key(|processor| processor.sm);
    cx.model.targets.versions.sort();

    for item in own {
        // The second of two declarations with one name has been reported.
        let is_first = |first: &Item| std::ptr::eq(first, item);
        if item.name().is_some_and(|name| !cx.item(&name.text).is_some_and(is_first)) {
            continue;
        }
        let result = match item {
            Item::Predicate { name, .. } => cx.global(&name.text, name.span).map(drop),
            Item::Table(table) => cx.global(&table.name.text, table.name.span).map(drop),
            Item::Def(def) => Cx::distinct(def.params.iter().flatten()),
            Item::Operand(kind) => cx.operand_kind(kind).map(drop),
            Item::Inst(inst) => cx.inst_rules(inst),
            Item::Rule(rule) => cx.rule(rule),
            _ => Ok(()),
        };
        cx.reported(result);
    }
    cx.model
}

impl Cx<'_> {
    fn version(&mut self, expr: &Expr) -> Result<Version> {
        Ok(Version(eval::version(&self.eval(expr, &mut Env::default())?, expr.span)?))
    }

    fn declare_targets(&mut self, item: &Item) -> Result<()> {
        let twice =
            |span, what: String| Err(Diagnostic::new(span, format!("`{what}` is declared twice")));
        match item {
            Item::Versions(versions) => {
                for expr in versions {
                    let version = self.version(expr)?;
                    let known = &mut self.model.targets.versions;
                    if known.contains(&version) {
                        return twice(expr.span, format!("ptx {version}"));
                    }
                    if known.len() == Targets::MAX_VERSIONS {
                        let message =
                            format!("there can be {} versions at most", Targets::MAX_VERSIONS);
                        return Err(Diagnostic::new(expr.span, message));
                    }
                    known.push(version);
                }
            }
            Item::Target { names, since } => {
                let since = self.version(since)?;
                for name in names {
                    let malformed = || {
                        Diagnostic::new(name.span, "expected a name such as `sm_90` or `sm_90a`")
                    };
                    let sm = Sm::from_name(&name.text).ok_or_else(malformed)?;
                    if self.model.targets.processors.iter().any(|known| known.sm == sm) {
                        return twice(name.span, sm.to_string());
                    }
                    self.model.targets.processors.push(Processor { sm, since });
                }
            }
            _ => {}
        }
        Ok(())
    }
}
