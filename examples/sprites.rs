//! Troupe's keys, minds, sight and camera, with sprites of its own and a `bevy_ui` HUD.
//!
//! Gather the gems with the arrow keys, and keep away from the ghosts. F12 opens the debug UI.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use bevy_troupe::prelude::*;
use serde::{Deserialize, Serialize};

const CAVE: &str = "\
#######################
#@....#.......*#......#
#.....#..###...#..G.*.#
#..*.....#*#...#......#
#.....#..#.#...####.###
###.###..#.#..........#
#........G......###...#
#.*...##........#*..G.#
#.....##...*....#.....#
#######################";

/// Each picture's rows, with a letter for each colour.
const ROCK: &str = "ssssdsss ssssdsss ssssdsss dddddddd sdssssss sdssssss sdssssss dddddddd";
const SAND: &str = "eeeeeeee eedeeeee eeeeeeee eeeeeede eeeeeeee eeeeeeee edeeeeee eeeeeeee";
const MINER: &str = "..yyyy.. .yyyyyy. ..pkpk.. ..pppp.. .bbbbbb. p.bbbb.p ..b..b.. .kk..kk.";
const GHOST: &str = "..wwww.. .wwwwww. .wkwwkw. .wwwwww. .wwkkww. .wwwwww. .wwwwww. .w.ww.w.";
const GEM: &str = "........ ..wggg.. .wggggg. .gggggg. ..gggg.. ...gg... ........ ........";

#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Thing {
    Miner,
    Ghost,
    Gem,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Walk(Direction);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Haunt;

fn main() -> AppExit {
    launch("sprites", |launch: &Launch| {
        let mut app = launch.app()?;
        app.add_plugins((
            PlayerPlugin,
            ActorsPlugin,
            MapViewPlugin,
            DebugUiPlugin::default(),
            rules,
        ));
        if !launch.options.headless {
            app.add_plugins(looks);
        }
        Ok(app)
    })
}

fn rules(app: &mut App) {
    let ghost = Behaviours::walking_with(Walk)
        .then(Chase::new(["miners"], |_| Haunt))
        .then(Wander::default());
    app.register_state::<Thing>("thing")
        .add_rule(
            "walk",
            |act: Act<Walk>, places: Places| -> Result<(), Refusal> {
                Ok(places.check_free(places.of(act.actor()?)?.step(act.0))?)
            },
            walk,
        )
        .add_rule("haunt", allow, |_: Act<Haunt>, mut commands: Commands| {
            commands.end_game(Outcome::no_winner("A ghost has got you."))
        })
        .add_mind("ghost", ghost)
        .add_bindings(
            Bindings::default()
                .directions("Walk", |offset| Direction::of(offset).map(Walk))
                .message("Undo", HistoryRequest::Undo)
                .key(Typed('z')),
        )
        .add_systems(Start, start);
}

fn start(mut levels: ResMut<Levels>, mut commands: Commands) -> Result {
    let legend = "@G*"
        .chars()
        .fold(Legend::default(), |legend, mark| legend.with_mark(mark, Terrain::floor("floor")));
    let map = MapFile::parse(CAVE, &legend)?;
    let cave = levels.add("Cave", map.grid);
    for (mark, cell) in map.marks {
        let mut thing = commands.spawn(cave.at(cell));
        match mark {
            '@' => thing.insert((
                Thing::Miner,
                Solid,
                Seat(0),
                Turn::default(),
                Explored::default(),
                Faction::new("miners"),
            )),
            'G' => thing.insert((
                Thing::Ghost,
                Solid,
                Mind::new("ghost"),
                Turn::new(50).after(1),
                Sight(4),
            )),
            _ => thing.insert(Thing::Gem),
        };
    }
    Ok(())
}

fn walk(act: Act<Walk>, places: Places, things: Query<&Thing>, mut commands: Commands) -> Result {
    let (actor, there) = (act.actor()?, places.of(act.actor()?)?.step(act.0));
    commands.entity(actor).insert(there);
    if let (Thing::Miner, Some(gem)) = (things.get(actor)?, places.occupancy.at(there).next()) {
        commands.entity(gem.entity).despawn();
        if things.iter().filter(|&&thing| thing == Thing::Gem).count() == 1 {
            commands.end_game(Outcome::won(Seat(0), "You have them all!"));
        }
    }
    Ok(())
}

