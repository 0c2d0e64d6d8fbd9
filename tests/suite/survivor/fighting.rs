//! Blows, shots, bombs and bites.

use super::*;
use crate::example::game::{
    firearms::{Fire, Throw},
    infection::{Infect, Infection},
    melee::{Cause, Remains, Wound},
    pack::Item,
    score::Score,
    uses::Use,
};

fn wounded(game: &mut TestGame) -> Vec<bool> {
    game.all::<Health, With<Mind>>().iter().map(|health| health.0 < 22).collect()
}

#[test]
fn a_bump_attacks_a_kill_scores_and_the_fallen_drop_their_things() {
    let mut game = without_actors("@R");
    while !others(&mut game).is_empty() {
        assert_eq!(chain(&mut game, Walk(EAST))[0], "attack");
    }
    let score = *game.resource::<Score>();
    assert_eq!((score.kills, score.points() - score.turns), (1, 40));
    assert!(has_logged(&game, "You kill the raider.") && !game.single::<Remains, ()>().will_rise);
    assert_eq!(game.single::<Item, ()>().kind.as_str(), "crowbar");
}

#[test]
fn a_weapon_adds_to_blows_and_armour_takes_from_them_alone() {
    let mut game = without_actors("@/[Z");
    game.type_text("ll").settle();
    while wounded(&mut game) == [false] {
        game.act(Walk(EAST)).unwrap();
    }
    assert!((14..=17).contains(&game.single::<Health, With<Mind>>().0));
    let (target, brute) =
        (game.single::<Id, With<Seat>>(), Cause::Creature(game.single::<Kind, With<Mind>>()));
    let mut after =
        |cause| game.act(Wound { target, damage: 5, cause }).map(|()| health(&mut game)).unwrap();
    assert_eq!([brute, Cause::Shock].map(&mut after), [26, 21]);
}

#[test]
fn a_pistol_needs_range_a_line_and_rounds() {
    let mut game = without_actors("@}:.Z.......\n..#.........\n..#.........");
    assert_eq!(refusal(&mut game, Fire(IVec2::new(4, 0))), "You have no gun ready.");
    game.type_text("l").settle();
    let refusals = [(11, 0), (3, 2), (1, 0)].map(|cell| refusal(&mut game, Fire(cell.into())));
    assert_eq!(
        refusals,
        ["That is out of range.", "You have no clear line there.", "Aim away from yourself."]
    );
    (0..8).for_each(|_| game.act(Fire(IVec2::new(4, 0))).unwrap());
    assert_eq!(
        (kinds(&mut game).len(), refusal(&mut game, Fire(IVec2::X * 4))),
        (0, "It is empty, and you have no bullets.".into())
    );
    assert_eq!(chain(game.type_text("l").settle(), Fire(IVec2::X * 4)), ["use"]);
    assert_eq!(game.single::<Pack, ()>().last().map(|gun| gun.charges), Some(8));
}

#[test]
fn a_shotgun_hurts_a_cone_and_a_bomb_a_round_that_walls_stop() {
    let mut game = without_actors(".Z..Z..\n@{..ZZZ\n....Z..");
    game.type_text("l").settle().act(Fire(IVec2::new(5, 1))).unwrap();
    assert_eq!(wounded(&mut game), [false, true, true, true, false, true]);

    let mut game = without_actors("@*..Z.ZZ\n.....#..\n.....Z..\n........");
    game.type_text("l").settle().act(Throw(IVec2::new(5, 0))).unwrap();
    assert_eq!((wounded(&mut game), health(&mut game)), (vec![true, true, true, false], 30));
    assert_eq!(refusal(&mut game, Throw(IVec2::new(5, 0))), "You have nothing to throw.");
}

#[test]
fn a_fever_kills_in_a_day_unless_it_is_cured() {
    let mut game = without_actors("@a$");
    let id = game.single::<Id, With<Seat>>();
    game.type_text("ll").settle().act(Use(2)).unwrap();
    assert_eq!(refusal(&mut game, Use(1)), "You are not infected.");
    game.act(Infect(id)).unwrap();
    wait(&mut game, 60);
    assert_eq!(game.single::<Infection, ()>(), Infection(2));
    game.act(Use(1)).unwrap();
    assert_eq!(game.all::<Infection, ()>(), []);
    game.act(Infect(id)).unwrap();
    change_hero(&mut game, |infection: &mut Infection| infection.0 = 23);
    while game.act(Wait).is_ok() {}
    assert_eq!(game.resource::<Outcome>().summary, "Killed by fever on day 1, 10:00.");
}

#[test]
fn whom_the_dead_kill_rises() {
    let mut game = on_map("@#ZcZ");
    while game.all::<Remains, ()>().is_empty() {
        wait(&mut game, 1);
    }
    game.switch("actors", ModuleState::Off);
    wait(&mut game, 300);
    assert_eq!(
        (kinds(&mut game), game.all::<Remains, ()>().len()),
        (vec!["brute", "brute", "shambler"], 0)
    );
}
