//! Needs, the pack, and the course of a day.

use bevy_troupe::stats::Stat;

use super::*;
use crate::example::game::{
    clock::{Daytime, HOUR, TURN},
    firearms::Fire,
    loot::Discard,
    needs::{Needs, RESTED, Sleep},
    pack::Item,
    score::Score,
    uses::Use,
    walking::Sprint,
};

fn badges(game: &mut TestGame) -> Vec<String> {
    let badge = |stat: &Stat| match stat {
        Stat::Status(word, _) => Some(word.clone()),
        Stat::Warning(word) => Some(format!("{word}!")),
        _ => None,
    };
    game.frame().resource::<StatSheet>().iter().filter_map(badge).collect()
}

#[test]
fn the_fed_heal_the_hungry_do_not_and_the_starving_weaken() {
    let mut game = on_map("@");
    change_hero(&mut game, |health: &mut Health| health.0 = 10);
    for (food, health_then, words) in
        [(20 * HOUR, 12, vec![]), (4 * HOUR, 12, vec!["Hungry"]), (0, 10, vec!["Starving!"])]
    {
        change_hero(&mut game, |needs: &mut Needs| needs.fed_until = food);
        wait(&mut game, 30);
        assert_eq!(
            (health(&mut game), badges(&mut game)),
            (health_then, words.into_iter().map(String::from).collect())
        );
    }
    game.act(Use(0)).unwrap();
    assert_eq!(
        (game.single::<Needs, ()>().fed_until, pack(&mut game).len()),
        (3 * HOUR + 300 * TURN, 0)
    );
}

#[test]
fn a_bed_rests_better_and_noise_or_enough_rest_keeps_one_awake() {
    let mut game = on_map("@_}.");
    let gain = |game: &mut TestGame| {
        let before = game.single::<Needs, ()>().awake_until;
        game.act(Sleep).unwrap();
        (game.single::<Needs, ()>().awake_until - before) / TURN
    };
    assert_eq!([gain(&mut game), gain(game.type_text("l").settle())], [5, 9]);
    game.type_text("l").settle().act(Fire(IVec2::X * 3)).unwrap();
    assert_eq!(
        refusal(&mut game, Sleep),
        "A noise keeps you awake. Only in a bed could you sleep through it."
    );
    game.type_text("h").settle().act(Fire(IVec2::X * 3)).unwrap();
    game.act(Sleep).unwrap();
    while game.act(Sleep).is_ok() {}
    assert_eq!(refusal(&mut game, Sleep), "You are wide awake.");

    wait(&mut game, 30 * 8);
    let now = game.progress().ticks;
    assert!(Daytime(now).is_night());
    change_hero(&mut game, |needs: &mut Needs| needs.awake_until = now + RESTED);
    assert!(game.act(Sleep).is_ok(), "the night can be slept through");
    assert_eq!(game.single::<Needs, ()>().awake_until, game.progress().ticks + RESTED);
}

#[test]
fn a_sprint_halves_each_step_until_the_breath_is_gone() {
    let mut game = on_map(&format!("@{}", ".".repeat(20)));
    game.act(Sprint).unwrap();
    assert_eq!((game.progress().ticks, badges(&mut game)), (0, vec!["Sprinting".into()]));
    let rules: String =
        (0..15).map(|_| chain(&mut game, Walk(EAST))[0].chars().next().unwrap()).collect();
    assert_eq!((rules.as_str(), hero(&mut game).cell.x), ("ddddddddddddwww", 15));
    assert!(!game.single::<Needs, ()>().is_sprinting);
}

#[test]
fn the_pack_takes_what_it_wants_up_to_ten_stacks_and_keeps_each_item_itself() {
    let mut game = on_map("@$!$$$$pp/[b}i:a!");
    let serials: Vec<_> = game.all::<Item, ()>().iter().map(|item| item.serial).collect();
    game.type_text(&"l".repeat(16)).settle();
    assert!(
        has_logged(&game, "You leave the tin of beans")
            && has_logged(&game, "too full for the antibiotics"),
        "{:?}",
        log(&game)
    );
    let entries = game.resource::<StatSheet>().iter().filter_map(|stat| match stat {
        bevy_troupe::stats::Stat::Entry(_, words) => Some(words.as_str()),
        _ => None,
    });
    let entries: Vec<_> = entries.collect();
    assert_eq!(entries[..4], ["bread", "tin of beans ×4", "first aid kit ×2", "planks (6)"]);
    assert_eq!((entries.len(), pack(&mut game).len()), (10, 15));
    assert!(has_logged(game.type_text("i").tap(KeyCode::Digit3).settle(), "You are not hurt."));
    assert_eq!(refusal(&mut game, Discard(15)), "That is not here.");
    game.act(Discard(9)).unwrap();
    assert!(
        game.all::<Item, ()>().iter().all(|item| serials.contains(&item.serial) && !item.is_in_use)
    );
    assert_eq!((game.all::<Item, ()>().len(), pack(&mut game).len()), (3, 14));
}

#[test]
fn a_day_has_supplies_at_noon_a_dark_night_with_an_invasion_and_a_dawn() {
    let field = format!("{}\n", ",".repeat(40)).repeat(30);
    let mut game = without_actors(&field.replacen(",,", "@i", 1));
    change_hero(&mut game, |needs: &mut Needs| needs.fed_until = 99 * HOUR);
    let mut at = |hours: usize| {
        wait(&mut game, 30 * hours);
        let is_dark = game.resource::<MapStyle>().ambient != Color::from(Srgba::WHITE);
        (
            game.all::<Item, ()>().len(),
            kinds(&mut game).len(),
            game.single::<Sight, With<Seat>>().0,
            is_dark,
        )
    };
    assert_eq!(
        [4, 1, 6, 3, 1].map(&mut at),
        [(1, 0, 12, false), (6, 0, 12, false), (6, 0, 9, true), (6, 0, 6, true), (6, 15, 6, true)]
    );
    assert_eq!(game.type_text("l").settle().single::<Sight, With<Seat>>(), Sight(10), "a torch");
    wait(&mut game, 8 * 30);
    assert_eq!(
        (game.resource::<Score>().nights, game.single::<Sight, With<Seat>>()),
        (1, Sight(12))
    );
}

#[test]
fn the_hero_can_sleep_with_needs_switched_off() {
    let mut game = on_map("@");
    assert!(game.switch("needs", ModuleState::Off).act(Sleep).is_ok());
}
