//! The rules.

use std::ops::RangeInclusive;

use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

pub const SIZES: RangeInclusive<u8> = 3..=10;
/// A row has a bit more than the widest board, so that no line runs on into the next.
const ROW: u32 = 11;
const DIRECTIONS: [u32; 4] = [1, ROW - 1, ROW, ROW + 1];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Piece {
    #[serde(alias = "x")]
    X,
    #[serde(alias = "o")]
    O,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The piece of the first seat, which begins.
    pub first: Piece,
    pub size: u8,
    /// How many in a row win.
    pub line: u8,
}

impl Default for Options {
    fn default() -> Self {
        Self { first: Piece::X, size: 3, line: 3 }
    }
}

/// Both count from 0 at the top left, and an offset goes row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    Offset(i32),
    At(i32, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place(pub Piece, pub Cell);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    #[error("That is not your piece.")]
    WrongPiece,
    #[error("That cell is not on the board.")]
    BadCell,
    #[error("That cell is taken.")]
    Taken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TicTacToe {
    options: Options,
    /// A bit for each cell: those of each seat, and those that are free.
    marks: [u128; 2],
    free: u128,
    due: u8,
    is_won: bool,
}

impl TicTacToe {
    pub fn size(&self) -> i32 {
        self.options.size.into()
    }

    pub fn piece_of(&self, seat: Seat) -> Piece {
        if (seat.0 == 0) == (self.options.first == Piece::X) { Piece::X } else { Piece::O }
    }

    pub fn piece_to_move(&self) -> Piece {
        self.piece_of(Seat(self.due))
    }

    pub fn at(&self, cell: Cell) -> Option<Piece> {
        let bit = self.bit(cell)?;
        (0..2)
            .find(|&seat| self.marks[usize::from(seat)] & bit != 0)
            .map(|seat| self.piece_of(Seat(seat)))
    }

    pub fn is_in_winning_line(&self, cell: Cell) -> bool {
        let (marks, line) = (self.marks[usize::from(self.due ^ 1)], self.options.line);
        let covers = |way: u32| {
            (0..line).any(|place| {
                runs(marks, way, line) << (way * u32::from(place)) & self.bit(cell).unwrap_or(0)
                    != 0
            })
        };
        DIRECTIONS.into_iter().any(covers)
    }

    fn bit(&self, cell: Cell) -> Option<u128> {
        let (x, y) = match cell {
            Cell::Offset(offset) => (offset % self.size(), offset / self.size()),
            Cell::At(x, y) => (x, y),
        };
        let side = 0..self.size();
        (side.contains(&x) && side.contains(&y)).then(|| 1 << (y * ROW as i32 + x))
    }
}

/// The cells from which so many marks run in a direction.
#[inline]
fn runs(marks: u128, way: u32, length: u8) -> u128 {
    (1..length).fold(marks, |starts, _| marks & starts >> way)
}

impl Game for TicTacToe {
    const SEATS: RangeInclusive<u8> = 2..=2;
    const IS_OPEN: bool = true;

    type Options = Options;
    type Move = Place;
    type Refusal = Foul;
    type View = Self;

    fn new(&options: &Options, _: u8, _: &mut Stream) -> Result<Self, String> {
        if !SIZES.contains(&options.size) {
            return Err(format!("`size` must be from {} to {}.", SIZES.start(), SIZES.end()));
        } else if !(3..=options.size).contains(&options.line) {
            return Err(format!("`line` must be from 3 to the size, which is {}.", options.size));
        }
        let free = (0..options.size).fold(0, |rows, _| rows << ROW | ((1 << options.size) - 1));
        Ok(Self { options, marks: [0; 2], free, due: 0, is_won: false })
    }

    fn is_due(&self, seat: Seat) -> bool {
        seat.0 == self.due
    }

    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Place>) {
        let piece = self.piece_of(seat);
        for (mut free, first) in [(self.free as u64, 0), ((self.free >> 64) as u64, 64)] {
            while free != 0 {
                let bit = first + free.trailing_zeros();
                moves.push(Place(piece, Cell::At((bit % ROW) as i32, (bit / ROW) as i32)));
                free &= free - 1;
            }
        }
    }

    fn check(&self, seat: Seat, &Place(piece, cell): &Place) -> Result<(), Foul> {
        match self.bit(cell) {
            _ if piece != self.piece_of(seat) => Err(Foul::WrongPiece),
            None => Err(Foul::BadCell),
            Some(bit) if self.free & bit == 0 => Err(Foul::Taken),
            Some(_) => Ok(()),
        }
    }

    fn apply(&mut self, seat: Seat, &Place(_, cell): &Place, _: &mut Stream) {
        let (bit, marks) = (self.bit(cell).unwrap_or(0), &mut self.marks[usize::from(seat.0)]);
        *marks |= bit;
        self.is_won =
            DIRECTIONS.iter().fold(0, |lines, &way| lines | runs(*marks, way, self.options.line))
                != 0;
        (self.free, self.due) = (self.free & !bit, self.due ^ 1);
    }

    fn is_over(&self) -> bool {
        self.is_won || self.free == 0
    }

    fn score(&self, seat: Seat) -> i32 {
        (self.is_won && !self.is_due(seat)).into()
    }

    fn view(&self, _: Option<Seat>) -> Self {
        *self
    }

    fn imagine(view: &Self, _: &mut Stream) -> Self {
        *view
    }

    fn name(game: &Self, seat: Seat) -> String {
        format!("{:?}", game.piece_of(seat))
    }

    /// Counts marks in a row that can still become a line, and the more the better.
    fn promise(&self, seat: Seat) -> i16 {
        let line = self.options.line;
        let strength = |marks: u128| {
            let along = |way: u32| {
                let starts = runs(marks | self.free, way, line);
                let hopeful = (1..line).fold(starts, |cells, _| cells | cells << way) & marks;
                (1..line.min(5))
                    .map(|length| runs(hopeful, way, length).count_ones() << length)
                    .sum::<u32>()
            };
            DIRECTIONS.map(along).iter().sum::<u32>() as i16
        };
        strength(self.marks[usize::from(seat.0)]) - strength(self.marks[usize::from(seat.0 ^ 1)])
    }
}
