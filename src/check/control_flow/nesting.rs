//! C1 to C12: the open blocks of a token stream.

use super::error;
use super::opcodes::{Block, Flow};
use crate::check::report::Report;
use crate::container::Part;
use crate::parts::program::Stage;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Structured,
    BlockBased,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    NotHull,
    Declarations,
    Code,
}

struct Open {
    block: Block,
    offset: usize,
    /// Whether its one `else` or `default` has come.
    has_fallback: bool,
    /// These two hold for the whole stack up to here, so that no instruction searches it.
    may_break: bool,
    may_continue: bool,
}

pub(super) struct Nesting<'a> {
    part: Part<'a>,
    report: &'a mut Report,
    style: Option<Style>,
    phase: Phase,
    stack: Vec<Open>,
}

impl<'a> Nesting<'a> {
    pub fn new(part: Part<'a>, stage: Option<Stage>, report: &'a mut Report) -> Self {
        let phase = if stage == Some(Stage::HULL) { Phase::Declarations } else { Phase::NotHull };
        Self { part, report, style: None, phase, stack: Vec::new() }
    }

    #[inline]
    pub fn step(&mut self, flow: Flow, offset: usize) {
        use Flow::{ControlPointPhase, ForkPhase, HullDeclarations, JoinPhase};
        if let HullDeclarations | ControlPointPhase | ForkPhase | JoinPhase = flow {
            return self.phase_marker(flow, offset);
        }
        let first = if flow == Flow::Label { Style::BlockBased } else { Style::Structured };
        if *self.style.get_or_insert(first) == Style::BlockBased
            && matches!(flow, Flow::Open(_) | Flow::Else | Flow::Close(_))
        {
            self.fail(
                1,
                flow,
                offset,
                "is structured, but the program is block-based: it starts with 'label'",
            );
        }
        if self.phase == Phase::Declarations && flow != Flow::Nop {
            self.fail(12, flow, offset, "comes before the hull shader's first code phase");
        }
        if flow != Flow::Other {
            self.nest(flow, offset);
        }
    }

    fn nest(&mut self, flow: Flow, offset: usize) {
        let top = self.stack.last_mut();
        let (may_break, may_continue) =
            top.as_ref().map_or((false, false), |top| (top.may_break, top.may_continue));
        let (id, problem) = match (flow, top) {
            (Flow::Open(block), _) => {
                return self.stack.push(Open {
                    block,
                    offset,
                    has_fallback: false,
                    may_break: may_break || block != Block::If,
                    may_continue: may_continue || block == Block::Loop,
                });
            }
            (Flow::Else, Some(top @ Open { block: Block::If, has_fallback: false, .. }))
            | (Flow::Default, Some(top @ Open { block: Block::Switch, has_fallback: false, .. })) =>
            {
                top.has_fallback = true;
                return;
            }
            (Flow::Else, Some(Open { block: Block::If, .. })) => (2, "comes twice in one 'if'"),
            (Flow::Else, _) => (2, "is not directly inside an 'if'"),
            (Flow::Close(block), Some(top)) if top.block == block => {
                self.stack.pop();
                return;
            }
            (Flow::Close(_), Some(_)) => (3, "does not match the innermost open block"),
            (Flow::Close(_), None) => (3, "has no block to close"),
            (Flow::Case, Some(Open { block: Block::Switch, .. })) => return,
            (Flow::Default, Some(Open { block: Block::Switch, .. })) => {
                (5, "comes twice in one 'switch'")
            }
            (Flow::Case | Flow::Default, _) => (4, "is not directly inside a 'switch'"),
            (Flow::Break, _) if !may_break => (6, "is outside any loop or 'switch'"),
            (Flow::Continue, _) if !may_continue => (7, "is outside any loop"),
            (Flow::Label, Some(_)) => (8, "is inside an open block"),
            _ => return,
        };
        self.fail(id, flow, offset, problem);
    }

    fn phase_marker(&mut self, flow: Flow, offset: usize) {
        if self.phase == Phase::NotHull {
            self.fail(10, flow, offset, "is outside a hull shader");
        } else if flow != Flow::HullDeclarations {
            self.phase = Phase::Code;
        }
        if !self.stack.is_empty() {
            self.fail(11, flow, offset, "is inside an open block");
        }
    }

    #[cold]
    fn fail(&mut self, id: u8, flow: Flow, offset: usize, problem: &str) {
        let finding = error(self.part, offset, format!("C{id}: {flow} {problem}"));
        self.report.add(match self.stack.last() {
            Some(top) if !matches!(id, 1 | 10 | 12) => finding.note_at(
                top.offset,
                format_args!("the innermost open block is this '{}'", top.block),
            ),
            _ => finding,
        });
    }

    pub fn finish(self) {
        if let Some(top) = self.stack.last() {
            let (count, block) = (self.stack.len(), top.block);
            let message = match count {
                1 => format!("C9: the program ends with 1 block open: this '{block}'"),
                _ => format!(
                    "C9: the program ends with {count} blocks open, innermost this '{block}'"
                ),
            };
            self.report.add(error(self.part, top.offset, message));
        }
    }
}
