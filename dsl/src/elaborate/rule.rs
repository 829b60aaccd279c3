//! Rules: from `pattern`, `combine`, `expand` and `upgrade`, from `match` clauses, and from the
//! alternatives of a kind of operand.

use ptx_isel_tables::layout::{Accepts, Phase};
use ptx_isel_tables::{Effects, Type};

use super::Sequence;
use super::family::FamilyRow;
use super::pattern::{Context, Matched};
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Cx, Env, Given, Shape, Ty, Value};
use crate::model::{Conditions, Form, Operand, Rule, RuleRoot};
use crate::source::Span;
use crate::syntax::{
    self, Alternative, Arg, Clause, Expr, Head, Inst, OperandKind, RuleKind, Tail,
};
use crate::term::Term;

/// A rule whose left side is done.
pub struct Draft<'a> {
    pub span: Span,
    pub row: &'a Env,
    pub matched: Matched,
    pub phase: Option<Phase>,
    pub tail: &'a Tail,
}

impl Cx<'_> {
    pub(super) fn rule(&mut self, rule: &syntax::Rule) -> Result<()> {
        let filters: Vec<_> = rule.family.filters.iter().collect();
        let before = self.model.rules.len();
        for row in self.rows(&rule.family.bindings, &filters)? {
            self.rule_row(rule, &row).map_err(|error| error.note(row.env.to_string()))?;
        }
        if self.model.rules.len() == before {
            self.model.dead_patterns.push(rule.span);
        }
        Ok(())
    }

    fn rule_row(&mut self, rule: &syntax::Rule, row: &FamilyRow) -> Result<()> {
        let env = &mut row.env.clone();
        let phase = match rule.kind {
            RuleKind::Pattern => Some(Phase::Select),
            RuleKind::Combine => Some(Phase::Combine),
            RuleKind::Expand => Some(Phase::Expand),
            RuleKind::Upgrade => None,
        };
        let (mut matched, signature) = match &rule.head {
            Head::Intrinsic { name, args } if rule.kind != RuleKind::Combine => {
                let (matched, signature) =
                    self.intrinsic_head(name, args, rule.returns.as_ref(), env)?;
                (matched, Some(signature))
            }
            Head::Pattern(pattern) if rule.kind != RuleKind::Upgrade => {
                let parts = || [&rule.result].into_iter().chain(&rule.tail.condition);
                let uses = |name: &str| parts().any(|part| part.mentions(&|other| other == name));
                let context = Context { form: None, returns: rule.returns.as_ref(), uses: &uses };
                (self.rooted_pattern(pattern, context, env)?, None)
            }
            Head::Intrinsic { .. } => {
                return Err(Diagnostic::new(rule.span, "`combine` cannot match an intrinsic"));
            }
            Head::Pattern(_) => {
                return Err(Diagnostic::new(rule.span, "expected an intrinsic after `upgrade`"));
            }
        };
        row.needs.iter().for_each(|&predicate| matched.conditions.need(predicate, Term::TRUE));
        let op = matched.op;
        let draft = Draft { span: rule.span, row: &row.env, matched, phase, tail: &rule.tail };
        let result = |cx: &mut Self, env: &mut Env| cx.eval(&rule.result, env);
        if let Some(mut built) = self.complete(draft, rule.result.span, env, result)? {
            built.root = match (signature, op) {
                (Some(signature), _) => self.declare_intrinsic(signature, &built),
                (None, op) => op.map_or(built.root, RuleRoot::Op),
            };
            self.model.rules.push(Rule { is_clause: false, ..built });
        }
        Ok(())
    }

    fn rooted_pattern(
        &mut self,
        pattern: &Expr,
        context: Context<'_>,
        env: &mut Env,
    ) -> Result<Matched> {
        let matched = self.pattern(pattern, context, env)?;
        match matched.op {
            Some(_) => Ok(matched),
            None => Err(Diagnostic::new(
                pattern.span,
                "a pattern begins with an operation, such as `add(a, b)`",
            )),
        }
    }

    /// Adds the conditions and the right side. Gives nothing if the conditions cannot hold. The
    /// caller sets the root.
    pub(super) fn complete(
        &mut self,
        draft: Draft<'_>,
        result_span: Span,
        env: &mut Env,
        result: impl FnOnce(&mut Self, &mut Env) -> Result<Value>,
    ) -> Result<Option<Rule>> {
        let Draft { span, row, matched, phase, tail } = draft;
        let Matched { mut pattern, mut conditions, results, families, .. } = matched;
        if let Some(condition) = &tail.condition {
            let test = self.truth(condition, env)?;
            pattern.specificity.has_condition = !test.is_true();
            conditions.check(test, condition.span);
        }
        if conditions.is_impossible() {
            return Ok(None);
        }
        for predicate in self.requirements(&tail.requires, env)? {
            conditions.need(predicate, Term::TRUE);
        }
        let priority =
            tail.priority.as_ref().map_or(Ok(0), |priority| self.known_int(priority, env))?;

        // Most rules have one step, and there are thousands.
        let steps = Vec::with_capacity(1);
        self.sequence = Sequence { phase, steps, conditions, families, ..Sequence::default() };
        let value = result(self, env)?;
        let results = self.results(&value, &results, result_span)?;
        if self.sequence.is_broken {
            return Err(Diagnostic::already_reported());
        }
        let Sequence { phase, steps, conditions, .. } = &mut self.sequence;
        let (phase, steps, conditions) =
            (phase.unwrap_or(Phase::Expand), std::mem::take(steps), std::mem::take(conditions));
        if conditions.is_impossible() || !self.model.targets.is_satisfiable(&conditions.target()) {
            return Ok(None);
        }
        let (root, row, is_clause) = (RuleRoot::Kind(0), row.clone(), true);
        Ok(Some(Rule {
            span,
            row,
            phase,
            root,
            is_clause,
            pattern,
            priority,
            conditions,
            steps,
            results,
        }))
    }

    /// The rules that an instruction's `match` and `intrinsic` clauses stand for.
    pub(super) fn inst_rules(&mut self, inst: &Inst) -> Result<()> {
        let forms = self.forms(inst)?;
        for clause in &inst.clauses {
            let (Clause::Match { pattern: head, .. } | Clause::Intrinsic { name: head, .. }) =
                clause
            else {
                continue;
            };
            let before = self.model.rules.len();
            let done = forms.iter().try_for_each(|form| {
                match clause {
                    Clause::Match { with, tail, .. } => self.match_clause(form, head, with, tail),
                    Clause::Intrinsic { args, with, tail, .. } => {
                        self.intrinsic_clause(form, head, args.as_deref(), with, tail)
                    }
                    _ => Ok(()),
                }
                .map_err(|error| error.note(form.row.to_string()))
            });
            if self.reported(done).is_some() && self.model.rules.len() == before {
                self.model.dead_patterns.push(head.span);
            }
        }
        Ok(())
    }

    /// The effects of the operations that an instruction matches, unless it is an intrinsic too.
    pub(super) fn matched_effects(&self, inst: &Inst, row: &Env) -> Option<Effects> {
        let mut effects = None;
        for clause in &inst.clauses {
            if let Clause::Match { pattern, .. } = clause {
                effects =
                    Some(effects.unwrap_or(Effects::NONE) | self.root_op(pattern, row)?.effects());
            }
        }
        effects.filter(|_| {
            !inst.clauses.iter().any(|clause| matches!(clause, Clause::Intrinsic { .. }))
        })
    }

    /// Whether a clause's condition is false for this row whatever the operands are. Its pattern
    /// need not make sense then.
    pub(super) fn is_excluded(&mut self, tail: &Tail, form: &Form) -> bool {
        let Some(condition) = &tail.condition else { return false };
        // Left unbound, an operand such as `round` would be taken for the row of that name.
        let env = &mut form.row.with_room(form.inputs.len());
        form.inputs
            .iter()
            .for_each(|input| env.bind(&input.name.text, Value::Operand(input.first)));
        self.truth(condition, env).is_ok_and(|test| test.is_false())
    }

    fn match_clause(
        &mut self,
        form: &Form,
        pattern: &Expr,
        with: &[Arg],
        tail: &Tail,
    ) -> Result<()> {
        if self.is_excluded(tail, form) {
            return Ok(());
        }
        let env = &mut form.row.clone();
        let parts = || with.iter().map(|arg| &arg.value).chain(&tail.condition);
        let uses = |name: &str| parts().any(|part| part.mentions(&|other| other == name));
        let matched = self.rooted_pattern(
            pattern,
            Context { form: Some(form), returns: None, uses: &uses },
            env,
        )?;
        let op = matched.op;
        let draft =
            Draft { span: pattern.span, row: &form.row, matched, phase: Some(Phase::Select), tail };
        let rule = self.complete(draft, pattern.span, env, |cx, env| {
            cx.emit_own_form(form, with, pattern.span, env)
        })?;
        self.model
            .rules
            .extend(rule.zip(op).map(|(rule, op)| Rule { root: RuleRoot::Op(op), ..rule }));
        Ok(())
    }

    /// Emits the form that a clause is in. Its operands come from the clause's `with`, or else
    /// from the variables of the same names.
    pub(super) fn emit_own_form(
        &mut self,
        form: &Form,
        with: &[Arg],
        span: Span,
        env: &mut Env,
    ) -> Result<Value> {
        let mut given = Vec::with_capacity(form.inputs.len());
        for arg in with {
            if arg.name.is_none() {
                return Err(Diagnostic::new(arg.value.span, "expected `operand: value`"));
            }
            let value = self.eval(&arg.value, env)?;
            given.push(Given { name: arg.name.clone(), value, span: arg.value.span });
        }
        for Operand { name, .. } in &form.inputs {
            if let Some(value) = env.get(&name.text)
                && syntax::named(with, name).is_none()
            {
                given.push(Given { name: Some(name.clone()), value: value.clone(), span });
            }
        }
        self.emit_form(form, &given, None, span)
    }

    /// The number of a kind of operand. Its alternatives become rules when it is first used.
    pub fn operand_kind(&mut self, kind: &OperandKind) -> Result<usize> {
        if let Some(index) = self.model.kinds.iter().position(|name| *name == kind.name.text) {
            return Ok(index);
        }
        let index = self.model.kinds.len();
        self.model.kinds.push(kind.name.text.clone());
        let outer = std::mem::take(&mut self.sequence);
        for (position, alternative) in kind.alternatives.iter().enumerate() {
            let rule = self.alternative(kind, alternative);
            let (root, priority) = (RuleRoot::Kind(index), -(position as i128));
            let rule = self.reported(rule).map(|rule| Rule { root, priority, ..rule });
            self.model.rules.extend(rule);
        }
        self.sequence = outer;
        Ok(index)
    }

    /// An alternative is a rule that emits a form of its own, whose operands are its variables.
    fn alternative(&mut self, kind: &OperandKind, alternative: &Alternative) -> Result<Rule> {
        let (span, env) = (alternative.pattern.span, &mut Env::default());
        let context = Context { form: None, returns: None, uses: &|_| true };
        let Matched { op, mut pattern, mut conditions, variables, .. } =
            self.pattern(&alternative.pattern, context, env)?;
        if let Some(op) = op {
            let (path, query) = (ptx_isel_tables::Path::ROOT, ptx_isel_tables::Query::Op);
            pattern.tests.push(crate::model::Test { path, query, answers: vec![op as i32] });
        }
        conditions.check(self.condition(alternative.condition.as_ref(), env)?, span);

        let (mut inputs, mut args, mut printed) = (Vec::new(), Vec::new(), Env::default());
        for (first, name) in (0..).zip(variables) {
            let Some(value @ Value::Program(arg)) = env.get(&name.text) else { continue };
            let shape = match (value.number(), arg.ty.known_type()) {
                (Some(_), ty) => Shape {
                    accepts: Accepts::Immediate,
                    ..Shape::of(Ty::Value(ty.unwrap_or(Type::I64).into()))
                },
                (None, Some(ty)) => Shape::of(Ty::Value(ty.into())),
                (None, None) => Shape::of(Ty::Pointer { space: Term::FALSE, width: None }),
            };
            args.push(self.arg(value, shape.ty.register().map(Term::from).as_ref(), span)?);
            printed.bind(&name.text, Value::Operand(first));
            inputs.push(Operand { span: name.span, name, shape, first, default: None });
        }
        let template = self.text(&alternative.text, &mut printed)?.to_vec();
        let form = self.add_form(Form {
            index: 0,
            name: kind.name.clone(),
            row: Env::default(),
            inputs,
            outputs: Vec::new(),
            template,
            conditions: Conditions::default(),
            effects: Effects::NONE,
            unguardable: Term::FALSE,
            is_broken: false,
        });
        let steps = vec![crate::model::Step::Inst { form: form.index, args, guard: None }];
        let (row, phase, root) = (Env::default(), Phase::Select, RuleRoot::Kind(0));
        Ok(Rule {
            span,
            row,
            phase,
            root,
            is_clause: true,
            pattern,
            priority: 0,
            conditions,
            steps,
            results: Vec::new(),
        })
    }
}
