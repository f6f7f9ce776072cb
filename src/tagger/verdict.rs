//! What a rule's hit means for the label of a token.

use crate::crf::{Label, Role, Token};
use crate::fsm::{Action, Hit, Rules};

/// The label that a rule's hit gives `token`, and the rule, if its entity comes from one.
#[inline(always)]
pub(super) fn label(rules: Option<&Rules>, token: &Token) -> Option<(Label, Option<u8>)> {
    let hit = Hit(token.mark);
    let number = hit.rule()?;
    let rule = rules?.rules.get(usize::from(number))?;
    let role = match (hit.begins(), hit.ends()) {
        _ if rule.does(Action::Veto) => return Some((Label::OUTSIDE, None)),
        (true, true) => Role::Single,
        (true, false) => Role::Begin,
        (false, false) => Role::Inside,
        (false, true) => Role::End,
    };
    Some((Label::new(role, rule.kind), Some(number)))
}

/// The label that a pin gives `token`.
pub(super) fn pin(rules: Option<&Rules>, token: &Token) -> Option<Label> {
    let (label, number) = label(rules, token)?;
    rules?.rules.get(usize::from(number?))?.does(Action::Pin).then_some(label)
}

/// Whether the CRF may give `label` to a token that has a `pin`, or else follows one that has.
pub(super) fn allows(pin: Option<Label>, label: Label) -> bool {
    let continues = |label: Label| label.role() >= Role::Inside;
    pin.map_or(!continues(label), |pin| {
        !label.is_outside() && label.kind == pin.kind && continues(label) == continues(pin)
    })
}
