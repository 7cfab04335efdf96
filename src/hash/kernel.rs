//! MD5's compression function on many independent messages at once, written once for every width.
//!
//! Each step of MD5 waits for the one before, so a single message leaves most of a core idle.
//! Vector lanes fill its width, and interleaved chains fill its latency.

use std::array;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{Bytes, Simd, SimdBase, u8x64, u32x16};

use super::{Block, State};

/// The lanes of one vector. Narrower registers hold it in two or four, which then run interleaved.
pub(super) const VECTOR_LANES: usize = 16;

/// One 32-bit word of one message, or of a vector of them.
trait Word:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    fn plus(self, other: Self) -> Self;
    fn plus_constant(self, constant: u32) -> Self;
    fn rotated(self, bits: u32) -> Self;

    /// Adds two words that have no bit in common.
    #[inline(always)]
    fn plus_disjoint(self, early: Self, late: Self) -> Self {
        self.plus(early | late)
    }
}

impl Word for u32 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
    #[inline(always)]
    fn plus_constant(self, constant: u32) -> Self {
        self.wrapping_add(constant)
    }
    #[inline(always)]
    fn rotated(self, bits: u32) -> Self {
        self.rotate_left(bits)
    }
    #[inline(always)]
    fn plus_disjoint(self, early: Self, late: Self) -> Self {
        self.plus(early).plus(late)
    }
}

impl<S: Simd> Word for u32x16<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
    #[inline(always)]
    fn plus_constant(self, constant: u32) -> Self {
        self + constant
    }
    #[inline(always)]
    fn rotated(self, bits: u32) -> Self {
        (self << bits) | (self >> (32 - bits))
    }
}

/// RFC 1321: the integer part of 2^32 |sin(i + 1)|.
#[rustfmt::skip]
static SINES: [u32; 64] = [
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391,
];

const ROTATIONS: [[u32; 4]; 4] =
    [[7, 12, 17, 22], [5, 9, 14, 20], [4, 11, 16, 23], [6, 10, 15, 21]];

/// The optimiser adds constants, and values that were loaded late, last: on the critical path. So
/// these are hidden from it, and read before the first step.
#[inline(always)]
fn opaque_sines() -> [u32; 64] {
    *std::hint::black_box(&SINES)
}

#[inline(always)]
fn step<W: Word, const CHAINS: usize, const STEP: usize>(
    states: &mut [[W; 4]; CHAINS],
    words: &[[W; 16]; CHAINS],
    sines: &[u32; 64],
) {
    let round = STEP / 16;
    let word = [STEP, 5 * STEP + 1, 3 * STEP + 5, 7 * STEP][round] % 16;
    for (state, words) in states.iter_mut().zip(words) {
        let [a, b, c, d] = *state;
        // Only `b` is fresh, so it enters as late as possible.
        let early = a.plus(words[word]).plus_constant(sines[STEP]);
        let mixed = match round {
            0 => early.plus(d ^ (b & (c ^ d))),
            1 => early.plus_disjoint(c & !d, b & d),
            2 => early.plus(b ^ (c ^ d)),
            _ => early.plus(c ^ (b | !d)),
        };
        *state = [d, b.plus(mixed.rotated(ROTATIONS[round][STEP % 4])), b, c];
    }
}

#[inline(always)]
fn compress_block<W: Word, const CHAINS: usize>(
    states: &mut [[W; 4]; CHAINS],
    words: &[[W; 16]; CHAINS],
) {
    let (mut next, sines) = (*states, opaque_sines());
    macro_rules! steps {
        ($($step:literal)*) => { $(step::<W, CHAINS, $step>(&mut next, words, &sines);)* };
    }
    steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
    steps!(32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63);
    for (word, next) in states.as_flattened_mut().iter_mut().zip(next.as_flattened()) {
        *word = word.plus(*next);
    }
}

/// Compresses as many blocks of each run as the shortest has, in scalar registers. Two runs take about
/// the time of one.
#[inline(never)]
pub(super) fn compress_scalar<const CHAINS: usize>(
    states: &mut [State; CHAINS],
    runs: [&[Block]; CHAINS],
) {
    let words =
        |block: &Block| array::from_fn(|word| u32::from_le_bytes(block.as_chunks().0[word]));
    let mut chains = *states;
    let (mut block, count) = (0, runs.iter().map(|run| run.len()).min().unwrap_or(0));
    while block < count {
        compress_block(&mut chains, &array::from_fn(|chain| words(&runs[chain][block])));
        block += 1;
    }
    *states = chains;
}

pub(super) fn compress_one(state: &mut State, run: &[Block]) {
    compress_scalar(array::from_mut(state), [run]);
}

/// Compresses the first `count` blocks of each run. There are `VECTORS * VECTOR_LANES` of both.
#[inline(always)]
pub(super) fn compress_lanes<S: Simd, const VECTORS: usize>(
    simd: S,
    states: &mut [State],
    runs: &[&[Block]],
    count: usize,
) {
    let zero = u32x16::splat(simd, 0);
    let mut chains = [[zero; 4]; VECTORS];
    for (lane, state) in states[..VECTORS * VECTOR_LANES].iter().enumerate() {
        for (vector, word) in chains[lane / VECTOR_LANES].iter_mut().zip(state) {
            vector[lane % VECTOR_LANES] = *word;
        }
    }
    for block in 0..count {
        let mut words = [[zero; 16]; VECTORS];
        for (words, runs) in words.iter_mut().zip(runs.as_chunks::<VECTOR_LANES>().0) {
            for (row, run) in words.iter_mut().zip(runs) {
                *row = u8x64::load_array_ref(simd, &run[block]).bitcast();
                if cfg!(target_endian = "big") {
                    *row = simd.swap_bytes_u32x16(*row);
                }
            }
            // Four perfect shuffles transpose sixteen rows: from a block each to a word each.
            *words = shuffle(simd, shuffle(simd, shuffle(simd, shuffle(simd, *words))));
        }
        compress_block(&mut chains, &words);
    }
    for (lane, state) in states[..VECTORS * VECTOR_LANES].iter_mut().enumerate() {
        for (vector, word) in chains[lane / VECTOR_LANES].iter().zip(state) {
            *word = vector[lane % VECTOR_LANES];
        }
    }
}

#[inline(always)]
fn shuffle<S: Simd>(simd: S, rows: [u32x16<S>; 16]) -> [u32x16<S>; 16] {
    let mut shuffled = rows;
    for row in 0..8 {
        (shuffled[2 * row], shuffled[2 * row + 1]) =
            simd.interleave_u32x16(rows[row], rows[row + 8]);
    }
    shuffled
}
