//! Games on the referee.

use std::{ops::RangeInclusive, time::Duration};

use bevy_troupe::board::{NewMatch, Resign, Witnessed};

use super::*;
use crate::{connect_four::ConnectFour, crazy_eights::CrazyEights};

const HUMANS: [Player; 2] = [Player::Human; 2];

#[test]
fn a_refusal_leaves_the_checksum_as_it_was() {
    let mut game = mounted::<TicTacToe>(&HUMANS);
    game.act(Play(Place(Piece::X, Cell::Offset(4)))).unwrap();
    assert_eq!(
        game.act(Play(Place(Piece::X, Cell::Offset(0)))).unwrap_err().get(),
        Some(&MatchRefusal::NotDue)
    );
    game.resource_mut::<Seats>().submit(Seat(1), Play(Place(Piece::O, Cell::At(0, 0))));
    let before = game.settle().checksum();
    let bad = [
        Cell::Offset(9),
        Cell::Offset(-1),
        Cell::At(3, 0),
        Cell::At(-1, 1),
        Cell::At(i32::MIN, i32::MAX),
    ];
    let fouls = bad.map(|cell| (Piece::X, cell, Foul::BadCell)).into_iter();
    for (piece, cell, foul) in fouls.chain([
        (Piece::O, Cell::Offset(1), Foul::WrongPiece),
        (Piece::X, Cell::At(1, 1), Foul::Taken),
    ]) {
        assert_eq!(game.act(Play(Place(piece, cell))).unwrap_err().get(), Some(&foul));
        assert_eq!(game.checksum(), before);
    }
    game.app.world_mut().write_message(NewMatch);
    assert_eq!(
        game.settle().take::<Refused>().last().unwrap().reason.get(),
        Some(&MatchRefusal::InProgress)
    );
    assert_eq!(game.checksum(), before);

    game.act(Resign).unwrap();
    assert_eq!(game.resource::<Outcome>(), &Outcome::won(Seat(1), "X resigns. O wins."));
    game.app.world_mut().write_message(NewMatch);
    assert_eq!(game.settle().resource::<Match<TicTacToe>>().stage(), Stage::Initialised);
}

#[test]
fn undo_save_and_replay_work_in_all_three() {
    fn check<G: Game>() {
        let (folder, players) =
            (tempfile::tempdir().unwrap(), [Player::Human, Player::Bot(Bot::Mcts)]);
        let (mut game, mut other) = (mounted::<G>(&players), mounted::<G>(&HUMANS));
        let play = |game: &mut TestGame| {
            game.act(Play(game.resource::<Match<G>>().legal_moves(Seat(0)).remove(0))).unwrap();
            game.checksum()
        };
        game.app.world_mut().record(folder.path().join("tape")).unwrap();
        let first = play(&mut game);
        game.app.world_mut().save(folder.path().join("save")).unwrap();
        let second = play(&mut game);
        game.app.world_mut().undo().unwrap();
        assert_eq!(game.settle().checksum(), first, "undo takes back the bot's answer too");
        game.app.world_mut().redo().unwrap();
        game.app.world_mut().stop_recording().unwrap();

        other.app.world_mut().load(folder.path().join("save")).unwrap();
        assert_eq!(play(&mut other), second, "a save knows who plays");
        other.app.world_mut().replay(folder.path().join("tape")).unwrap();
        other.run_steps(1000);
        assert_eq!(other.checksum(), second);
    }
    check::<TicTacToe>();
    check::<ConnectFour>();
    check::<CrazyEights>();
}

#[test]
fn a_bot_thinks_over_many_frames_and_chooses_as_it_does_headless() {
    let play = |is_live: bool| {
        let mut game = mounted::<ConnectFour>(&[Player::Bot(Bot::Mcts), Player::Human]);
        game.app.insert_resource(Budget { playouts: 40_000, ..SMALL });
        game.resource_mut::<Pace>().budget =
            if is_live { Duration::from_millis(12) } else { Duration::MAX };
        let frames = (1..).find(|_| game.frame().progress().steps > 0).unwrap();
        (frames > 1, game.checksum())
    };
    let (live, headless) = (play(true), play(false));
    assert_eq!((live.0, headless.0, live.1), (true, false, headless.1));
}

