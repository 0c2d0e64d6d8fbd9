//! What the map view needs to know: how things look, the light, and where blows land.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_troupe::prelude::*;

use super::{
    clock::{DAY, Daytime, HOUR},
    creatures::Kind,
    errands::is_asleep,
    melee::Remains,
    models::{Ground, Models, Sign},
    news::{Noticed, What},
    pack::{Item, Pack},
    sewers::is_underground,
    style::BAD,
};

const TILES: &[u8] = include_bytes!("../../../assets/survivor/tiles.png");
pub const CORPSE: Sign = Sign { glyph: '☠', color: 0xd04848, sprite: Some(22), glow: 0 };
pub const BONES: Sign = Sign { glyph: '☠', color: 0x9a9488, sprite: Some(23), glow: 0 };
const FIRE: Color = Color::srgb(1.0, 0.8, 0.35);

/// The light at some hours of the day. In between it is mixed.
const SKY: [(f32, Srgba); 8] = {
    let (night, day) = (Srgba::rgb(0.42, 0.47, 0.7), Srgba::WHITE);
    [
        (0.0, night),
        (4.5, night),
        (6.0, Srgba::rgb(0.9, 0.78, 0.78)),
        (7.0, day),
        (16.5, day),
        (18.0, Srgba::rgb(0.95, 0.72, 0.6)),
        (20.0, night),
        (24.0, night),
    ]
};

pub fn plugin(app: &mut App) {
    let sheet = TileSheet::from_png(TILES, 12).expect("assets/survivor/tiles.png should be valid");
    app.set_map_style(MapStyle { sheet: Some(sheet), cell_size: 24.0, ..default() }).add_systems(
        Update,
        (
            follow_models.run_if(resource_changed::<Models>),
            dress_newcomers,
            is_asleep.pipe(light),
            flash,
        )
            .chain()
            .in_set(FrameSystems::Output)
            .before(MapViewSystems::Compose),
    );
}

