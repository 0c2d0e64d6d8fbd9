use bevy_troupe::prelude::*;

use super::game::{Cell, Piece, Place, TicTacToe};

impl Words for TicTacToe {
    const TITLE: &'static str = "Tic-tac-toe";
    const HINT: &'static str =
        "Type a cell's number, as in `4`, or its column and row from 0, as in `1 1`.";

    fn describe(game: &Self) -> String {
        let cell = |offset| {
            game.at(Cell::Offset(offset))
                .map_or(format!("{offset:>3}"), |piece| format!("  {piece:?}"))
        };
        let row =
            |y| (0..game.size()).map(|x| cell(y * game.size() + x)).collect::<String>() + "\n";
        (0..game.size()).map(row).collect()
    }

    /// The piece may come first, as in `x 4`.
    fn parse(game: &Self, line: &str) -> Option<Place> {
        let (piece, rest) = match line.split_at_checked(1) {
            Some(("x", rest)) => (Piece::X, rest),
            Some(("o", rest)) => (Piece::O, rest),
            _ => (game.piece_to_move(), line),
        };
        let words = rest.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty());
        match words.map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?[..] {
            [offset] => Some(Place(piece, Cell::Offset(offset))),
            [x, y] => Some(Place(piece, Cell::At(x, y))),
            _ => None,
        }
    }

    fn tell(&Place(_, cell): &Place) -> String {
        match cell {
            Cell::Offset(offset) => format!("takes cell {offset}"),
            Cell::At(x, y) => format!("takes ({x}, {y})"),
        }
    }
}