#[test]
fn search_refuses_a_game_with_secrets_at_the_start() {
    let found = findings_of(BoardPlugin::<CrazyEights> {
        players: vec![Player::Bot(Bot::Search); 2],
        ..default()
    });
    assert!(found.contains("`search` plays only games of two seats"), "{found}");
}

/// All bid at once and in secret, and the highest wins.
#[derive(Clone, Serialize, Deserialize)]
struct Auction(Vec<Option<u8>>);

impl Game for Auction {
    const SEATS: RangeInclusive<u8> = 1..=9;
    type Options = ();
    type Move = u8;
    type Refusal = std::convert::Infallible;
    type View = Vec<bool>;

    fn new(_: &(), seats: u8, _: &mut Stream) -> Result<Self, String> {
        Ok(Self(vec![None; seats.into()]))
    }

    fn is_due(&self, seat: Seat) -> bool {
        self.0[usize::from(seat.0)].is_none()
    }

    fn legal_moves(&self, _: Seat, moves: &mut Vec<u8>) {
        moves.extend(0..5);
    }

    fn check(&self, _: Seat, _: &u8) -> Result<(), Self::Refusal> {
        Ok(())
    }

    fn apply(&mut self, seat: Seat, &bid: &u8, _: &mut Stream) {
        self.0[usize::from(seat.0)] = Some(bid);
    }

    fn is_over(&self) -> bool {
        !self.0.contains(&None)
    }

    fn score(&self, seat: Seat) -> i32 {
        self.0[usize::from(seat.0)].unwrap_or(0).into()
    }

    fn view(&self, _: Option<Seat>) -> Vec<bool> {
        self.0.iter().map(Option::is_some).collect()
    }

    fn imagine(view: &Vec<bool>, dice: &mut Stream) -> Self {
        Self(view.iter().map(|has_bid| has_bid.then(|| dice.random_range(0..5))).collect())
    }
}

#[test]
fn several_seats_can_be_due_at_once_and_only_the_mover_learns_a_hidden_move() {
    let mut game = mounted::<Auction>(&[Player::Human, Player::Bot(Bot::Mcts), Player::Human]);
    game.watch::<Witnessed<u8>>().resource_mut::<Seats>().submit(Seat(2), Play(4_u8));
    assert_eq!(game.settle().resource::<Match<Auction>>().due().collect::<Vec<_>>(), [Seat(0)]);
    let seen = game.take::<Witnessed<u8>>();
    assert_eq!(seen.len(), 8);
    assert!(seen.iter().all(|seen| seen.play.is_some() == (seen.observer == Some(seen.mover))));
    game.act(Play(1_u8)).unwrap();
    assert_eq!(game.resource::<Outcome>().winners, [Seat(1), Seat(2)]);
}

/// A game whose rules contradict themselves in the way that its options name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Broken(String);

impl Game for Broken {
    const SEATS: RangeInclusive<u8> = 1..=1;
    type Options = String;
    type Move = u8;
    type Refusal = std::fmt::Error;
    type View = Self;

    fn new(flaw: &String, _: u8, _: &mut Stream) -> Result<Self, String> {
        Ok(Self(flaw.clone()))
    }

    fn is_due(&self, _: Seat) -> bool {
        self.0 != "no seat is due"
    }

    fn legal_moves(&self, _: Seat, moves: &mut Vec<u8>) {
        moves.extend((self.0 != "no legal move").then_some(0));
    }

    fn check(&self, _: Seat, _: &u8) -> Result<(), std::fmt::Error> {
        Err(std::fmt::Error)
    }

    fn apply(&mut self, _: Seat, _: &u8, _: &mut Stream) {}

    fn is_over(&self) -> bool {
        false
    }

    fn score(&self, _: Seat) -> i32 {
        0
    }

    fn view(&self, _: Option<Seat>) -> Self {
        self.clone()
    }

    fn imagine(view: &Self, _: &mut Stream) -> Self {
        view.clone()
    }
}

#[test]
fn rules_that_would_leave_a_game_stuck_are_reported() {
    for flaw in ["no seat is due", "no legal move", "a move that `check` refuses"] {
        let started = TestGame::try_new(
            1,
            BoardPlugin::<Broken> {
                options: flaw.to_owned(),
                players: vec![Player::Bot(Bot::Random)],
            },
        );
        let errors = started.map_or_else(|errors| errors, |mut game| game.try_frame());
        assert!(text_of(&errors).contains(flaw), "{}", text_of(&errors));
    }
}
