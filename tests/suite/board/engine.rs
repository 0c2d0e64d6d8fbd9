//! The rules and the bots, with no app.

use bevy_troupe::board::{Count, count};

use super::*;
use crate::{
    connect_four::{self, ConnectFour},
    tictactoe::Options,
};

fn place(sitting: &mut Match<TicTacToe>, cell: Cell) -> Result<(), Refusal> {
    let seat = sitting.due().next().unwrap_or_default();
    sitting.play(seat, &Place(sitting.game().piece_of(seat), cell), &mut dice(0))
}

#[test]
fn the_counts_are_the_published_ones() {
    let Count { games, first_wins, second_wins, draws, positions_by_ply } =
        count::<TicTacToe>(&default(), 9).unwrap();
    assert_eq!(
        [games, first_wins, second_wins, draws, positions_by_ply.iter().sum()],
        [255_168, 131_184, 77_904, 46_080, 5478]
    );
    assert_eq!(
        count::<ConnectFour>(&default(), 10).unwrap().positions_by_ply,
        [1, 7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275, 558_186, 1_662_623]
    );
}

#[test]
fn the_search_bot_loses_no_game_of_tic_tac_toe_against_any_line_of_play() {
    fn lines(sitting: &Match<TicTacToe>, bot: Seat, dice: &mut Stream) -> u32 {
        let Some(seat) = sitting.due().next() else {
            assert_ne!(sitting.winners(), Some(vec![Seat(bot.0 ^ 1)]), "{sitting:?}");
            return 1;
        };
        let moves = if seat == bot {
            vec![choice(sitting, Bot::Search, default(), dice).1]
        } else {
            sitting.legal_moves(seat)
        };
        let after = |play| {
            let mut next = sitting.clone();
            next.play(seat, play, dice).unwrap();
            lines(&next, bot, dice)
        };
        moves.iter().map(after).sum()
    }
    for seed in 0..20 {
        assert!(lines(&fresh(2, 0), Seat(seed as u8 % 2), &mut dice(seed)) > 50);
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_search_chooses_a_move_as_good_as_a_full_minimax_does(seed: u64, plies in 0..24, depth in 1..7_u8) {
        fn worth(game: &ConnectFour, seat: Seat, play: &connect_four::Drop, depth: u8) -> i32 {
            let (mut game, other, mut answers) = (*game, Seat(seat.0 ^ 1), Vec::new());
            game.apply(seat, play, &mut dice(0));
            if game.is_over() {
                return game.score(seat) * (100_000 + i32::from(depth));
            } else if depth == 1 {
                return game.promise(seat).into();
            }
            game.legal_moves(other, &mut answers);
            -answers.iter().map(|answer| worth(&game, other, answer, depth - 1)).max().unwrap()
        }
        let (mut sitting, rolls) = (fresh::<ConnectFour>(2, 0), &mut dice(seed));
        for _ in 0..plies {
            let (mut next, (seat, play)) = (sitting.clone(), choice(&sitting, Bot::Random, SMALL, rolls));
            next.play(seat, &play, rolls).unwrap();
            sitting = if next.stage() == Stage::Over { sitting } else { next };
        }
        let (seat, chosen) = choice(&sitting, Bot::Search, Budget { depth, ..default() }, rolls);
        let best = sitting.legal_moves(seat).iter().map(|play| worth(sitting.game(), seat, play, depth)).max();
        prop_assert_eq!(Some(worth(sitting.game(), seat, &chosen, depth)), best);
    }
}

#[test]
fn a_match_goes_through_its_stages_and_can_be_reset_only_outside_play() {
    let (mut sitting, as_o) = (fresh::<TicTacToe>(2, 0), Options { first: Piece::O, ..default() });
    assert_eq!(sitting.stage(), Stage::Initialised);
    sitting.reset(&as_o, &mut dice(0)).unwrap();
    place(&mut sitting, Cell::Offset(5)).unwrap();
    assert_eq!(
        (sitting.stage(), sitting.game().at(Cell::At(2, 1))),
        (Stage::InProgress, Some(Piece::O))
    );
    assert_eq!(
        sitting.reset(&default(), &mut dice(0)).unwrap_err().get(),
        Some(&MatchRefusal::InProgress)
    );
    [0, 2, 1, 8].into_iter().for_each(|offset| place(&mut sitting, Cell::Offset(offset)).unwrap());
    assert_eq!((sitting.stage(), sitting.winners()), (Stage::Over, Some(vec![Seat(0)])));
    assert_eq!(place(&mut sitting, Cell::Offset(4)).unwrap_err().get(), Some(&MatchRefusal::Over));
    assert_eq!(
        (sitting.resign(Seat(0)), sitting.stop()),
        (Err(MatchRefusal::Over), Err(MatchRefusal::Over))
    );
    sitting.reset(&default(), &mut dice(0)).unwrap();
    assert_eq!(sitting, fresh(2, 0));
}

#[test]
fn a_larger_board_needs_its_longer_line_and_no_line_runs_round_an_edge() {
    let is_won = |cells: &[(i32, i32)]| {
        let mut sitting =
            Match::<TicTacToe>::new(&Options { size: 10, line: 4, ..default() }, 2, &mut dice(0))
                .unwrap();
        for (number, &(x, y)) in (0..).zip(cells) {
            place(&mut sitting, Cell::At(x, y)).unwrap();
            let _ = place(&mut sitting, Cell::At(2 * number, 4));
        }
        sitting.stage() == Stage::Over
    };
    assert!(is_won(&[(6, 9), (7, 8), (8, 7), (9, 6)]) && is_won(&[(9, 9), (8, 8), (7, 7), (6, 6)]));
    assert!(!is_won(&[(0, 0), (1, 0), (2, 0)]) && !is_won(&[(8, 0), (9, 0), (0, 1), (1, 1)]));
    assert!(
        Match::<TicTacToe>::new(&Options { size: 4, line: 5, ..default() }, 2, &mut dice(0))
            .is_err()
    );
}

#[test]
fn connect_four_refuses_a_full_or_missing_column_and_both_thinking_bots_beat_random() {
    let mut sitting = fresh::<ConnectFour>(2, 0);
    (0..6)
        .for_each(|ply| sitting.play(Seat(ply % 2), &connect_four::Drop(6), &mut dice(0)).unwrap());
    for (column, foul) in [
        (6, connect_four::Foul::Full),
        (7, connect_four::Foul::BadColumn),
        (-1, connect_four::Foul::BadColumn),
    ] {
        assert_eq!(
            sitting.check(Seat(0), &connect_four::Drop(column)).unwrap_err().get(),
            Some(&foul)
        );
    }
    for bot in [Bot::Search, Bot::Mcts] {
        assert!(
            (0..10).all(|seed| winners::<ConnectFour>(&[Bot::Random, bot], seed) == [Seat(1)]),
            "{bot:?}"
        );
    }
}
