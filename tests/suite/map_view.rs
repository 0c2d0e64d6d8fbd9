use crate::{common::*, survivor::*};

#[test]
fn cells_are_lit_remembered_or_unseen_and_only_lit_ones_show_who_is_there() {
    let mut game = without_actors("c.@+.c#.");
    let shown = |game: &TestGame| {
        let view = game.resource::<MapView>();
        let cell = |x| {
            view.tile(IVec2::new(x, 0)).map_or("?".to_owned(), |tile| match tile.light {
                Light::Lit => tile.glyph.to_string(),
                Light::Remembered => format!("({})", tile.glyph),
            })
        };
        (0..8).map(cell).collect::<String>()
    };
    assert_eq!(shown(&game), "☺·@+????");
    assert_eq!(shown(game.type_text("lllc").settle().settle()), "(·)(·)(·)+@☺#?");
}

#[test]
fn with_no_focus_the_whole_first_level_shows_in_the_middle() {
    let game = game(|app| {
        app.add_plugins(MapViewPlugin).add_systems(Start, |mut levels: ResMut<Levels>| {
            levels.add("only", MapFile::parse("#.#", &Legend::default()).unwrap().grid);
        });
    });
    let view = game.resource::<MapView>();
    assert_eq!(view.tiles().map(|(_, tile)| tile.glyph).collect::<String>(), "#·#");
    assert_eq!(view.cell_to_screen(IVec2::X), Vec2::new(640.0, 360.0));
}

#[test]
fn the_tooltip_names_the_topmost_entity_first() {
    let here = LevelId::default().at(IVec2::ZERO);
    let mut game = game(move |app| {
        let start = move |mut levels: ResMut<Levels>, mut commands: Commands| {
            levels.add("only", MapFile::parse(".", &Legend::default()).unwrap().grid);
            for (letter, layer) in [('a', 0), ('b', 0), ('c', i32::MIN)] {
                let glyph = Glyph::new(letter, Color::WHITE).on_layer(layer);
                commands.spawn((here, glyph, Name::new(letter.to_string())));
            }
        };
        app.add_plugins(MapViewPlugin).add_systems(Start, start);
    });
    game.resource_mut::<bevy_troupe::levels::Cursor>().position = Some(here);
    let lines = &game.frame().resource::<MapTooltip>().lines;
    let words: Vec<_> = lines.iter().map(|(_, words, _)| words.clone()).collect();
    assert_eq!(words, ["b", "a", "c", "floor"]);
    assert_eq!(game.resource::<MapView>().tile(here.cell).unwrap().glyph, 'b');
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn the_view_follows_fills_the_room_and_converts_both_ways(
        frames in vec(((120..2000_u16, 120..1500_u16), 0..4_usize, (0..200, 0..200)), 12),
    ) {
        let mut game = game(|app| {
            app.add_plugins(TroupePlugins).add_systems(Start, |mut levels: ResMut<Levels>| {
                levels.add("field", Grid::new(IVec2::splat(200), Terrain::floor("floor")).unwrap());
            });
        });
        let focus = game.app.world_mut().spawn(MapFocus).id();
        for ((width, height), scale, cell) in frames {
            let position = LevelId::default().at(cell.into());
            game.app.world_mut().entity_mut(focus).insert(position);
            let mut screen = game.resource_mut::<Screen>();
            (screen.size, screen.scale) = (Vec2::new(width.into(), height.into()), [1.0, 1.1, 1.5, 2.0][scale]);
            let room = game.frame().resource::<Screen>().room();
            let view = game.resource::<MapView>();

            let point = view.cell_to_screen(position.cell);
            prop_assert_eq!(view.screen_to_position(point), Some(position));
            prop_assert_eq!(view.world_to_cell(view.cell_to_world(position.cell)), position.cell);
            prop_assert!(view.cell_to_world(position.cell).distance((position.cell.as_vec2() + 0.5) * Vec2::new(24.0, -24.0)) < 0.01);
            prop_assert!(view.world_to_screen(view.screen_to_world(point)).distance(point) < 0.01);
            prop_assert_eq!(view.screen_to_position(room.max + 1.0), None);
            for corner in [room.min + 0.6, room.max - 0.6] {
                prop_assert!(view.tile(view.screen_to_position(corner).unwrap().cell).is_some());
            }
        }
    }
}
