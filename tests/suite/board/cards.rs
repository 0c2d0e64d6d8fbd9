//! Crazy Eights, and what stays hidden in it.

use super::*;
use crate::crazy_eights::{Card, CrazyEights, Move, SUITS};

#[test]
fn mcts_beats_random_clearly_over_500_games() {
    let is_won = |&seed: &u64| {
        let (mut bots, seat) = ([Bot::Random; 2], seed as u8 % 2);
        bots[usize::from(seat)] = Bot::Mcts;
        winners::<CrazyEights>(&bots, seed) == [Seat(seat)]
    };
    let wins = (0..500).filter(is_won).count();
    println!("{wins} of 500");
    // An even match would get this far once in 250,000 tries.
    assert!(wins >= 300, "{wins} of 500");
}

/// Any move that can be written, and some that name no card.
fn every_move() -> impl Iterator<Item = Move> {
    let cards = (0..15).flat_map(|rank| SUITS.map(|suit| Card(rank, suit)));
    cards
        .flat_map(|card| {
            [None].into_iter().chain(SUITS.map(Some)).map(move |named| Move::Lay(card, named))
        })
        .chain([Move::Draw, Move::Pass])
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn cards_that_a_seat_cannot_see_change_neither_its_view_nor_its_refusals_nor_its_bots_choice(seed: u64, seats in 2..=4_u8, plies in 0..30) {
        let (mut sitting, rolls) = (fresh::<CrazyEights>(seats, seed), &mut dice(seed));
        for _ in 0..plies {
            let (mut next, (seat, play)) = (sitting.clone(), choice(&sitting, Bot::Random, SMALL, rolls));
            next.play(seat, &play, rolls).unwrap();
            sitting = if next.stage() == Stage::Over { sitting } else { next };
        }
        let (seat, real) = (sitting.due().next().unwrap(), *sitting.game());
        let other = CrazyEights::imagine(&real.view(Some(seat)), rolls);
        prop_assert!(other != real || (seats == 2 && real.view(None).stock_size < 3));
        prop_assert_eq!([other.view(Some(seat)), other.view(None)], [real.view(Some(seat)), real.view(None)]);
        prop_assert_eq!(real.view(None).hand.count(), 0);
        let legal = sitting.legal_moves(seat);
        for play in every_move() {
            prop_assert_eq!(other.check(seat, &play), real.check(seat, &play));
            prop_assert_eq!(real.check(seat, &play).is_ok(), legal.contains(&play));
        }

        // The mounted bot is tried, since that could reach the whole position.
        let first_move = |position: CrazyEights| {
            let mut game = mounted::<CrazyEights>(&vec![Player::Bot(Bot::Mcts); seats.into()]);
            let text = ron::to_string(&sitting).unwrap().replace(&ron::to_string(&real).unwrap(), &ron::to_string(&position).unwrap());
            game.app.insert_resource(ron::from_str::<Match<CrazyEights>>(&text).unwrap());
            assert_eq!(*game.resource::<Match<CrazyEights>>().game(), position);
            bevy_troupe::flow::sanction_writes(game.app.world_mut());
            game.watch::<bevy_troupe::board::Witnessed<Move>>().run_steps(1);
            game.take::<bevy_troupe::board::Witnessed<Move>>()
        };
        let seen = first_move(real);
        prop_assert!(!seen.is_empty() && seen == first_move(other));
    }
}

#[test]
fn a_stopped_game_is_tallied_and_who_resigns_cannot_win() {
    let sitting = fresh::<CrazyEights>(4, 5);
    let mut by_score = [0, 1, 2, 3].map(Seat);
    by_score.sort_by_key(|&seat| -sitting.game().score(seat));
    let [mut stopped, mut resigned] = [sitting.clone(), sitting];
    stopped.stop().unwrap();
    resigned.resign(by_score[0]).unwrap();
    assert_eq!(
        [stopped.winners(), resigned.winners()],
        [Some(vec![by_score[0]]), Some(vec![by_score[1]])]
    );
}