/// The map view still works out what shows where, from a `Glyph` for each thing.
fn looks(app: &mut App) {
    let dress = |new: On<Insert<Thing>>, things: Query<&Thing>, mut commands: Commands| -> Result {
        let thing = *things.get(new.entity)?;
        let glyph = Glyph::new(' ', Color::WHITE).on_layer(i32::from(thing != Thing::Gem));
        commands.entity(new.entity).insert(glyph).insert_if(MapFocus, || thing == Thing::Miner);
        Ok(())
    };
    app.set_map_style(MapStyle { draws_glyphs: false, cell_size: 48.0, ..default() })
        .add_observer(dress)
        .add_systems(Startup, (paint_pictures, spawn_hud))
        .add_systems(
            Update,
            (place_sprites.run_if(resource_changed::<MapView>), update_hud)
                .in_set(MapViewSystems::Draw),
        );
}

#[derive(Resource)]
struct Pictures {
    ground: [Handle<Image>; 2],
    things: [Handle<Image>; 3],
}

fn paint_pictures(mut images: ResMut<Assets<Image>>, mut commands: Commands) {
    let colors = [
        ('s', 0x7a7f94ff),
        ('d', 0x45485aff),
        ('e', 0x5c4d42ff),
        ('y', 0xffd34dff),
        ('p', 0xf2b999ff),
        ('b', 0x4d8df0ff),
        ('k', 0x15151cff),
        ('w', 0xf4f4ffff),
        ('g', 0x3fe0a0ff_u32),
    ];
    let mut paint = |rows: &str| {
        let color =
            |letter| colors.iter().find(|&&(own, _)| own == letter).map_or(0, |&(_, color)| color);
        let pixels = rows
            .split(' ')
            .flat_map(str::chars)
            .flat_map(|letter| color(letter).to_be_bytes())
            .collect();
        let size = Extent3d { width: 8, height: 8, depth_or_array_layers: 1 };
        let image = Image::new(
            size,
            TextureDimension::D2,
            pixels,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        images.add(Image { sampler: bevy::image::ImageSampler::nearest(), ..image })
    };
    commands.insert_resource(Pictures {
        ground: [ROCK, SAND].map(&mut paint),
        things: [MINER, GHOST, GEM].map(paint),
    });
}

#[derive(Component)]
struct Scenery;

fn place_sprites(
    (view, style, pictures, levels): (Res<MapView>, Res<MapStyle>, Res<Pictures>, Res<Levels>),
    things: Query<&Thing>,
    old: Query<Entity, With<Scenery>>,
    mut commands: Commands,
) -> Result {
    old.iter().for_each(|sprite| commands.entity(sprite).despawn());
    let mut place = |image: &Handle<Image>, at: Vec3, color| {
        let sprite = Sprite {
            image: image.clone(),
            color,
            custom_size: Some(Vec2::splat(style.cell_size)),
            ..default()
        };
        commands.spawn((Scenery, sprite, Transform::from_translation(at)));
    };
    let Some(cave) = view.level().and_then(|level| levels.get(level)) else { return Ok(()) };
    for (cell, tile) in view.tiles() {
        let color =
            if tile.light == Light::Lit { Color::WHITE } else { Color::srgb(0.35, 0.38, 0.5) };
        place(
            &pictures.ground[usize::from(cave.grid.is_walkable(cell))],
            view.cell_to_world(cell).extend(0.0),
            color,
        );
    }
    for (at, figure) in view.figures() {
        place(&pictures.things[*things.get(figure.entity)? as usize], at.extend(1.0), Color::WHITE);
    }
    Ok(())
}

fn spawn_hud(mut commands: Commands) {
    let node = Node {
        margin: UiRect::all(px(16)),
        padding: UiRect::axes(px(16), px(8)),
        border_radius: BorderRadius::all(px(8)),
        ..default()
    };
    commands.spawn((node, BackgroundColor(Color::srgb_u8(40, 44, 62)), children![Text::default()]));
}

fn update_hud(
    (mut hud, mut frame): (Single<&mut Text>, Single<&mut Node, With<Children>>),
    (screen, things): (Res<Screen>, Query<&Thing>),
    outcome: Option<Res<Outcome>>,
) {
    frame.left = px(screen.room().min.x);
    hud.0 = match outcome {
        Some(outcome) => format!("{} Press z to undo.", outcome.summary),
        None => {
            format!("Gems to find: {}", things.iter().filter(|&&thing| thing == Thing::Gem).count())
        }
    };
}
