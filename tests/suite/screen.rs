use bevy::input::{ButtonState, mouse::MouseButtonInput};

use crate::{common::*, player::talker};

fn click(game: &mut TestGame, at: Vec2) {
    game.resource_mut::<Screen>().cursor = Some(at);
    let (button, window) = (MouseButton::Left, Entity::PLACEHOLDER);
    game.app.world_mut().write_message(MouseButtonInput {
        button,
        state: ButtonState::Pressed,
        window,
    });
}

proptest! {
    #![proptest_config(cases(8))]

    #[test]
    fn slots_and_the_room_tile_a_window_of_any_size(sizes in vec((0..4000_u16, 0..3000_u16), 10)) {
        let slots = [("a", Slot::left(100.0)), ("b", Slot::right(300.0)), ("c", Slot::top(40.0)), ("d", Slot::bottom(150.0))];
        let mut game = game(move |app| slots.iter().for_each(|&(name, slot)| _ = app.add_slot(name, slot)));
        for (width, height) in sizes {
            let size = Vec2::new(width.into(), height.into());
            game.resource_mut::<Screen>().size = size;
            let screen = game.frame().resource::<Screen>();
            let areas: Vec<_> = slots.iter().map(|(name, _)| screen.area(name).unwrap()).chain([screen.room()]).collect();
            let covered: f64 = areas.iter().map(|area| area.size().as_dvec2().element_product()).sum();
            prop_assert_eq!(covered, size.as_dvec2().element_product());
            prop_assert!(screen.room().size().cmpge(size * 0.36).all());
            prop_assert!((0..5).all(|a| (0..a).all(|b| areas[a].intersect(areas[b]).is_empty())));
        }
    }
}

#[test]
fn any_ui_can_reserve_room_and_capture_clicks() {
    let mut game = talker();
    game.watch::<ScreenClick>().resource_mut::<Screen>().reserve("hud", Slot::left(100.0));
    for x in [50.0, 150.0, 250.0] {
        game.resource_mut::<Capture>().pointer(Rect::new(100.0, 0.0, 200.0, 100.0));
        click(&mut game, Vec2::new(x, 50.0));
        game.frame();
    }
    assert_eq!(
        game.take::<ScreenClick>().iter().map(|click| click.position.x).collect::<Vec<_>>(),
        [250.0]
    );
    game.resource_mut::<Screen>().release("hud");
    assert_eq!(game.frame().resource::<Screen>().room().min.x, 0.0);
}

#[test]
fn captured_keys_never_reach_the_game() {
    let mut game = talker();
    game.resource_mut::<Capture>().keyboard();
    game.type_text("hjk").frame().type_text("l");
    assert_eq!(traced(game.settle()), "1,0");
}

#[test]
fn keys_in_the_frame_of_a_click_wait_for_the_uis_answer() {
    for (takes_focus, expected) in [(true, ""), (false, "-1,0")] {
        let mut game = talker();
        click(&mut game, Vec2::ONE);
        game.type_text("h").frame();
        if takes_focus {
            game.resource_mut::<Capture>().keyboard();
        }
        assert_eq!(traced(game.frame()), expected);
    }
}
