//! The rules. Match the pile's suit or rank, or play an eight and name a suit. Whoever cannot,
//! draws until they can, and passes once the stock is gone.

use std::ops::RangeInclusive;

use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Suit {
    Clubs,
    Diamonds,
    Spades,
    Hearts,
}

pub const SUITS: [Suit; 4] = [Suit::Clubs, Suit::Diamonds, Suit::Spades, Suit::Hearts];
pub const EIGHT: u8 = 8;

/// The rank goes from 1 for the ace to 13 for the king.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Card(pub u8, pub Suit);

/// A set of cards. The stock is one too, so it has no order to keep secret.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cards(u64);

impl Cards {
    const DECK: Self = Self((1 << 52) - 1);

    fn of(Card(rank, suit): Card) -> u64 {
        if (1..=13).contains(&rank) { 1 << (13 * suit as u8 + rank - 1) } else { 0 }
    }

    pub fn count(self) -> u8 {
        self.0.count_ones() as u8
    }

    pub fn iter(self) -> impl Iterator<Item = Card> {
        let sets = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        let numbers = sets.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as u8);
        numbers.map(|number| Card(number % 13 + 1, SUITS[usize::from(number / 13 % 4)]))
    }

    /// Takes out some at random.
    fn deal(&mut self, count: u8, dice: &mut Stream) -> Self {
        let before = self.0;
        for _ in 0..count.min(self.count()) {
            self.0 ^=
                self.iter().nth(dice.random_range(0..self.count()).into()).map_or(0, Self::of);
        }
        Self(before ^ self.0)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The cards for each hand. By default two players get seven, and more get five.
    pub hand: Option<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    /// An eight names the suit to follow.
    Lay(Card, Option<Suit>),
    Draw,
    Pass,
}

/// None of them depends on a card that the seat cannot see.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Foul {
    #[error("You do not hold that card.")]
    NotHeld,
    #[error("That matches neither the suit nor the rank.")]
    NoMatch,
    #[error("An eight names a suit, and no other card does.")]
    Naming,
    #[error("You have a card to play.")]
    MustPlay,
    #[error("There are cards left to draw.")]
    MustDraw,
    #[error("The stock is gone, so pass.")]
    MustPass,
}