pub fn color(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

pub fn glyph(sign: Sign) -> Glyph {
    Glyph { sprite: sign.sprite, glow: sign.glow, ..Glyph::new(sign.glyph, color(sign.color)) }
}

pub fn as_follower(sign: Sign) -> Sign {
    Sign { color: 0x8cf0a8, ..sign }
}

pub fn look(ground: &Ground) -> Look {
    let Sign { glyph, color: ink, sprite, glow } = ground.look;
    let layer = match ground {
        _ if ground.solid || ground.opens.is_some() || ground.breaks.is_some() => Layer::Shut,
        _ if ground.bed || ground.ladder || ground.closes.is_some() => Layer::Fixture,
        _ => Layer::Bones,
    };
    Look {
        sprite,
        glow,
        grain: f32::from(ground.grain) / 100.0,
        layer: layer as i32,
        ..Look::new(glyph, color(ink), color(ground.paper))
    }
}

/// Of what shares a cell, the last of these shows.
enum Layer {
    Bones,
    Fixture,
    Corpse,
    Item,
    Shut,
    Creature,
}

#[derive(SystemParam)]
struct Wardrobe<'w, 's> {
    things: Query<'w, 's, AnyOf<(&'static Kind, &'static Item, &'static Remains)>>,
    followers: Query<'w, 's, (), With<Leader>>,
    models: Res<'w, Models>,
    commands: Commands<'w, 's>,
}

impl Wardrobe<'_, '_> {
    fn dress(&mut self, entity: Entity) {
        let Ok(found) = self.things.get(entity) else { return };
        let (mut thing, models) = (self.commands.entity(entity), &self.models);
        let glyph = |sign, layer: Layer| glyph(sign).on_layer(layer as i32);
        // After a load, an entity may be somebody else.
        thing.remove::<(Threat, MapFocus)>();
        match found {
            (Some(kind), ..) => {
                let (Some(creature), Some(hero)) = (
                    models.creatures.get(&kind.0),
                    models.creatures.get(super::creatures::SURVIVOR),
                ) else {
                    return;
                };
                let is_threat =
                    models.feuds().between(Faction(creature.faction), Faction(hero.faction));
                let (look, name) = match () {
                    () if kind.is_hero() => (creature.look, "you"),
                    () if self.followers.contains(entity) => {
                        (as_follower(creature.look), "your follower")
                    }
                    () => (creature.look, kind.0.as_str()),
                };
                thing
                    .insert((glyph(look, Layer::Creature), Name::new(name)))
                    .insert_if(Threat, || is_threat)
                    .insert_if(MapFocus, || kind.is_hero());
            }
            (_, Some(item), _) => {
                models.items.get(&item.kind).inspect(|model| {
                    _ = thing
                        .insert((glyph(model.look, Layer::Item), Name::new(item.label(models))))
                });
            }
            (.., Some(Remains { of, will_rise: true })) => {
                _ = thing.insert((
                    glyph(CORPSE, Layer::Corpse),
                    Name::new(format!("dead {of}, twitching")),
                ))
            }
            (.., Some(Remains { of, .. })) => {
                _ = thing
                    .insert((glyph(BONES, Layer::Bones), Name::new(format!("remains of a {of}"))))
            }
            _ => {}
        }
    }
}

fn follow_models(
    mut wardrobe: Wardrobe,
    placed: Query<Entity, With<Position>>,
    mut style: ResMut<MapStyle>,
) {
    placed.iter().for_each(|entity| wardrobe.dress(entity));
    for (name, ground) in wardrobe.models.terrain.iter() {
        style.looks.insert(name.as_str().into(), look(ground));
    }
}

fn dress_newcomers(
    creatures: Query<Entity, Changed<Kind>>,
    things: Query<Entity, Or<(Changed<Item>, Changed<Remains>)>>,
    (joined, mut left): (Query<Entity, Added<Leader>>, RemovedComponents<Leader>),
    mut wardrobe: Wardrobe,
) {
    let all = creatures.iter().chain(&things).chain(&joined).chain(left.read());
    all.for_each(|entity| wardrobe.dress(entity));
}

fn light(
    In(is_asleep): In<bool>,
    hero: Single<(&Position, &Pack, &mut Glyph), With<Seat>>,
    models: Res<Models>,
    progress: Res<Progress>,
    mut style: ResMut<MapStyle>,
) {
    let (&at, pack, mut glyph) = hero.into_inner();
    let hour =
        Daytime(progress.ticks).hour() as f32 + (progress.ticks % DAY % HOUR) as f32 / HOUR as f32;
    let span = SKY.array_windows().find(|[_, (end, _)]| hour < *end);
    let sky = span.map_or(Srgba::WHITE, |[(start, from), (end, to)]| {
        from.mix(to, (hour - start) / (end - start))
    });
    let ambient = Color::from(match () {
        () if is_asleep => Srgba::rgb(0.24, 0.22, 0.38),
        () if is_underground(at) => Srgba::rgb(0.55, 0.62, 0.58),
        () => sky,
    });
    if style.ambient != ambient {
        style.ambient = ambient;
    }
    glyph.glow =
        pack.light(&models).filter(|_| !is_asleep).map_or(1, |reach| reach.saturating_add(2));
}

fn flash(mut noticed: MessageReader<Noticed>, mut flashes: MessageWriter<Flash>) {
    for (at, what) in
        noticed.read().filter_map(|noticed| Some((noticed.news.at?, &noticed.news.what)))
    {
        match what {
            What::Hurt { .. } | What::Killed { .. } => {
                _ = flashes.write(Flash { at, from: None, color: BAD })
            }
            What::Bashed { .. } | What::Shocked(_) => {
                _ = flashes.write(Flash { at, from: None, color: Color::WHITE })
            }
            What::Fired { cells, .. } | What::Exploded { cells } => {
                let from = matches!(what, What::Fired { .. }).then_some(at.cell);
                flashes.write_batch(cells.iter().map(|&cell| Flash {
                    at: at.level.at(cell),
                    from,
                    color: FIRE,
                }));
            }
            _ => {}
        }
    }
}
