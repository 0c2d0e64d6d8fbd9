use bevy_troupe::prelude::*;

use super::game::{Card, CrazyEights, Move, SUITS, Suit, View};

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

pub fn rank_of(card: Card) -> &'static str {
    RANKS.get(usize::from(card.0).wrapping_sub(1)).unwrap_or(&"?")
}

pub fn name_of(suit: Suit) -> String {
    format!("{suit:?}").to_lowercase()
}

fn spelling(card: Card) -> String {
    format!("{}{}", rank_of(card), &name_of(card.1)[..1])
}

fn suit_named(word: &str) -> Option<Suit> {
    SUITS.into_iter().find(|&suit| !word.is_empty() && name_of(suit).starts_with(word))
}

impl Words for CrazyEights {
    const TITLE: &'static str = "Crazy Eights";
    const HINT: &'static str = "Type a card, as in `10h` or `Ks`, an eight and a suit, as in `8c hearts`, or `draw` or `pass`.";

    fn describe(view: &View) -> String {
        let sizes = (0..view.table.seats).map(|seat| {
            format!("{}: {}", Self::name(view, Seat(seat)), view.hand_sizes[usize::from(seat)])
        });
        let hand = view.seat.map(|seat| {
            format!(
                "{} holds {}",
                Self::name(view, seat),
                view.hand.iter().map(spelling).collect::<Vec<_>>().join(" ")
            )
        });
        format!(
            "Cards. {}, stock: {}\nThe pile shows {}, and the suit is {}.\n{}",
            sizes.collect::<Vec<_>>().join(", "),
            view.stock_size,
            spelling(view.table.top),
            name_of(view.table.suit),
            hand.unwrap_or_default()
        )
    }

    fn parse(_: &View, line: &str) -> Option<Move> {
        let (card, named) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["draw"] => return Some(Move::Draw),
            ["pass"] => return Some(Move::Pass),
            [card] => (card, None),
            [card, suit] => (card, Some(suit_named(suit)?)),
            _ => return None,
        };
        let (rank, suit) = (1..)
            .zip(RANKS)
            .find_map(|(rank, name)| Some((rank, card.strip_prefix(&name.to_lowercase())?)))?;
        Some(Move::Lay(Card(rank, suit_named(suit)?), named))
    }

    fn tell(play: &Move) -> String {
        match *play {
            Move::Lay(card, None) => format!("plays {}", spelling(card)),
            Move::Lay(card, Some(suit)) => {
                format!("plays {} for {}", spelling(card), name_of(suit))
            }
            Move::Draw => "draws".to_owned(),
            Move::Pass => "passes".to_owned(),
        }
    }
}
