use bevy_troupe::prelude::*;

use super::game::{COLUMNS, ConnectFour, Drop, ROWS};

impl Words for ConnectFour {
    const TITLE: &'static str = "Connect Four";
    const HINT: &'static str = "Type a column's number, from 1 to 7.";

    fn describe(game: &Self) -> String {
        let cell = |column, row| {
            game.at(column, row).map_or(" .", |seat| [" R", " Y"][usize::from(seat.0)])
        };
        let line = |row| (0..COLUMNS).map(|column| cell(column, row)).collect::<String>() + "\n";
        (0..ROWS).rev().map(line).collect::<String>() + " 1 2 3 4 5 6 7"
    }

    fn parse(_: &Self, line: &str) -> Option<Drop> {
        Some(Drop(line.parse::<i32>().ok()?.saturating_sub(1)))
    }

    fn tell(Drop(column): &Drop) -> String {
        format!("plays column {}", column + 1)
    }
}
