//! What each instruction means for nesting, in both instruction sets.

use std::fmt;

use crate::parts::tokens::Opcode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Block {
    If,
    Loop,
    Rep,
    Switch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flow {
    Open(Block),
    Else,
    Close(Block),
    Case,
    Default,
    Break,
    Continue,
    Label,
    HullDeclarations,
    ControlPointPhase,
    ForkPhase,
    JoinPhase,
    Nop,
    Other,
}

/// `None` for a declaration.
#[inline]
pub(super) fn shader_model_4(opcode: Opcode) -> Option<Flow> {
    Some(match opcode.0 {
        2 | 3 => Flow::Break,
        6 => Flow::Case,
        7 | 8 => Flow::Continue,
        10 => Flow::Default,
        18 => Flow::Else,
        21 => Flow::Close(Block::If),
        22 => Flow::Close(Block::Loop),
        23 => Flow::Close(Block::Switch),
        31 => Flow::Open(Block::If),
        44 => Flow::Label,
        48 => Flow::Open(Block::Loop),
        58 => Flow::Nop,
        76 => Flow::Open(Block::Switch),
        113 => Flow::HullDeclarations,
        114 => Flow::ControlPointPhase,
        115 => Flow::ForkPhase,
        116 => Flow::JoinPhase,
        _ if opcode.is_declaration() => return None,
        _ => Flow::Other,
    })
}

/// `None` for a declaration.
#[inline]
pub(super) fn direct3d_9(opcode: u16) -> Option<Flow> {
    Some(match opcode {
        27 => Flow::Open(Block::Loop),
        29 => Flow::Close(Block::Loop),
        30 => Flow::Label,
        38 => Flow::Open(Block::Rep),
        39 => Flow::Close(Block::Rep),
        40 | 41 => Flow::Open(Block::If),
        42 => Flow::Else,
        43 => Flow::Close(Block::If),
        44 | 45 | 96 => Flow::Break,
        31 | 47 | 48 | 81 => return None,
        _ => Flow::Other,
    })
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::If => "if",
            Self::Loop => "loop",
            Self::Rep => "rep",
            Self::Switch => "switch",
        })
    }
}

impl fmt::Display for Flow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Open(block) => return write!(f, "'{block}'"),
            Self::Close(block) => return write!(f, "'end{block}'"),
            Self::Else => "'else'",
            Self::Case => "'case'",
            Self::Default => "'default'",
            Self::Break => "'break'",
            Self::Continue => "'continue'",
            Self::Label => "'label'",
            Self::HullDeclarations => "'hs_decls'",
            Self::ControlPointPhase => "'hs_control_point_phase'",
            Self::ForkPhase => "'hs_fork_phase'",
            Self::JoinPhase => "'hs_join_phase'",
            Self::Nop | Self::Other => "an instruction",
        })
    }
}