/// What everybody can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Table {
    pub seats: u8,
    pub due: u8,
    pub top: Card,
    pub suit: Suit,
    pile: Cards,
    passes: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CrazyEights {
    table: Table,
    hands: [Cards; 4],
    stock: Cards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct View {
    pub table: Table,
    pub seat: Option<Seat>,
    pub hand: Cards,
    pub hand_sizes: [u8; 4],
    pub stock_size: u8,
}

impl CrazyEights {
    fn playable(&self, seat: Seat) -> Cards {
        let of_rank =
            |rank| SUITS.iter().fold(0, |cards, &suit| cards | Cards::of(Card(rank, suit)));
        let matching =
            0x1fff << (13 * self.table.suit as u8) | of_rank(self.table.top.0) | of_rank(EIGHT);
        Cards(self.hands[usize::from(seat.0)].0 & matching)
    }
}

impl Game for CrazyEights {
    const SEATS: RangeInclusive<u8> = 2..=4;

    type Options = Options;
    type Move = Move;
    type Refusal = Foul;
    type View = View;

    fn new(options: &Options, seats: u8, dice: &mut Stream) -> Result<Self, String> {
        let size = options.hand.unwrap_or(if seats == 2 { 7 } else { 5 });
        if !(1..=10).contains(&size) {
            return Err("`hand` must be from 1 to 10.".to_owned());
        }
        // The first card is never an eight.
        let starters: Vec<_> = Cards::DECK.iter().filter(|card| card.0 != EIGHT).collect();
        let top = *starters.choose(dice).ok_or("the deck is empty.")?;
        let (pile, mut stock) = (Cards(Cards::of(top)), Cards(Cards::DECK.0 ^ Cards::of(top)));
        let hands = [0, 1, 2, 3].map(|seat| stock.deal(if seat < seats { size } else { 0 }, dice));
        Ok(Self { table: Table { seats, due: 0, top, suit: top.1, pile, passes: 0 }, hands, stock })
    }

    fn is_due(&self, seat: Seat) -> bool {
        seat.0 == self.table.due
    }

    fn legal_moves(&self, seat: Seat, moves: &mut Vec<Move>) {
        let playable = self.playable(seat);
        for card in playable.iter() {
            match card.0 {
                EIGHT => moves.extend(SUITS.map(|suit| Move::Lay(card, Some(suit)))),
                _ => moves.push(Move::Lay(card, None)),
            }
        }
        if playable.0 == 0 {
            moves.push(if self.stock.0 == 0 { Move::Pass } else { Move::Draw });
        }
    }

    fn check(&self, seat: Seat, play: &Move) -> Result<(), Foul> {
        let (hand, playable) = (self.hands[usize::from(seat.0)], self.playable(seat));
        match *play {
            Move::Lay(card, _) if hand.0 & Cards::of(card) == 0 => Err(Foul::NotHeld),
            Move::Lay(card, _) if playable.0 & Cards::of(card) == 0 => Err(Foul::NoMatch),
            Move::Lay(card, named) if named.is_some() != (card.0 == EIGHT) => Err(Foul::Naming),
            Move::Draw | Move::Pass if playable.0 != 0 => Err(Foul::MustPlay),
            Move::Draw if self.stock.0 == 0 => Err(Foul::MustPass),
            Move::Pass if self.stock.0 != 0 => Err(Foul::MustDraw),
            _ => Ok(()),
        }
    }

    fn apply(&mut self, seat: Seat, play: &Move, dice: &mut Stream) {
        let (hand, table) = (&mut self.hands[usize::from(seat.0)], &mut self.table);
        match *play {
            Move::Draw => return hand.0 |= self.stock.deal(1, dice).0,
            Move::Pass => table.passes += 1,
            Move::Lay(card, named) => {
                hand.0 ^= Cards::of(card);
                table.pile.0 |= Cards::of(card);
                (table.top, table.suit, table.passes) = (card, named.unwrap_or(card.1), 0);
            }
        }
        table.due = (table.due + 1) % table.seats;
    }

    fn is_over(&self) -> bool {
        self.table.passes == self.table.seats
            || self.hands[..self.table.seats.into()].contains(&Cards(0))
    }

    /// An eight in the hand costs 50, a picture 10, and any other card its rank.
    fn score(&self, seat: Seat) -> i32 {
        let penalty = |Card(rank, _)| if rank == EIGHT { 50 } else { i32::from(rank.min(10)) };
        -self.hands[usize::from(seat.0)].iter().map(penalty).sum::<i32>()
    }

    fn view(&self, seat: Option<Seat>) -> View {
        let hand =
            seat.and_then(|seat| self.hands.get(usize::from(seat.0)).copied()).unwrap_or_default();
        View {
            table: self.table,
            seat,
            hand,
            hand_sizes: self.hands.map(Cards::count),
            stock_size: self.stock.count(),
        }
    }

    fn imagine(view: &View, dice: &mut Stream) -> Self {
        let mut stock = Cards(Cards::DECK.0 & !view.table.pile.0 & !view.hand.0);
        let hand = |seat: u8| {
            if view.seat == Some(Seat(seat)) {
                view.hand
            } else {
                stock.deal(view.hand_sizes[usize::from(seat)], dice)
            }
        };
        Self { table: view.table, hands: [0, 1, 2, 3].map(hand), stock }
    }

    /// Every move is made in the open. A draw does not say what was drawn.
    fn witness(&self, _: Seat, play: &Move, _: Option<Seat>) -> Option<Move> {
        Some(*play)
    }
}
